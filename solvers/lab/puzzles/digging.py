"""Turn a full grid into a puzzle, with searches that are bounded in nodes."""

from collections.abc import Callable
from math import inf
from random import Random
from typing import Any

from solvers.core.monitor import Monitor
from solvers.core.solver import Solver, Status, attempt
from solvers.sudoku.grid import Grid, trusted_grid


def dig(grid: Grid, allowed: Callable[[Grid], bool], random: Random) -> Grid:
    """Blank the givens in random order, keeping each that the puzzle cannot do without."""
    givens = [cell for cell, digit in enumerate(grid.cells) if digit]
    for cell in random.sample(givens, len(givens)):
        if allowed(dug := with_digit(grid, cell, 0)):
            grid = dug
    return grid


def with_digit(grid: Grid, cell: int, digit: int) -> Grid:
    return trusted_grid((*grid.cells[:cell], digit, *grid.cells[cell + 1 :]), grid.box, grid.rules)


def proved_unique(solver: Solver, grid: Grid, nodes: int) -> bool:
    found, finished = search(solver, grid, wanted=2, nodes=nodes)
    return finished and len(found) == 1


def search(solver: Solver, grid: Grid, *, wanted: int, nodes: int) -> tuple[list[Grid], bool]:
    """Up to `wanted` solutions, and whether the search ended within its nodes."""
    result, found = attempt(solver, grid, Budget(nodes=nodes, max_solutions=wanted))
    return found, result.status is not Status.TIMEOUT


class Budget(Monitor):
    """Limits a search by its nodes or its looks at the clock, which no machine's speed changes."""

    def __init__(self, *, nodes: float = inf, looks: float = inf, **limits: Any) -> None:
        super().__init__(**limits)
        self.most_nodes, self.most_looks, self.looks = nodes, looks, 0

    def place(self, cell: int, digit: int, reason: str = "") -> None:
        super().place(cell, digit, reason)
        if self._nodes > self.most_nodes:
            raise TimeoutError

    def check(self) -> None:
        super().check()
        self.looks += 1
        if self.looks > self.most_looks:
            raise TimeoutError
