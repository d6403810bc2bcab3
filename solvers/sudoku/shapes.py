"""Sizes, boxes, units and their names: all that a grid is, apart from its digits."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from solvers.errors import PuzzleError

Box = tuple[int, int]
Groups = tuple[tuple[int, ...], ...]


@cache
def box_shapes(size: int) -> tuple[Box, ...]:
    """The boxes that tile a grid, the default first: the squarest, wider than tall."""
    shapes = [(rows, size // rows) for rows in range(2, size) if size % rows == 0]
    return tuple(sorted(shapes, key=lambda box: (sum(box), box)))


SIZES = tuple(size for size in range(4, 26) if box_shapes(size))
BOXLESS = tuple(size for size in range(4, 26) if size not in SIZES)
SIZE_BY_CELLS = {size * size: size for size in SIZES}


def size_of(cell_count: int) -> int:
    """The side of the grid with this many cells."""
    if cell_count not in SIZE_BY_CELLS:
        size = min(SIZES, key=lambda size: abs(size * size - cell_count))
        raise PuzzleError(f"found {cell_count} cells, but a {size}x{size} grid has {size * size}")
    return SIZE_BY_CELLS[cell_count]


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


def cell_name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"


@cache
def cell_names(size: int) -> tuple[str, ...]:
    return tuple(cell_name(cell, size) for cell in range(size * size))


def unit_name(unit: int, size: int) -> str:
    return f"{('row', 'column', 'box')[unit // size]} {unit % size + 1}"


def in_words(items: Sequence[str]) -> str:
    """As "a, b and c"."""
    return f"{', '.join(items[:-1])} and {items[-1]}" if items[1:] else "".join(items)


@dataclass(frozen=True)
class Geometry:
    """What a grid's shape and its rules add up to."""

    units: Groups
    unit_names: tuple[str, ...]
    regions: Groups  # the boxes, or what replaces them
    beyond_units: str = ""  # the kind of the first rule that says more than units can

    @cached_property
    def peers(self) -> Groups:
        return peers_in(self.units)

    @cached_property
    def unit_masks(self) -> tuple[int, ...]:
        """For each cell, bit u set if it lies in unit u."""
        return _unit_masks(self.units)


@cache
def classic_geometry(box: Box) -> Geometry:
    height, width = box
    size = height * width
    rows = [tuple(range(r * size, (r + 1) * size)) for r in range(size)]
    columns = list(zip(*rows, strict=True))
    boxes = tuple(
        tuple(cell for row in rows[top : top + height] for cell in row[left : left + width])
        for top in range(0, size, height)
        for left in range(0, size, width)
    )
    names = tuple(unit_name(unit, size) for unit in range(3 * size))
    return Geometry((*rows, *columns, *boxes), names, boxes)


@lru_cache(maxsize=8)
def peers_in(groups: Groups) -> Groups:
    """For each cell, the others that share a group with it. The first group is a row."""
    found = [set[int]() for _ in range(len(groups[0]) ** 2)]
    for group in groups:
        for cell in group:
            found[cell].update(group)
    return tuple(tuple(sorted(others - {cell})) for cell, others in enumerate(found))


@lru_cache(maxsize=8)
def _unit_masks(units: Groups) -> tuple[int, ...]:
    masks = [0] * len(units[0]) ** 2
    for index, unit in enumerate(units):
        for cell in unit:
            masks[cell] |= 1 << index
    return tuple(masks)
