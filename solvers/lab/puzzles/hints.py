"""The next deduction in a grid, by the weakest inference that finds one."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass

from solvers.csp import inference
from solvers.csp.problem import CSP
from solvers.lab.puzzles.digging import Budget
from solvers.sudoku.grid import SYMBOLS, Grid, geometry_of
from solvers.sudoku.shapes import cell_names

PATIENCE = 1_600_000  # constraints revised, times the cells of the grid: about a second


@dataclass(frozen=True)
class Hint:
    cell: int
    digit: int
    reason: str


class _Found(Exception):
    pass


def deduction(grid: Grid) -> Hint | None:
    """For a grid that has a solution. None if inference finds nothing."""
    watcher = _Watcher(grid)
    with suppress(_Found, TimeoutError):
        watcher.look_at(watcher.csp.unassigned)
        for infer in (inference.singles, inference.shaving):
            infer(watcher.csp, watcher.csp.unassigned.copy())
    return watcher.hint


class _Watcher(Budget):
    """Ends inference as soon as what it has struck leaves a single."""

    recording = True

    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.hint: Hint | None = None
        self.struck: dict[tuple[int, int], str] = {}
        self.names, self.digits = cell_names(grid.size), range(1, grid.size + 1)
        self.csp: CSP = CSP(grid.numbered(), self)
        self.most_looks = self.looks + PATIENCE // len(grid.cells)

    def remove(self, cell: int, digit: int, reason: str) -> None:
        self.struck[cell, digit] = reason
        self.look_at([cell])

    def look_at(self, cells: list[int]) -> None:
        domains, names = self.csp.domains, self.names
        for cell in (cell for cell in cells if len(domains[cell]) == 1):
            (digit,) = domains[cell]
            reason = f"{SYMBOLS[digit]} is the only candidate left in {names[cell]}"
            self._found(cell, digit, reason, ((cell, other) for other in self.digits))
        for unit, name in zip(self.grid.units, geometry_of(self.grid).unit_names, strict=True):
            if set(cells) & set(unit):
                for digit in self.digits:
                    first, *others = (cell for cell in unit if digit in domains[cell])
                    if not (others or self.grid.cells[first]):
                        reason = (
                            f"{names[first]} is the only place left for {SYMBOLS[digit]} in {name}"
                        )
                        self._found(first, digit, reason, ((cell, digit) for cell in unit))

    def _found(self, cell: int, digit: int, single: str, others: Iterable[tuple[int, int]]) -> None:
        """Explain the removals that the single rests on directly, and count the rest."""
        lost = defaultdict(list)
        for other, value in sorted(self.struck.keys() & others):
            lost[self.names[other], self.struck[other, value]].append(SYMBOLS[value])
        steps = [
            f"{name} is not {' or '.join(values)}, as {why}" for (name, why), values in lost.items()
        ]
        earlier = len(self.struck) - sum(map(len, lost.values()))
        opening = (
            f"after {earlier} other elimination{'s' if earlier > 1 else ''}, " if earlier else ""
        )
        self.hint = Hint(
            cell, digit, opening + "; ".join([*steps, ("so " if steps else "") + single])
        )
        raise _Found
