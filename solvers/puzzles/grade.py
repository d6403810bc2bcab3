"""Measure how much reasoning a puzzle needs."""

from solvers.grid import Grid
from solvers.monitor import Monitor
from solvers.propagation import Board


def grade(grid: Grid) -> str:
    """`easy` if naked singles suffice, `medium` if hidden ones do, else `hard`."""
    board = Board.start(grid, Monitor())
    if board.naked_singles() and all(board.digits):
        return "easy"
    return "medium" if board.propagate() and all(board.digits) else "hard"
