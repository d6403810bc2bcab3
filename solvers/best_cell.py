"""Best cell first: always fill the blank with the fewest candidates.

This is the minimum-remaining-values order. Each placement strikes its digit from the peers
(forward checking), so a cell with no candidate left ends the branch at once, and a cell with one
is filled without branching. The placements are those of `textbook.resolution_sudoku`.

It looks only at cells. It misses a digit that has one place left in a unit, which is how puzzles
with few givens are meant to be solved.
"""

from collections.abc import Iterator

from solvers.core import Grid, Monitor, Solver, digits_in, starting_candidates


class BestCellSolver(Solver):
    """The blank with the fewest candidates, the first on a tie; digits ascending."""

    name = "best-cell"
    takes_rules = "units"

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        board, peers = list(grid.cells), grid.peers
        candidates = starting_candidates(grid)
        counts = [mask.bit_count() for mask in candidates]

        def fill(blanks: list[int]) -> Iterator[list[int]]:
            if not blanks:
                yield board
                return
            cell = min(blanks, key=counts.__getitem__)
            others = blanks.copy()
            others.remove(cell)
            for digit in digits_in(candidates[cell]):
                monitor.place(cell, digit, "has the fewest candidates, {candidates}")
                board[cell], bit = digit, 1 << digit
                struck = [peer for peer in peers[cell] if candidates[peer] & bit]
                for peer in struck:
                    candidates[peer] ^= bit
                    counts[peer] -= 1
                yield from fill(others)
                for peer in struck:
                    candidates[peer] ^= bit
                    counts[peer] += 1
                monitor.undo(cell)

        return fill([cell for cell, digit in enumerate(board) if not digit])
