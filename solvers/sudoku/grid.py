"""The grid.

A *cell* is an index, row by row. A *unit* is a row, column or box: cells that must all differ.
A cell's *peers* are the other cells of its units. Extra *rules* may add units or replace the boxes;
a unit always holds every digit exactly once.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations, compress, filterfalse
from math import isqrt
from random import Random
from typing import Any, ClassVar, NamedTuple, Protocol

from solvers.errors import PuzzleError, bad_cell, displayed
from solvers.model.constraints import AllDifferent, Constraint
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check, no_limit
from solvers.model.problem import Family, Fault, Problem
from solvers.sudoku import checks
from solvers.sudoku.shapes import (
    SIZES,
    Box,
    Geometry,
    Groups,
    box_shapes,
    cell_name,
    cell_names,
    classic_geometry,
    fitting_box,
    in_words,
    size_of,
)
from solvers.sudoku.shuffle import random_shuffle, shuffle_keeping, symmetries
from solvers.sudoku.words import Words

MOST_RULES, MOST_CELLS_IN_RULES = 2000, 20_000
SYMBOLS = ".123456789ABCDEFGHIJKLMNOP"
_FAMILIES = {"cage": "killer", "negative-ratio": "kropki", "negative-xv": "xv"}
_DIGITS = bytes(range(len(SYMBOLS)))
_TO_SYMBOLS = bytes.maketrans(_DIGITS, SYMBOLS.encode())


def line_of(digits: bytes) -> str:
    return digits.translate(_TO_SYMBOLS).decode()


def digits_in_line(line: str) -> list[int]:
    """The inverse of `Grid.line`."""
    return list(map(SYMBOLS.find, line))


def grid_of(line: str, like: Grid) -> Grid:
    return like.with_cells(digits_in_line(line))


def geometry_of(grid: Grid) -> Geometry:
    return grid.rules[0]._geometry(grid) if grid.rules else classic_geometry(grid.box)


def family_of(grid: Grid) -> str:
    """Empty for classic Sudoku. Mixtures are split by which solvers can take them."""
    names = {_FAMILIES.get(rule.kind, rule.kind) for rule in grid.rules}
    if len(names) <= 1:
        return "".join(names)
    return "mixed" if geometry_of(grid).beyond_units else "mixed-units"


def is_our_rule(kind: type) -> bool:
    return kind.__module__.startswith("solvers.sudoku.rules.")


class GridRule(Protocol):
    """What a grid needs of an extra rule. `solvers.rules.Rule` explains each part."""

    kind: ClassVar[str]
    sees_blanks: ClassVar[bool]
    replaces_boxes: ClassVar[bool]

    def broken(self, grid: Grid) -> Sequence[int]: ...
    def constraints(self, grid: Grid) -> Iterable[Any]: ...
    def misfit(self, size: int) -> str | None: ...
    def named_cells(self) -> list[str]: ...
    def to_json(self) -> dict[str, Any]: ...
    def in_full(self) -> str: ...
    def _geometry(self, grid: Grid) -> Geometry: ...
    def _constraints(
        self, grid: Grid, implied: bool, check: Check, is_named: bool
    ) -> list[Constraint]: ...


class RuleSet(tuple[GridRule, ...]):
    """A tuple that keeps what its rules compile to, for all the grids that share it."""

    compiled: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleSet, (tuple(self),)


class Clash(NamedTuple):
    cells: tuple[int, ...]
    message: str


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Grid(Problem["Grid"]):
    """An immutable Sudoku grid, from flat cells or rows of whole numbers with 0 for a blank."""

    cells: tuple[int, ...]
    box: Box
    rules: tuple[GridRule, ...] = ()
    words: Words | None = field(default=None, compare=False)
    noun: ClassVar[str] = "puzzle"

    def __init__(
        self, cells: Iterable[Any], *, box: Box | None = None, rules: Iterable[GridRule] = ()
    ) -> None:
        flat, rules = _flatten(cells), tuple(rules)
        size, shape = _shape_under(rules, len(flat), box) if rules else (size_of(len(flat)), None)
        object.__setattr__(self, "cells", _digits(flat, size))
        object.__setattr__(self, "box", shape or fitting_box(box, size))
        object.__setattr__(self, "rules", rules and RuleSet(dict.fromkeys(rules)))
        object.__setattr__(self, "words", None)

    def with_cells(self, cells: Iterable[Any]) -> Grid:
        """Other digits, under the same rules."""
        flat, size = _flatten(cells), self.size
        if len(flat) != size * size:
            raise PuzzleError(
                f"found {len(flat)} cells, but a {size}x{size} grid has {size * size}"
            )
        return trusted_grid(_digits(flat, size), self.box, self.rules)

    def locate(self, names: Iterable[str]) -> tuple[int, ...]:
        """The indexes of cells such as `r1c1`."""
        return tuple(map(_indexes(self.size).__getitem__, names))

    @property
    def size(self) -> int:
        return self.box[0] * self.box[1]

    @property
    def units(self) -> Groups:
        """The cells of each row, then each column, then each region, then any that rules add."""
        return geometry_of(self).units

    @property
    def regions(self) -> Groups:
        """The cells of each box; or of each region of a jigsaw."""
        return geometry_of(self).regions

    @property
    def peers(self) -> Groups:
        """For each cell, the other cells that share a unit with it."""
        return geometry_of(self).peers

    def rows(self) -> list[list[int]]:
        """The cells as fresh nested lists."""
        size = self.size
        return [list(self.cells[start : start + size]) for start in range(0, size * size, size)]

    def line(self) -> str:
        """One line of text: `.` for a blank, then 1-9 and A-P. It leaves out any rules."""
        return line_of(bytes(self.cells))

    def json_line(self) -> str:
        """One line that `parse` reads back whole, with its rules and its setter's words."""
        import json

        usual = box_shapes(self.size)[:1] in ((), (self.box,))
        box, rules = {} if usual else {"box": self.box}, [rule.to_json() for rule in self.rules]
        data = {"cells": self.line(), **box, "rules": rules}
        if self.words:
            text, drawings, solution = self.words
            more = {"words": text, "drawings": drawings, "solution": line_of(bytes(solution or ()))}
            data |= {key: value for key, value in more.items() if value}
        return json.dumps(data, separators=(",", ":"))

    def clashes(self) -> list[Clash]:
        """Every rule that the digits break, as a player would have their mistakes marked."""
        return [*_repeats(self), *_offences(self)]

    def numbered(
        self, implied: bool = True, check: Check = no_limit, is_named: bool = True
    ) -> NumberedModel:
        """A variable for each cell, an AllDifferent for each unit, and what the extra rules add."""
        constraints: list[Constraint] = list(map(_unit, self.units, geometry_of(self).unit_names))
        if self.rules:
            constraints += self.rules[0]._constraints(self, implied, check, is_named)
        names, domains = cell_names(self.size), domains_of(self)
        model = NumberedModel(names, domains, constraints, _symbol_of, is_grid=True)
        return model.with_choices(check)

    def answer(self, values: Sequence[int]) -> Grid:
        try:
            return self.with_cells(values)
        except PuzzleError as error:
            error.args = (f"the answer is not a grid: {error}",)
            raise

    def fault(self, values: Sequence[int]) -> Fault | None:
        found = checks.unfinished(self.cells, values)
        return found or trusted_grid(tuple(values), self.box, self.rules).clash()

    def clash(self) -> Fault | None:
        has_boxes = not any(rule.replaces_boxes for rule in self.rules)
        if found := checks.repeat(self.cells, self.box, has_boxes):
            return found
        broken = broken_rule(self)
        return broken and Fault("broken rule", broken.message, broken.cells)

    def sees_every_clash(self) -> bool:
        return all(rule.sees_blanks for rule in self.rules)

    def broken_by(self, board: Mapping[int, int]) -> Fault | None:
        broken = broken_rule(self.with_cells([board.get(n, 0) for n in range(len(self.cells))]))
        return broken and Fault("broken rule", broken.message, broken.cells)

    def is_obvious(self, group: Constraint) -> bool:
        return group.cells in self.units[: 2 * self.size + len(self.regions)]

    def family(self, series: str) -> Family:
        return Family(family_of(self), self.size)

    def complexity(self) -> tuple[bool, int, int]:
        return all(self.cells), len(self.cells), self.cells.count(0)

    def warm_up_box(self) -> Box:
        """A 5x5 or 7x7 grid has no classic puzzle of its size."""
        return self.box if box_shapes(self.size) else (2, 3)

    def shuffled(self, random: Random) -> Grid:
        if self.rules:
            shuffle = shuffle_keeping(self.size, self.numbered(implied=False).constraints, random)
        else:
            shuffle = random_shuffle(self.box, random)
        return trusted_grid(shuffle(self.cells), self.box, self.rules)

    def can_be_shuffled(self) -> bool:
        constraints = self.numbered(implied=False).constraints if self.rules else ()
        return all(c.all_differ for c in constraints) or len(symmetries(self.size, constraints)) > 1

    def own_rules(self) -> dict[str, type]:
        classes = {rule.kind: type(rule) for rule in self.rules}
        return {kind: each for kind, each in classes.items() if not is_our_rule(each)}

    def to_json(self) -> dict[str, Any]:
        rules = [rule.to_json() for rule in self.rules]
        return {"box": self.box, "cells": self.line(), "rules": rules}

    def as_line(self, values: Sequence[int]) -> str:
        return self.answer(values).line()

    def values_in(self, line: str) -> list[int]:
        return digits_in_line(line)

    def as_text(self, values: Sequence[int]) -> str:
        return self.as_line(values)

    def __str__(self) -> str:
        height, width = drawn_box(self)
        border = "+" + ("-" * (2 * width + 1) + "+") * (self.size // width)
        lines = [border]
        for number, row in enumerate(self.rows(), 1):
            symbols = [SYMBOLS[digit] for digit in row]
            boxes = [" ".join(symbols[left : left + width]) for left in range(0, len(row), width)]
            lines.append(f"| {' | '.join(boxes)} |")
            if number % height == 0:
                lines.append(border)
        return "\n".join(lines + [f"+ rule: {rule.in_full()}" for rule in self.rules])

    def __repr__(self) -> str:
        if self.rules or self.words:
            return f"parse({self.json_line()!r})"
        return f"parse({self.line()!r}, box={self.box})"

    def _repr_html_(self) -> str | None:
        return displayed("grid_html", self)


GridLike = Grid | str | Iterable[Any]


def trusted_grid(
    cells: tuple[int, ...], box: Box, rules: tuple[GridRule, ...] = (), words: Words | None = None
) -> Grid:
    """A grid from cells that are known to be in range: checking is most of a reader's time."""
    grid = object.__new__(Grid)
    object.__setattr__(grid, "cells", cells)
    object.__setattr__(grid, "box", box)
    object.__setattr__(grid, "rules", rules)
    object.__setattr__(grid, "words", words)
    return grid


def domains_of(grid: Grid) -> list[tuple[int, ...]]:
    """A blank may hold any digit, and a given only its own."""
    digits = tuple(range(1, grid.size + 1))
    return [(given,) if given else digits for given in grid.cells]


@lru_cache(maxsize=512)
def _unit(cells: tuple[int, ...], name: str) -> AllDifferent:
    return AllDifferent(cells, name=name)


def _symbol_of(cell: int, digit: int) -> str:
    return SYMBOLS[digit]


def drawn_box(grid: Grid) -> Box:
    """With no boxes, only the frame is drawn."""
    return (grid.size, grid.size) if any(rule.replaces_boxes for rule in grid.rules) else grid.box


@cache
def _indexes(size: int) -> dict[str, int]:
    return {name: cell for cell, name in enumerate(cell_names(size))}


def _shape_under(
    rules: tuple[GridRule, ...], count: int, box: Box | None
) -> tuple[int, Box | None]:
    """Check rules against a grid. Return its size, and a stand-in box if it can have none."""
    for rule in rules:
        if not hasattr(rule, "misfit") or isinstance(rule, type):
            raise PuzzleError(f"{rule!r} is not a rule: those are in solvers.rules")
    replacing = list(dict.fromkeys(rule for rule in rules if rule.replaces_boxes))
    if replacing[1:]:
        raise PuzzleError(f"{replacing[0]} and {replacing[1]} both replace the boxes")
    size = isqrt(count)
    is_prime = bool(replacing) and 4 <= size <= 25 and size * size == count and size not in SIZES
    size, named = size if is_prime else size_of(count), 0
    is_inside = _indexes(size).__contains__
    for rule in rules:
        cells = rule.named_cells()
        if len(rules) > MOST_RULES or (named := named + len(cells)) > MOST_CELLS_IN_RULES:
            limit = f"{MOST_RULES:,} rules at most, which name {MOST_CELLS_IN_RULES:,} cells in all"
            raise PuzzleError(f"a puzzle may have {limit}")
        outside = next(filterfalse(is_inside, cells), None)
        if cause := f"it has no {outside}" if outside else rule.misfit(size):
            raise PuzzleError(f"{rule} does not fit a {size}x{size} grid: {cause}")
    return size, (1, size) if is_prime else None


def _repeats(grid: Grid) -> Iterator[Clash]:
    """In rows, columns and regions. Any other unit comes from a rule, which speaks for itself."""
    units = grid.units[: 2 * grid.size + len(grid.regions)]
    for unit, name in zip(units, geometry_of(grid).unit_names, strict=False):
        for digit in range(1, grid.size + 1):
            if len(cells := tuple(cell for cell in unit if grid.cells[cell] == digit)) > 1:
                names = in_words([cell_name(cell, grid.size) for cell in cells])
                each = "all" if cells[2:] else "both"
                yield Clash(cells, f"{names} {each} hold {SYMBOLS[digit]} in {name}")


def _offences(grid: Grid) -> Iterator[Clash]:
    """A rule's own check names one offence. So one of the whole grid is asked about each pair."""
    filled = list(compress(range(len(grid.cells)), grid.cells))
    for rule in (rule for rule in grid.rules if not rule.replaces_boxes):
        if not (first := _offence(rule, grid)):
            continue
        found = {frozenset(first.cells): first}
        if not rule.named_cells():
            for pair in combinations(filled, 2):
                alone = tuple(digit if cell in pair else 0 for cell, digit in enumerate(grid.cells))
                if clash := _offence(rule, trusted_grid(alone, grid.box, grid.rules)):
                    found.setdefault(frozenset(clash.cells), clash)
        yield from found.values()


def _offence(rule: GridRule, grid: Grid) -> Clash | None:
    if not ((rule.sees_blanks or all(grid.cells)) and (cells := tuple(rule.broken(grid)))):
        return None
    held = [f"{cell_name(c, grid.size)}={SYMBOLS[d]}" for c in cells if (d := grid.cells[c])]
    return Clash(cells, f"{rule} is broken by {in_words(held)}")


def broken_rule(grid: Grid) -> Clash | None:
    """An extra rule that the digits break, by that rule's own check."""
    return next((clash for rule in grid.rules if (clash := _offence(rule, grid))), None)


def first_clash(grid: Grid) -> Clash | None:
    """Two equal digits in a unit, or else a broken extra rule."""
    if not any(grid.cells):
        return None
    cells, size, units_of = grid.cells, grid.size, geometry_of(grid).unit_masks
    holding, broken = [0] * (size + 1), 0  # as bits: the units that hold each digit, and one twice
    for cell in compress(range(len(cells)), cells):
        broken |= holding[cells[cell]] & units_of[cell]
        holding[cells[cell]] |= units_of[cell]
    if not broken:
        return broken_rule(grid) if grid.rules else None
    index, seen = (broken & -broken).bit_length() - 1, dict[int, int]()
    second = next(c for c in grid.units[index] if cells[c] and seen.setdefault(cells[c], c) != c)
    pair, unit = (seen[cells[second]], second), geometry_of(grid).unit_names[index]
    names = in_words([cell_name(cell, size) for cell in pair])
    return Clash(pair, f"{names} both hold {SYMBOLS[cells[second]]} in {unit}")


def other_box_hint(grid: Grid) -> str:
    """For clashing givens: advice on the box shapes under which they would not clash."""
    others = [box for box in box_shapes(grid.size) if box != grid.box and not grid.rules]
    fits = [f"{r}x{c}" for r, c in others if not first_clash(trusted_grid(grid.cells, (r, c)))]
    return f"; the givens fit {' or '.join(fits)} boxes: try --box {fits[0]}" if fits else ""


def _flatten(cells: Any) -> list[Any]:
    if type(cells) is list and cells and type(cells[0]) is int:  # as a search yields them
        return cells
    if hasattr(cells, "tolist"):
        cells = cells.tolist()
    if isinstance(cells, str | dict | set) or not isinstance(cells, Iterable):
        raise PuzzleError(f"a grid takes cells or rows of numbers, not {type(cells).__name__}")
    items = list(cells)
    if not items or not isinstance(items[0], Iterable) or isinstance(items[0], str):
        return items
    for number, row in enumerate(items, 1):
        if not hasattr(row, "__len__") or len(row) != len(items):
            raise PuzzleError(f"row {number} of {len(items)} does not have {len(items)} cells")
    return [cell for row in items for cell in row]


def _digits(flat: list[Any], size: int) -> tuple[int, ...]:
    try:
        digits = bytes(flat)
        if not digits.translate(None, _DIGITS[: size + 1]):  # nothing but 0 to size
            return tuple(digits)
    except (TypeError, ValueError):
        pass
    # Whole floats are welcome: np.zeros and np.loadtxt make them.
    for cell, value in enumerate(flat):
        if hasattr(value, "__len__") or value not in range(size + 1):
            place = cell_name(cell, size)
            raise bad_cell(cell, f"{place} holds {value!r}, but digits run from 1 to {size}")
    return tuple(map(int, flat))
