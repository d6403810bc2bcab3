"""Sudoku itself: the grid, its extra rules, its model, and the files that hold puzzles."""
