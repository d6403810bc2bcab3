"""A puzzle with rules, while it is being read."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache

from solvers.errors import PuzzleError
from solvers.sudoku.grid import MOST_RULES, Grid
from solvers.sudoku.rules import Candidates, Jigsaw, NoBoxes, OddEven, RegionSumLine, Rule
from solvers.sudoku.shapes import Box, box_shapes, cell_names, classic_geometry

_NUMBER = re.compile(r"\s*([+-]?[0-9]+)(\.0)?\s*")

Place = tuple[int, int]  # row and column, from 1


@dataclass
class Draft:
    size: int
    rules: list[Rule] = field(default_factory=list)
    allowed: dict[str, set[int]] = field(default_factory=dict)  # one digit is a given
    box: Box | None = None
    solution: Sequence[int] = ()
    text: str = ""  # its rules in the setter's words
    doubts: list[str] = field(default_factory=list)  # what may be a rule, and is not read

    def __post_init__(self) -> None:
        if type(self.size) is not int or not 4 <= self.size <= 25:
            raise PuzzleError(f"sizes run from 4 to 25, not {str(self.size)[:20]}")
        self.cells, self.digits = cell_names(self.size), set(range(1, self.size + 1))

    def add(self, rules: Iterable[Rule]) -> None:
        for rule in rules:
            self.rules.append(rule)
            if len(self.rules) > MOST_RULES:
                raise PuzzleError(f"a puzzle may have {MOST_RULES:,} rules at most")

    def allow(self, cell: str, allowed: Iterable[int]) -> None:
        digits = set(allowed)
        if cell not in self.cells or not digits <= self.digits:
            raise PuzzleError(f"{cell} and its digits do not fit a {self.size}x{self.size} grid")
        self.allowed[cell] = self.allowed.get(cell, digits) & digits

    def give(self, digits: Sequence[int]) -> None:
        for cell, digit in zip(self.cells, digits, strict=True):
            if digit:
                self.allow(cell, [digit])

    def groups(self, labels: Sequence[Hashable | None]) -> tuple[tuple[str, ...], ...]:
        """The cells of each label."""
        found = defaultdict(list)
        for cell, label in zip(self.cells, labels, strict=True):
            if label is not None:
                found[label].append(cell)
        return tuple(map(tuple, found.values()))

    def set_regions(self, regions: tuple[tuple[str, ...], ...]) -> None:
        """Regions that are boxes after all need no rule."""
        for box in box_shapes(self.size):
            boxes = classic_geometry(box).regions
            if set(regions) == {tuple(self.cells[cell] for cell in each) for each in boxes}:
                self.box = box
                return
        self.rules.insert(0, Jigsaw(regions) if regions else NoBoxes())

    def walk(self, start: Place, step: Place) -> tuple[str, ...]:
        """The cells from `start` to the edge."""
        places = ((start[0] + n * step[0], start[1] + n * step[1]) for n in range(self.size))
        return tuple(f"r{r}c{c}" for r, c in places if 1 <= r <= self.size and 1 <= c <= self.size)

    def grid(self) -> Grid:
        limited = defaultdict(list)
        for cell, digits in self.allowed.items():
            if len(digits) not in (1, self.size):
                limited[tuple(sorted(digits))].append(cell)
        odd, even = (tuple(range(first, self.size + 1, 2)) for first in (1, 2))
        rules = self.rules.copy()
        for allowed, cells in limited.items():
            if allowed in (odd, even):
                rules.append(OddEven(tuple(cells), "odd" if allowed == odd else "even"))
            else:
                rules.append(Candidates(tuple(cells), allowed))
        givens = {cell: min(digits) for cell, digits in self.allowed.items() if len(digits) == 1}
        if Jigsaw in (kinds := set(map(type, rules))) and RegionSumLine not in kinds:
            # To every other rule, regions that are the rows add nothing.
            rows = self.groups([cell // self.size for cell in range(self.size**2)])
            rules = [NoBoxes() if getattr(r, "regions", ()) == rows else r for r in rules]
        return Grid([givens.get(cell, 0) for cell in self.cells], box=self.box, rules=rules)


def number(value: object) -> int:
    """A whole number in digits alone. `int` would also take 7_2_1, and cut 2.5 down to 2."""
    if not (found := _NUMBER.fullmatch(str(value))):
        raise ValueError(value)
    return int(found[1])


@lru_cache(maxsize=1024)
def place_of(cell: str) -> Place:
    row, column = cell.lower().removeprefix("r").split("c")
    return number(row), number(column)


def side_by_side(one: str, other: str) -> bool:
    (row, column), (other_row, other_column) = place_of(one), place_of(other)
    return abs(row - other_row) + abs(column - other_column) == 1


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Data of the wrong shape fails in many ways. Each means that this part is malformed."""
    try:
        yield
    except PuzzleError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
        raise PuzzleError(f"{what[:60]} is malformed") from None
