"""What a rule is: a check from its definition, and the constraints that say the same."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, product
from typing import Any, ClassVar

from solvers.errors import PuzzleError
from solvers.model.constraints import Constraint, Rows
from solvers.model.pacing import Check
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules.compiler import compiled, constraints_of
from solvers.sudoku.rules.fields import Cell as Cell
from solvers.sudoku.rules.fields import Cells as Cells
from solvers.sudoku.rules.fields import field_types, fields_of
from solvers.sudoku.rules.implied import implied_sums
from solvers.sudoku.shapes import Geometry


class Rule(ABC):
    """A subclass is a frozen dataclass with a `kind`. Its two methods should share no code, so
    that a slip in one is caught by the other."""

    kind: ClassVar[str]
    sees_blanks: ClassVar[bool] = False  # `broken` may also be asked about a grid with blanks
    replaces_boxes: ClassVar[bool] = False

    @abstractmethod
    def broken(self, grid: Grid) -> Sequence[int]:
        """The cells at which a full grid breaks this rule; none if it does not."""

    @abstractmethod
    def constraints(self, grid: Grid) -> Iterable[Constraint]:
        """The rule for solvers. It may use the grid's shape and rules, but not its digits."""

    def __post_init__(self) -> None:
        for key, field_type in field_types(type(self)).items():
            try:
                conformed = field_type.conformed(value := getattr(self, key))
            except PuzzleError as error:
                raise PuzzleError(f"{self.kind}: {key}: {error}") from None
            if conformed is not value:
                object.__setattr__(self, key, conformed)

    def misfit(self, size: int) -> str | None:
        """Why it makes no sense on a grid of this size, if it does not."""
        return None

    def named_cells(self) -> list[str]:
        cells: list[str] = []
        for key, field_type in field_types(type(self)).items():
            if field_type.has_cells:
                cells += field_type.cells_in(getattr(self, key))
        return cells

    def to_json(self) -> dict[str, Any]:
        """Its plain-data form, which leaves out what is at its default."""
        given = [f.name for f in fields_of(self) if getattr(self, f.name) != f.default]
        return {"kind": self.kind} | {key: getattr(self, key) for key in given}

    def in_full(self) -> str:
        """Its kind and all its values, for a list of rules."""

        def words(value: Any) -> str:
            if not isinstance(value, tuple):
                return str(value)
            return (" / " if value and isinstance(value[0], tuple) else " ").join(map(words, value))

        kind, *values = self.to_json().items()
        return ", ".join([kind[1], *(f"{key} {words(value)}" for key, value in values)])

    def _geometry(self, grid: Grid) -> Geometry:
        """A grid asks its first rule what they all add up to, and so needs no compiler itself."""
        return compiled(grid).geometry

    def _constraints(
        self, grid: Grid, implied: bool, check: Check, is_named: bool
    ) -> list[Constraint]:
        """Likewise, what they all say besides their units."""
        return [*constraints_of(grid), *(implied_sums(grid, check, is_named) if implied else ())]

    def __str__(self) -> str:
        total, cells = getattr(self, "total", None), self.named_cells()
        name = self.kind + ("" if total is None else f" of {total}")
        return f"the {name} at {cells[0]}" if cells else f"the {name} rule"


class BuiltInRule(Rule):
    sees_blanks = True
    fewest, most = 1, 1 << 20  # of its `cells`
    is_set = False  # they hold different digits, so each is named once and there are few enough

    def misfit(self, size: int) -> str | None:
        if (cells := getattr(self, "cells", None)) is None:
            return None
        most = size if self.is_set else 2 * size * size
        if not self.fewest <= len(cells) <= self.most or len(cells) > most:
            return f"it cannot have {len(cells)} cells"
        for digit in getattr(self, "digits", ()):
            if not 1 <= digit <= size:
                return f"its digits must be from 1 to {size}"
        return "it names a cell twice" if self.is_set and len(set(cells)) < len(cells) else None


@lru_cache(maxsize=256)
def rows_where(size: int, width: int, holds: Callable[..., bool], *settings: Any) -> Rows:
    """For the constraints: the rows for which `holds(*row, *settings)`, worked out only once."""
    rows = product(range(1, size + 1), repeat=width)
    return Rows(row for row in rows if holds(*row, *settings))


# What the checks share. A blank breaks nothing.


def digits_at(grid: Grid, names: Iterable[str]) -> list[int]:
    return [grid.cells[cell] for cell in grid.locate(names)]


def repeat(grid: Grid, groups: Iterable[Iterable[int]]) -> Sequence[int]:
    """Two cells of one group with the same digit."""
    for group in groups:
        for a, b in combinations(filter(grid.cells.__getitem__, group), 2):
            if grid.cells[a] == grid.cells[b]:
                return a, b
    return ()


def written(grid: Grid, pairs: Iterable[Sequence[int]]) -> Iterator[tuple[Sequence[int], int, int]]:
    """Each pair of cells that has no blank, with its two digits."""
    for pair in pairs:
        if (a := grid.cells[pair[0]]) and (b := grid.cells[pair[1]]):
            yield pair, a, b


def region_number(grid: Grid, cell: int) -> int | None:
    """Which box or jigsaw region a cell lies in, worked out apart from the solvers' geometry."""
    (row, column), (height, width) = divmod(cell, grid.size), grid.box
    for rule in grid.rules:
        if rule.replaces_boxes:
            name, regions = f"r{row + 1}c{column + 1}", getattr(rule, "regions", ())
            return next((number for number, each in enumerate(regions) if name in each), None)
    return row // height * height + column // width
