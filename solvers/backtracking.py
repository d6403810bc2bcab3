"""Chronological backtracking: fill the first blank, and take the digit back at a dead end.

The givens never change, so the digits they allow in each cell are listed once. Each digit keeps a
bit mask of the units it has been placed in, so one AND tells whether it still fits, where
`textbook.backTrack` scans 27 cells. The placements are the same.

It never looks ahead. A mistake in the first row may come to light only in the last, after
millions of placements, so puzzles with few givens near the top defeat it.
"""

from collections.abc import Iterator

from solvers.core import Grid, Monitor, Solver, digits_in, geometry_of, starting_candidates


class BacktrackingSolver(Solver):
    """The first blank in reading order, digits ascending."""

    name = "backtracking"
    takes_rules = "units"

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        board, units_of = list(grid.cells), geometry_of(grid).unit_masks
        blanks = [cell for cell, digit in enumerate(board) if not digit]
        allowed = [digits_in(mask) for mask in starting_candidates(grid)]
        holding = [0] * (grid.size + 1)  # for each digit, the bits of the units that hold it

        def fill(depth: int) -> Iterator[list[int]]:
            if depth == len(blanks):
                yield board
                return
            cell = blanks[depth]
            units = units_of[cell]  # a bit for each unit that it is in: row, column, box
            for digit in allowed[cell]:
                if not holding[digit] & units:
                    monitor.place(cell, digit, "is the first blank")
                    board[cell] = digit
                    holding[digit] += units
                    yield from fill(depth + 1)
                    holding[digit] -= units
                    monitor.undo(cell)

        return fill(0)
