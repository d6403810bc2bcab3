"""Rules along a line, whose `cells` are in its order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, pairwise
from operator import eq, lt

from solvers.model.constraints import AllDifferent, Choice, Choices, Constraint, OneOf, Table
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules.base import BuiltInRule, Cells, digits_at, repeat, rows_where, written


@dataclass(frozen=True)
class Thermo(BuiltInRule):
    """The digits rise from the bulb, which is the first cell."""

    kind, is_set = "thermo", True
    cells: Cells

    def broken(self, grid: Grid) -> Sequence[int]:
        pairs = written(grid, combinations(grid.locate(self.cells), 2))
        return next((pair for pair, earlier, later in pairs if earlier >= later), ())

    def constraints(self, grid: Grid) -> Iterator[Table]:
        rising = rows_where(grid.size, 2, lt)
        return (Table(pair, rising) for pair in pairwise(grid.locate(self.cells)))


@dataclass(frozen=True)
class Between(BuiltInRule):
    """The digits on the line lie strictly between those at its two ends."""

    kind, fewest = "between", 2
    cells: Cells

    def broken(self, grid: Grid) -> Sequence[int]:
        first, *inner, last = grid.locate(self.cells)
        low, high = sorted((grid.cells[first], grid.cells[last]))
        outside = [cell for cell in inner if grid.cells[cell] and not low < grid.cells[cell] < high]
        return (first, outside[0], last) if low and outside else ()

    def constraints(self, grid: Grid) -> Iterator[Table]:
        cells, rows = grid.locate(self.cells), rows_where(grid.size, 3, _are_in_order)
        return (Table((cells[0], cell, cells[-1]), rows) for cell in cells[1:-1])


def _are_in_order(a: int, b: int, c: int) -> bool:
    return a < b < c or a > b > c


@dataclass(frozen=True)
class Whispers(BuiltInRule):
    """Neighbours on the line differ by at least `difference`: by default, half the size."""

    kind = "whispers"
    cells: Cells
    difference: int | None = None

    def broken(self, grid: Grid) -> Sequence[int]:
        least = grid.size / 2 if self.difference is None else self.difference
        pairs = written(grid, pairwise(grid.locate(self.cells)))
        return next((pair for pair, a, b in pairs if abs(a - b) < least), ())

    def constraints(self, grid: Grid) -> Iterator[Table]:
        gap = (grid.size + 1) // 2 if self.difference is None else self.difference
        rows = rows_where(grid.size, 2, _are_apart, gap)
        return (Table(pair, rows) for pair in pairwise(grid.locate(self.cells)))


def _are_apart(a: int, b: int, gap: int) -> bool:
    return a + gap <= b or b + gap <= a


@dataclass(frozen=True)
class Renban(BuiltInRule):
    """The digits are a run of consecutive ones, in any order."""

    kind, is_set = "renban", True
    cells: Cells

    def broken(self, grid: Grid) -> Sequence[int]:
        cells, digits = grid.locate(self.cells), [d for d in digits_at(grid, self.cells) if d]
        too_wide = digits and max(digits) - min(digits) >= len(cells)
        return repeat(grid, [cells]) or (cells if too_wide else ())

    def constraints(self, grid: Grid) -> Iterator[Constraint]:
        cells = grid.locate(self.cells)
        near = rows_where(grid.size, 2, _are_near, len(cells))
        whole = OneOf(cells, _runs(grid.size, len(cells)))
        yield AllDifferent(cells)
        yield from (Table(pair, near, part_of=whole) for pair in combinations(cells, 2))


def _are_near(a: int, b: int, length: int) -> bool:
    return 0 < abs(a - b) < length


@cache
def _runs(size: int, length: int) -> Choices:
    runs = [range(first, first + length) for first in range(1, size - length + 2)]
    return Choices([Choice([run] * length, run) for run in runs])


@dataclass(frozen=True)
class Palindrome(BuiltInRule):
    """The line reads the same both ways."""

    kind = "palindrome"
    cells: Cells

    def broken(self, grid: Grid) -> Sequence[int]:
        cells = grid.locate(self.cells)
        pairs = written(grid, zip(cells, reversed(cells), strict=True))
        return next((pair for pair, a, b in pairs if a != b), ())

    def constraints(self, grid: Grid) -> Iterator[Table]:
        cells, equal = grid.locate(self.cells), rows_where(grid.size, 2, eq)
        return (Table((cells[n], cells[-1 - n]), equal) for n in range(len(cells) // 2))
