"""The grid and its geometry.

A *cell* is an index, row by row. A *unit* is a row, column or box: cells that must all differ.
A cell's *peers* are the other cells of its units.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress
from typing import Any, NamedTuple

from solvers.errors import PuzzleError

Box = tuple[int, int]
Groups = tuple[tuple[int, ...], ...]

SYMBOLS = ".123456789ABCDEFGHIJKLMNOP"
_DIGITS = bytes(range(len(SYMBOLS)))
_TO_SYMBOLS = bytes.maketrans(_DIGITS, SYMBOLS.encode())


@cache
def box_shapes(size: int) -> tuple[Box, ...]:
    """The boxes that tile a grid, the default first: the squarest, wider than tall."""
    shapes = [(rows, size // rows) for rows in range(2, size) if size % rows == 0]
    return tuple(sorted(shapes, key=lambda box: (sum(box), box)))


SIZES = tuple(size for size in range(4, 26) if box_shapes(size))
SIZE_BY_CELLS = {size * size: size for size in SIZES}


def size_of(cell_count: int) -> int:
    """The side of the grid with this many cells."""
    if cell_count not in SIZE_BY_CELLS:
        size = min(SIZES, key=lambda size: abs(size * size - cell_count))
        raise PuzzleError(f"found {cell_count} cells, but a {size}x{size} grid has {size * size}")
    return SIZE_BY_CELLS[cell_count]


def line_of(digits: bytes) -> str:
    return digits.translate(_TO_SYMBOLS).decode()


def grid_of(line: str, box: Box) -> Grid:
    """The inverse of `Grid.line`."""
    return Grid(map(SYMBOLS.find, line), box=box)


def cell_name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"


def unit_name(unit: int, size: int) -> str:
    return f"{('row', 'column', 'box')[unit // size]} {unit % size + 1}"


def in_words(items: Sequence[str]) -> str:
    """As "a, b and c"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else "".join(items)


class Geometry(NamedTuple):
    units: Groups
    peers: Groups
    unit_masks: tuple[int, ...]  # for each cell, bit u set if it lies in unit u


@cache
def geometry(box: Box) -> Geometry:
    height, width = box
    size = height * width
    rows = [tuple(range(r * size, (r + 1) * size)) for r in range(size)]
    columns = list(zip(*rows, strict=True))
    boxes = [
        tuple(cell for row in rows[top : top + height] for cell in row[left : left + width])
        for top in range(0, size, height)
        for left in range(0, size, width)
    ]
    units = (*rows, *columns, *boxes)
    seen: list[set[int]] = [set() for _ in range(size * size)]
    masks = [0] * (size * size)
    for index, unit in enumerate(units):
        for cell in unit:
            seen[cell].update(unit)
            masks[cell] |= 1 << index
    peers = [sorted(cells - {cell}) for cell, cells in enumerate(seen)]
    return Geometry(units, tuple(map(tuple, peers)), tuple(masks))


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Grid:
    """An immutable Sudoku grid, from flat cells or rows of whole numbers with 0 for a blank."""

    cells: tuple[int, ...]
    box: Box

    def __init__(self, cells: Iterable[Any], *, box: Box | None = None) -> None:
        flat = _flatten(cells)
        size = size_of(len(flat))
        object.__setattr__(self, "cells", _digits(flat, size))
        object.__setattr__(self, "box", fitting_box(box, size))

    @property
    def size(self) -> int:
        return self.box[0] * self.box[1]

    @property
    def units(self) -> Groups:
        """The cells of each row, then each column, then each box."""
        return geometry(self.box).units

    @property
    def peers(self) -> Groups:
        """For each cell, the other cells that share a unit with it."""
        return geometry(self.box).peers

    def rows(self) -> list[list[int]]:
        """The cells as fresh nested lists."""
        size = self.size
        return [list(self.cells[start : start + size]) for start in range(0, size * size, size)]

    def line(self) -> str:
        """One line of text: `.` for a blank, then 1-9 and A-P."""
        return line_of(bytes(self.cells))

    def __str__(self) -> str:
        height, width = self.box
        rule = "+" + ("-" * (2 * width + 1) + "+") * height
        lines = [rule]
        for number, row in enumerate(self.rows(), 1):
            symbols = [SYMBOLS[digit] for digit in row]
            boxes = [" ".join(symbols[left : left + width]) for left in range(0, len(row), width)]
            lines.append(f"| {' | '.join(boxes)} |")
            if number % height == 0:
                lines.append(rule)
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"parse({self.line()!r}, box={self.box})"

    def _repr_html_(self) -> str:
        from solvers.views.pages import grid_html

        return grid_html(self)


GridLike = Grid | str | Iterable[Any]


def trusted_grid(cells: tuple[int, ...], box: Box) -> Grid:
    """A grid from cells that are known to be in range: checking is most of a reader's time."""
    grid = object.__new__(Grid)
    object.__setattr__(grid, "cells", cells)
    object.__setattr__(grid, "box", box)
    return grid


def find_clash(grid: Grid) -> str | None:
    """Name two givens that break a rule, if there are any."""
    cells, size, units_of = grid.cells, grid.size, geometry(grid.box).unit_masks
    holding, broken = [0] * (size + 1), 0  # as bits: the units that hold each digit, and one twice
    for cell in compress(range(len(cells)), cells):
        broken |= holding[cells[cell]] & units_of[cell]
        holding[cells[cell]] |= units_of[cell]
    if not broken:
        return None
    index, seen = (broken & -broken).bit_length() - 1, dict[int, int]()
    second = next(c for c in grid.units[index] if cells[c] and seen.setdefault(cells[c], c) != c)
    pair = f"{cell_name(seen[cells[second]], size)} and {cell_name(second, size)}"
    return f"{pair} both hold {SYMBOLS[cells[second]]} in {unit_name(index, size)}"


def other_box_hint(grid: Grid) -> str:
    """For clashing givens: advice on the box shapes under which they would not clash."""
    others = [box for box in box_shapes(grid.size) if box != grid.box]
    fits = [f"{r}x{c}" for r, c in others if not find_clash(trusted_grid(grid.cells, (r, c)))]
    return f"; the givens fit {' or '.join(fits)} boxes: try --box {fits[0]}" if fits else ""


def fitting_box(box: Box | None, size: int) -> Box:
    shapes = box_shapes(size)
    if box is None:
        return shapes[0]
    try:
        return shapes[shapes.index(tuple(box))]
    except (TypeError, ValueError):
        allowed = " or ".join(f"{rows}x{columns}" for rows, columns in shapes)
        given = "x".join(map(str, box)) if isinstance(box, tuple | list) else repr(box)
        raise PuzzleError(f"a {size}x{size} grid takes {allowed} boxes, not {given}") from None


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
            raise PuzzleError(f"{place} holds {value!r}, but digits run from 1 to {size}")
    return tuple(map(int, flat))
