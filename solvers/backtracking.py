"""Chronological backtracking: fill the first blank, and take the digit back at a dead end.

Each unit keeps the digits it holds as a bit mask, so a cell's options cost three look-ups where
`textbook.backTrack` scans 27 cells for each digit. The placements are the same.

It never looks ahead. A mistake in the first row may come to light only in the last, after
millions of placements, so puzzles with few givens near the top defeat it.
"""

from collections.abc import Iterator

from solvers.base import Solver
from solvers.candidates import all_digits
from solvers.grid import Grid, geometry
from solvers.monitor import Monitor


class BacktrackingSolver(Solver):
    """The first blank in reading order, digits ascending."""

    name = "backtracking"

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        board = list(grid.cells)
        blanks = [cell for cell, digit in enumerate(board) if not digit]
        units_of, digits = geometry(grid.box).units_of, all_digits(grid.size)
        held = [sum({1 << board[cell] for cell in unit}) for unit in grid.units]

        def fill(depth: int) -> Iterator[list[int]]:
            if depth == len(blanks):
                yield board
                return
            cell = blanks[depth]
            units, options = units_of[cell], digits
            for unit in units:
                options &= ~held[unit]
            while options:
                bit = options & -options  # the lowest digit left
                options ^= bit
                board[cell] = bit.bit_length() - 1
                monitor.place(cell, board[cell], "is the first blank")
                for unit in units:
                    held[unit] ^= bit
                yield from fill(depth + 1)
                for unit in units:
                    held[unit] ^= bit
                monitor.undo(cell)

        return fill(0)
