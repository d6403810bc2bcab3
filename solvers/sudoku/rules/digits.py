"""Rules that say which digits some cells hold."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from operator import eq
from typing import Literal

from solvers.model.constraints import Automaton, Choice, Choices, OneOf, Rows, Table
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules.base import BuiltInRule, Cells, digits_at, rows_where, written


@dataclass(frozen=True)
class OddEven(BuiltInRule):
    """Each of the cells is odd, or each is even."""

    kind = "odd-even"
    cells: Cells
    parity: Literal["odd", "even"]

    def broken(self, grid: Grid) -> Sequence[int]:
        filled = [cell for cell in grid.locate(self.cells) if grid.cells[cell]]
        return [cell for cell in filled if ("even", "odd")[grid.cells[cell] % 2] != self.parity]

    def constraints(self, grid: Grid) -> Iterator[Table]:
        rows = Rows((digit,) for digit in range(1 if self.parity == "odd" else 2, grid.size + 1, 2))
        return (Table([cell], rows) for cell in grid.locate(self.cells))


@dataclass(frozen=True)
class Candidates(BuiltInRule):
    """Each of the cells holds one of the digits."""

    kind = "candidates"
    cells: Cells
    digits: tuple[int, ...]

    def broken(self, grid: Grid) -> Sequence[int]:
        return [
            cell for cell in grid.locate(self.cells) if grid.cells[cell] not in (0, *self.digits)
        ]

    def constraints(self, grid: Grid) -> Iterator[Table]:
        rows = Rows((digit,) for digit in sorted(set(self.digits)))
        return (Table([cell], rows) for cell in grid.locate(self.cells))


@dataclass(frozen=True)
class Clone(BuiltInRule):
    """Each of the cells equals the one at the same place in `copy`."""

    kind = "clone"
    cells: Cells
    copy: Cells

    def misfit(self, size: int) -> str | None:
        is_paired = len(self.copy) == len(self.cells)
        return super().misfit(size) if is_paired else "its halves differ in size"

    def broken(self, grid: Grid) -> Sequence[int]:
        pairs = written(grid, zip(grid.locate(self.cells), grid.locate(self.copy), strict=True))
        return next((pair for pair, a, b in pairs if a != b), ())

    def constraints(self, grid: Grid) -> Iterator[Table]:
        equal = rows_where(grid.size, 2, eq)
        return (Table(grid.locate(pair), equal) for pair in zip(self.cells, self.copy, strict=True))


@dataclass(frozen=True)
class Quadruple(BuiltInRule):
    """Each of the digits is in one of the four cells, as often as it is listed."""

    kind, fewest, most, is_set = "quadruple", 4, 4, True
    cells: Cells
    digits: tuple[int, ...]

    def misfit(self, size: int) -> str | None:
        return super().misfit(size) if len(self.digits) <= 4 else "it lists more than four digits"

    def broken(self, grid: Grid) -> Sequence[int]:
        held = digits_at(grid, self.cells)
        missing = (Counter(self.digits) - Counter(held)).total()
        return grid.locate(self.cells) if missing > held.count(0) else ()

    def constraints(self, grid: Grid) -> Iterator[Automaton]:
        def step(unseen: tuple[int, ...], digit: int) -> tuple[int, ...]:
            at = unseen.index(digit) if digit in unseen else len(unseen)
            return unseen[:at] + unseen[at + 1 :]

        cells = grid.locate(self.cells)
        whole = OneOf(cells, _placings(grid.size, tuple(sorted(self.digits))))
        yield Automaton(cells, self.digits, step, (), part_of=whole)


@lru_cache(maxsize=1024)
def _placings(size: int, digits: tuple[int, ...]) -> Choices:
    """Each way to share out the digits among four cells."""
    shares = [(digit,) for digit in digits] + [range(1, size + 1)] * (4 - len(digits))
    return Choices([Choice(each, digits) for each in dict.fromkeys(permutations(shares))])
