"""Min-conflicts: local search. Fill every blank at random, then repair the grid a cell at a time.

A *conflict* is two peers with the same digit. Each step takes a cell in conflict and gives it the
digit with the fewest. There is no tree and nothing to take back, and it solves a million queens.

Sudoku is another matter. With one solution and many grids that are nearly right, it wanders among
those. It never covers all the grids, so it can never say that there is no solution, or no other.
"""

from collections.abc import Iterator
from random import Random
from typing import ClassVar

from solvers.core.monitor import Monitor
from solvers.core.options import Option, SolverWithOptions, options_of
from solvers.errors import GaveUp
from solvers.sudoku.grid import Grid

NOISE = 0.1  # the share of steps that take any digit, as a way out of a local minimum


class MinConflictsSolver(SolverWithOptions):
    """A node is one repair. The same seed gives the same search."""

    name = "min-conflicts"
    takes_rules = "units"
    OPTIONS: ClassVar = {"seed": Option(number=0), "max_steps": Option(number=50_000)}

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        options, digits = options_of(self), range(1, grid.size + 1)
        random, steps = Random(options["seed"]), 0
        blanks = [cell for cell, given in enumerate(grid.cells) if not given]
        board = [given or random.choice(digits) for given in grid.cells]
        # For each cell and digit, how many of the cell's peers hold that digit.
        conflicts = [[0] * (grid.size + 1) for _ in board]

        def count(cell: int, change: int) -> None:
            for peer in grid.peers[cell]:
                conflicts[peer][board[cell]] += change

        for cell in range(len(board)):
            count(cell, +1)
        try:
            while conflicted := [cell for cell in blanks if conflicts[cell][board[cell]]]:
                monitor.check()
                if steps == options["max_steps"]:
                    raise GaveUp(
                        f"{len(conflicted)} cells are still in conflict after {steps:,} steps"
                    )
                steps += 1
                cell = random.choice(conflicted)
                fewest = min(conflicts[cell][1:])
                best = [digit for digit in digits if conflicts[cell][digit] == fewest]
                count(cell, -1)
                board[cell] = random.choice(digits if random.random() < NOISE else best)
                count(cell, +1)
        finally:
            monitor.report(nodes=steps)
        yield board
        if blanks:
            raise GaveUp("local search cannot tell whether there is another solution")
