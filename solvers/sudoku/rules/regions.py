"""Rules that add groups of different digits, or replace the boxes."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Literal

from solvers.model.constraints import AllDifferent
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules.base import BuiltInRule, Cells, region_number, repeat
from solvers.sudoku.shapes import box_shapes


def _repeat_by(grid: Grid, group_of: Callable[[int, int], Hashable | None]) -> Sequence[int]:
    """A repeat among the cells whose row and column give the same group."""
    groups, size = defaultdict(list), grid.size
    for cell in compress(range(len(grid.cells)), grid.cells):
        groups[group_of(*divmod(cell, size))].append(cell)
    return repeat(grid, (cells for group, cells in groups.items() if group is not None))


@dataclass(frozen=True)
class Diagonal(BuiltInRule):
    """No digit repeats on a long diagonal. The rising one starts at the bottom left."""

    kind = "diagonal"
    which: Literal["both", "rising", "falling"] = "both"

    def broken(self, grid: Grid) -> Sequence[int]:
        falling = _repeat_by(grid, lambda row, column: row == column or None)
        rising = _repeat_by(grid, lambda row, column: row + column == grid.size - 1 or None)
        return {"both": falling or rising, "rising": rising, "falling": falling}[self.which]

    def constraints(self, grid: Grid) -> Iterator[AllDifferent]:
        n = grid.size
        if self.which != "rising":
            yield AllDifferent(range(0, n * n, n + 1), name="the falling diagonal")
        if self.which != "falling":
            yield AllDifferent(range(n - 1, n * n - 1, n - 1), name="the rising diagonal")


@dataclass(frozen=True)
class Windoku(BuiltInRule):
    """More boxes, set one cell in from the edge and one cell apart."""

    kind = "windoku"

    def misfit(self, size: int) -> str | None:
        return None if box_shapes(size) else "it has no shape of box"

    def broken(self, grid: Grid) -> Sequence[int]:
        def band(line: int, depth: int) -> int | None:
            number, within = divmod(line, depth + 1)
            return number if within and (number + 1) * (depth + 1) < grid.size else None

        def window(row: int, column: int) -> Hashable | None:
            place = band(row, grid.box[0]), band(column, grid.box[1])
            return None if None in place else place

        return _repeat_by(grid, window)

    def constraints(self, grid: Grid) -> Iterator[AllDifferent]:
        (height, width), n = grid.box, grid.size
        for top in range(1, n - height, height + 1):
            for left in range(1, n - width, width + 1):
                cells = [(top + r) * n + left + c for r in range(height) for c in range(width)]
                yield AllDifferent(cells, name=f"the window at r{top + 1}c{left + 1}")


@dataclass(frozen=True)
class Disjoint(BuiltInRule):
    """No digit has the same position in two boxes, or jigsaw regions."""

    kind = "disjoint"

    def broken(self, grid: Grid) -> Sequence[int]:
        regions = [region_number(grid, cell) for cell in range(len(grid.cells))]

        def position(row: int, column: int) -> int | None:
            cell = row * grid.size + column
            return None if regions[cell] is None else regions[:cell].count(regions[cell])

        return _repeat_by(grid, position)

    def constraints(self, grid: Grid) -> Iterator[AllDifferent]:
        for number, cells in enumerate(zip(*grid.regions, strict=True), 1):
            yield AllDifferent(cells, name=f"disjoint group {number}")


@dataclass(frozen=True)
class ExtraRegion(BuiltInRule):
    """No digit repeats in these cells."""

    kind, is_set = "extra-region", True
    cells: Cells

    def broken(self, grid: Grid) -> Sequence[int]:
        return repeat(grid, [grid.locate(self.cells)])

    def constraints(self, grid: Grid) -> Iterator[AllDifferent]:
        yield AllDifferent(grid.locate(self.cells))


@dataclass(frozen=True)
class Jigsaw(BuiltInRule):
    """These regions, in place of the boxes, each hold every digit. A cell may be in none."""

    kind, replaces_boxes = "jigsaw", True
    regions: tuple[Cells, ...]

    def misfit(self, size: int) -> str | None:
        for number, region in enumerate(self.regions, 1):
            if len(region) != size:
                return f"region {number} has {len(region)} cells, not {size}"
        cells = self.named_cells()
        return "it names a cell twice" if len(set(cells)) < len(cells) else None

    def broken(self, grid: Grid) -> Sequence[int]:
        return repeat(grid, map(grid.locate, self.regions))

    def constraints(self, grid: Grid) -> Sequence[AllDifferent]:
        return ()  # its regions are the grid's own

    def __str__(self) -> str:
        return "the jigsaw rule"


@dataclass(frozen=True)
class NoBoxes(BuiltInRule):
    """Only rows and columns: a Latin square."""

    kind, replaces_boxes = "no-boxes", True

    def broken(self, grid: Grid) -> Sequence[int]:
        return ()

    def constraints(self, grid: Grid) -> Sequence[AllDifferent]:
        return ()
