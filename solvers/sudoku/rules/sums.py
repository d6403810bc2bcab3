"""Rules about totals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, groupby, pairwise
from operator import mul

from solvers.model.constraints import (
    AllDifferent,
    Automaton,
    Choice,
    Choices,
    Constraint,
    Linear,
    OneOf,
    Table,
)
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules.base import BuiltInRule, Cells, digits_at, region_number, repeat

LARGEST_LISTED = 12  # in a larger grid, a sandwich has too many fillings to list


def _misses(digits: Sequence[int], total: int) -> bool:
    """With blanks, the digits so far may already be too many."""
    return sum(digits) > total if 0 in digits else sum(digits) != total


@dataclass(frozen=True)
class Cage(BuiltInRule):
    """A killer cage: no digit repeats in it, and its digits add up to the total if it has one."""

    kind, is_set = "cage", True
    cells: Cells
    total: int | None = None

    def broken(self, grid: Grid) -> Sequence[int]:
        cells = grid.locate(self.cells)
        is_off = self.total is not None and _misses(digits_at(grid, self.cells), self.total)
        return repeat(grid, [cells]) or (cells if is_off else ())

    def constraints(self, grid: Grid) -> Iterator[Constraint]:
        yield AllDifferent(grid.locate(self.cells))
        if self.total is not None:
            yield Linear(grid.locate(self.cells), self.total)


@dataclass(frozen=True)
class Sum(BuiltInRule):
    """The digits, each times its weight if it has one, add up to the total. They may repeat."""

    kind = "sum"
    cells: Cells
    total: int
    weights: tuple[int, ...] = ()

    def misfit(self, size: int) -> str | None:
        is_paired = len(self.weights) in (0, len(self.cells))
        return super().misfit(size) if is_paired else "it needs a weight for each cell"

    def broken(self, grid: Grid) -> Sequence[int]:
        digits = digits_at(grid, self.cells)
        if self.weights:
            is_off = 0 not in digits and sum(map(mul, self.weights, digits)) != self.total
        else:
            is_off = _misses(digits, self.total)
        return grid.locate(self.cells) if is_off else ()

    def constraints(self, grid: Grid) -> Iterator[Linear]:
        yield Linear(grid.locate(self.cells), self.total, self.weights)


@dataclass(frozen=True)
class LittleKiller(Sum):
    """A sum along a diagonal, written outside the grid before its first cell."""

    kind = "little-killer"


@dataclass(frozen=True)
class Arrow(BuiltInRule):
    """The digits on the arrow add up to its bulb. A bulb of several cells is a decimal number,
    so only its first cell may hold more than 9."""

    kind = "arrow"
    bulb: Cells
    cells: Cells

    def misfit(self, size: int) -> str | None:
        return super().misfit(size) if 1 <= len(self.bulb) <= 4 else "its bulb must be 1 to 4 cells"

    def broken(self, grid: Grid) -> Sequence[int]:
        bulb, number = digits_at(grid, self.bulb), 0
        for digit in bulb:
            number = 10 * number + digit
        is_off = 0 not in bulb and _misses(digits_at(grid, self.cells), number)
        is_off = is_off or max(bulb[1:], default=0) > 9
        return grid.locate(self.bulb + self.cells) if is_off else ()

    def constraints(self, grid: Grid) -> Iterator[Constraint]:
        if grid.size > 9:
            for cell in grid.locate(self.bulb[1:]):
                yield Table([cell], [(digit,) for digit in range(1, 10)])
        places = [-(10**power) for power in reversed(range(len(self.bulb)))]
        yield Linear(grid.locate(self.bulb + self.cells), 0, places + [1] * len(self.cells))


@dataclass(frozen=True)
class Sandwich(BuiltInRule):
    """In a row or column, the digits between the lowest and the highest add up to the total."""

    kind, is_set = "sandwich", True
    cells: Cells
    total: int

    def misfit(self, size: int) -> str | None:
        rows, columns = ({cell.split("c")[part] for cell in self.cells} for part in (0, 1))
        is_line = len(self.cells) == size and 1 in (len(rows), len(columns))
        return super().misfit(size) if is_line else "its cells must be a whole row or column"

    def broken(self, grid: Grid) -> Sequence[int]:
        digits = digits_at(grid, self.cells)
        if not {1, grid.size} <= set(digits):
            return ()
        first, last = sorted((digits.index(1), digits.index(grid.size)))
        is_off = _misses(digits[first + 1 : last], self.total)
        return grid.locate(self.cells[first : last + 1]) if is_off else ()

    def constraints(self, grid: Grid) -> Iterator[Automaton]:
        def step(state: str | int, digit: int) -> str | int | None:
            """Between the crusts, the state is what the filling still lacks."""
            is_crust = digit in (1, grid.size)
            if isinstance(state, int):
                if is_crust:
                    return "after" if state == 0 else None
                return state - digit if digit <= state else None
            if is_crust:
                return self.total if state == "before" else None
            return state

        cells = grid.locate(self.cells)
        is_listed = grid.size <= LARGEST_LISTED
        whole = OneOf(cells, _sandwiches(grid.size, self.total)) if is_listed else None
        yield Automaton(cells, "before", step, "after", part_of=whole)


@lru_cache(maxsize=256)
def _sandwiches(size: int, total: int) -> Choices:
    """Each set of digits that could be the filling, at each place in the line."""
    crusts, others, rows = (1, size), range(2, size), []
    for length in range(len(others) + 1):
        for filling in (each for each in combinations(others, length) if sum(each) == total):
            rest = [digit for digit in others if digit not in filling]
            sandwich = [crusts, *[filling] * length, crusts]
            for before in range(len(rest) + 1):
                allowed = [*[rest] * before, *sandwich, *[rest] * (len(rest) - before)]
                rows.append(Choice(allowed, range(1, size + 1)))
    return Choices(rows)


@dataclass(frozen=True)
class RegionSumLine(BuiltInRule):
    """Each segment of the line within one box, or jigsaw region, has the same sum."""

    kind = "region-sum-line"
    cells: Cells

    def broken(self, grid: Grid) -> Sequence[int]:
        cells = grid.locate(self.cells)
        visits = groupby(cells, lambda cell: region_number(grid, cell))
        segments = [[grid.cells[cell] for cell in visit] for _, visit in visits]
        return cells if len({sum(each) for each in segments if 0 not in each}) > 1 else ()

    def constraints(self, grid: Grid) -> Iterator[Linear]:
        home = {cell: region for region in grid.regions for cell in region}
        cells = grid.locate(self.cells)
        segments = [[cells[0]]]
        for before, cell in pairwise(cells):
            if home.get(cell) != home.get(before):
                segments.append([])
            segments[-1].append(cell)
        shortest = min(segments, key=len)
        for other in segments:
            if other is not shortest:
                yield Linear(shortest + other, 0, [1] * len(shortest) + [-1] * len(other))
