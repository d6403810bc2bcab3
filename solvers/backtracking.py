"""Chronological backtracking: fill the first blank, and take the digit back at a dead end.

Each digit keeps the units that hold it as a bit mask, so one AND tells whether it fits a cell,
where `textbook.backTrack` scans 27 cells. The placements are the same.

It never looks ahead. A mistake in the first row may come to light only in the last, after
millions of placements, so puzzles with few givens near the top defeat it.
"""

from collections.abc import Iterator

from solvers.base import Solver
from solvers.grid import Grid, geometry
from solvers.monitor import Monitor


class BacktrackingSolver(Solver):
    """The first blank in reading order, digits ascending."""

    name = "backtracking"

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        board, digits = list(grid.cells), tuple(range(1, grid.size + 1))
        blanks = [cell for cell, digit in enumerate(board) if not digit]
        units_of = geometry(grid.box).unit_masks
        holding = [0] * (grid.size + 1)  # for each digit, a mask of the units that hold it
        for cell, digit in enumerate(board):
            holding[digit] |= units_of[cell]

        def fill(depth: int) -> Iterator[list[int]]:
            if depth == len(blanks):
                yield board
                return
            cell = blanks[depth]
            units = units_of[cell]
            for digit in digits:
                if not holding[digit] & units:
                    monitor.place(cell, digit, "is the first blank")
                    board[cell] = digit
                    holding[digit] += units
                    yield from fill(depth + 1)
                    holding[digit] -= units
                    monitor.undo(cell)

        return fill(0)
