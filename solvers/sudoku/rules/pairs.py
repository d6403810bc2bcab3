"""Rules about two cells at a time: chess moves, dots and signs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress, product
from operator import gt
from typing import Literal

from solvers.model.constraints import AllDifferent, Linear, Rows, Table
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules.base import BuiltInRule, Cells, digits_at, repeat, rows_where, written


def _apart(grid: Grid, squared: int) -> Iterator[tuple[int, int]]:
    """For the checks: the written cells at this squared distance. A knight's move is 5."""
    size, cells = grid.size, grid.cells
    steps = [
        (r, c)
        for r in range(3)
        for c in range(-2, 3)
        if r * r + c * c == squared and (r, c) > (0, 0)
    ]
    for a in compress(range(len(cells)), cells):
        for down, across in steps:
            b = a + down * size + across
            if b < len(cells) and b // size == a // size + down and cells[b]:
                yield a, b


def _first_unmarked(
    grid: Grid, kind: str | None, is_banned: Callable[[int, int], bool]
) -> Sequence[int]:
    """For the checks: a banned pair of side neighbours, smaller digit first, with no such mark."""
    marks = [rule.named_cells() for rule in grid.rules if rule.kind == kind]
    for pair, a, b in written(grid, _apart(grid, 1)):
        if is_banned(*sorted((a, b))) and not any({*grid.locate(m)} == {*pair} for m in marks):
            return pair
    return ()


def _moves(n: int, *steps: tuple[int, int]) -> list[tuple[int, int]]:
    """For the constraints: each cell with those that are a step down and across from it."""
    return [
        (row * n + column, (row + down) * n + column + across)
        for row, column, (down, across) in product(range(n), range(n), steps)
        if row + down < n and 0 <= column + across < n
    ]


@lru_cache(maxsize=16)
def _differing(name: str, size: int, *steps: tuple[int, int]) -> list[AllDifferent]:
    """There are hundreds, so all grids of one size share them."""
    return [AllDifferent(pair, name=name) for pair in _moves(size, *steps)]


@lru_cache(maxsize=16)
def _on_all_sides(name: str, size: int, rows: Rows) -> list[Table]:
    return [Table(pair, rows, name=name) for pair in _moves(size, (0, 1), (1, 0))]


def _on_bare_sides(name: str, grid: Grid, mark: type | tuple[()], rows: Rows) -> Iterator[Table]:
    if len(rows) == grid.size**2:  # it bans nothing
        return iter(())
    marked = {
        tuple(sorted(grid.locate(r.named_cells()))) for r in grid.rules if isinstance(r, mark)
    }
    return (each for each in _on_all_sides(name, grid.size, rows) if each.cells not in marked)


@dataclass(frozen=True)
class AntiKnight(BuiltInRule):
    """Cells a knight's move apart differ."""

    kind = "anti-knight"

    def broken(self, grid: Grid) -> Sequence[int]:
        return repeat(grid, _apart(grid, 5))

    def constraints(self, grid: Grid) -> Iterator[AllDifferent]:
        return iter(_differing(str(self), grid.size, (1, -2), (1, 2), (2, -1), (2, 1)))


@dataclass(frozen=True)
class AntiKing(BuiltInRule):
    """Cells that touch at a corner differ."""

    kind = "anti-king"

    def broken(self, grid: Grid) -> Sequence[int]:
        return repeat(grid, _apart(grid, 2))

    def constraints(self, grid: Grid) -> Iterator[AllDifferent]:
        return iter(_differing(str(self), grid.size, (1, -1), (1, 1)))


@dataclass(frozen=True)
class NonConsecutive(BuiltInRule):
    """Side neighbours do not differ by 1; with `except_dots`, unless a dot lies between them."""

    kind = "non-consecutive"
    except_dots: bool = False

    def broken(self, grid: Grid) -> Sequence[int]:
        return _first_unmarked(
            grid, "kropki" if self.except_dots else None, lambda a, b: b == a + 1
        )

    def constraints(self, grid: Grid) -> Iterator[Table]:
        rows = rows_where(grid.size, 2, _fits_a_dot, "white", 1, False)
        return _on_bare_sides(str(self), grid, Kropki if self.except_dots else (), rows)


@dataclass(frozen=True)
class Kropki(BuiltInRule):
    """Across a white dot the digits differ by 1, and across a black one by a factor of 2; or by
    `value`."""

    kind, fewest, most, is_set = "kropki", 2, 2, True
    cells: Cells
    colour: Literal["white", "black"]
    value: int | None = None

    def broken(self, grid: Grid) -> Sequence[int]:
        low, high = sorted(digits_at(grid, self.cells))
        expected = low + (self.value or 1) if self.colour == "white" else low * (self.value or 2)
        return grid.locate(self.cells) if low and high != expected else ()

    def constraints(self, grid: Grid) -> Iterator[Table]:
        value = self.value or (1 if self.colour == "white" else 2)
        rows = rows_where(grid.size, 2, _fits_a_dot, self.colour, value, True)
        yield Table(grid.locate(self.cells), rows)


def _fits_a_dot(a: int, b: int, colour: str, value: int, is_wanted: bool) -> bool:
    found = abs(a - b) if colour == "white" else max(a, b) / min(a, b)
    return (found == value) == is_wanted


@dataclass(frozen=True)
class NegativeRatio(BuiltInRule):
    """All black dots are given: where there is no dot, neither digit is `value` times the other."""

    kind = "negative-ratio"
    value: int = 2

    def broken(self, grid: Grid) -> Sequence[int]:
        if self.value > grid.size:
            return ()
        return _first_unmarked(grid, "kropki", lambda low, high: high == low * self.value)

    def constraints(self, grid: Grid) -> Iterator[Table]:
        rows = rows_where(grid.size, 2, _fits_a_dot, "black", self.value, False)
        return _on_bare_sides(str(self), grid, Kropki, rows)


@dataclass(frozen=True)
class XV(BuiltInRule):
    """Two cells add up to 10, marked X, or to 5, marked V."""

    kind, fewest, most, is_set = "xv", 2, 2, True
    cells: Cells
    total: int

    def misfit(self, size: int) -> str | None:
        return super().misfit(size) if self.total in (5, 10) else "its total must be 5 or 10"

    def broken(self, grid: Grid) -> Sequence[int]:
        a, b = digits_at(grid, self.cells)
        return grid.locate(self.cells) if a and b and a + b != self.total else ()

    def constraints(self, grid: Grid) -> Iterator[Linear]:
        yield Linear(grid.locate(self.cells), self.total)


@dataclass(frozen=True)
class NegativeXV(BuiltInRule):
    """All X and V are given: no other side neighbours add up to 5 or 10."""

    kind = "negative-xv"

    def broken(self, grid: Grid) -> Sequence[int]:
        return _first_unmarked(grid, "xv", lambda a, b: a + b in (5, 10))

    def constraints(self, grid: Grid) -> Iterator[Table]:
        return _on_bare_sides(str(self), grid, XV, rows_where(grid.size, 2, _need_no_mark))


def _need_no_mark(a: int, b: int) -> bool:
    return a + b != 5 and a + b != 10


@dataclass(frozen=True)
class GreaterThan(BuiltInRule):
    """The first cell is greater than the second."""

    kind, fewest, most, is_set = "greater-than", 2, 2, True
    cells: Cells

    def broken(self, grid: Grid) -> Sequence[int]:
        a, b = digits_at(grid, self.cells)
        return grid.locate(self.cells) if 0 < a <= b else ()

    def constraints(self, grid: Grid) -> Iterator[Table]:
        yield Table(grid.locate(self.cells), rows_where(grid.size, 2, gt))
