"""The sums that follow from killer cages.

A *redundant* constraint follows from the others, yet lets a solver see sooner what they imply. A
row adds up to 45, so if cages cover all of it but two cells, those two have a known total. Setters
call them innies; and outies, where the cages stick out.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations, compress
from operator import ge
from struct import unpack
from typing import NamedTuple

from solvers.model.constraints import Linear
from solvers.model.numbered import plain_sums
from solvers.model.pacing import Check
from solvers.sudoku.candidates import digits_in as cells_in
from solvers.sudoku.grid import Grid, geometry_of
from solvers.sudoku.rules.compiler import constraints_of
from solvers.sudoku.shapes import Groups, cell_names, in_words

MOST_CELLS = 5  # a longer sum seldom rules anything out
LARGEST_CAGE = 255  # cells, so that a count of them fits a byte


class Area(NamedTuple):
    """Cells with a known total. Here a set of cells is one integer, with a bit for each."""

    name: str
    cells: int
    total: int


class _Name(str):
    """The name of an implied sum, with the cells that it is derived from, for a replay to shade."""

    bits = 0

    @property
    def cells(self) -> list[int]:
        return cells_in(self.bits)


def implied_sums(grid: Grid, check: Check, is_named: bool) -> Iterator[Linear]:
    if not (cages := list(_cages(grid))):
        return
    geometry, totals = geometry_of(grid), [cage.total for cage in cages]
    areas, tallies = _areas(geometry.units, geometry.unit_names, len(geometry.regions))
    masks, sizes = [_bits(cage.cells) for cage in cages], [len(cage.cells) for cage in cages]
    # For every area at once: how many cells of each cage are inside, and how many are left over.
    left_over, insides, length = sum(tallies), b"", 2 * len(areas)
    for cage in cages:
        tally = sum(map(tallies.__getitem__, cage.cells))
        inside = tally.to_bytes(length, "little")
        left_over += int.from_bytes(inside.translate(_fewer(len(cage.cells))), "little") - tally
        insides += inside
    # Take away the cages that lie wholly inside, those that lie mostly inside, or all.
    shares, seen = [sizes, [(count + 1) // 2 for count in sizes], [1] * len(sizes)], set(masks)
    for number, left in enumerate(unpack(f"<{len(areas)}H", left_over.to_bytes(length, "little"))):
        if left > MOST_CELLS:
            continue
        check()
        area, inside = areas[number], insides[2 * number :: length]
        for least in shares:
            taken = list(map(ge, inside, least))
            odd = area.cells ^ (covered := sum(compress(masks, taken)))
            if covered and 0 < odd.bit_count() <= MOST_CELLS and odd not in seen:
                seen.add(odd)
                total = area.total - sum(compress(totals, taken))
                found = _difference(area.cells, covered, total)
                if is_named:
                    found.name = _name(found, area, list(compress(cages, taken)), grid.size)
                yield found


def _cages(grid: Grid) -> Iterator[Linear]:
    """The plain sums, less any that overlaps an earlier one."""
    covered: set[int] = set()
    for each in plain_sums(constraints_of(grid)):
        if len(each.cells) <= LARGEST_CAGE and covered.isdisjoint(each.cells):
            covered.update(each.cells)
            yield each


def _difference(area: int, covered: int, total: int) -> Linear:
    """The innies less the outies make the total."""
    added, lost = cells_in(area & ~covered), cells_in(covered & ~area)
    if not added:
        added, lost, total = lost, [], -total
    return Linear(added + lost, total, [1] * len(added) + [-1] * len(lost), name="an implied sum")


def _name(found: Linear, area: Area, cages: list[Linear], size: int) -> str:
    names, terms = cell_names(size), zip(found.weights, found.cells, strict=True)
    formula = " ".join(f"{'+' if weight > 0 else '-'} {names[cell]}" for weight, cell in terms)
    at = [names[min(cage.cells)] for cage in cages]
    source = f"{area.name} and the cage{'s' if at[1:] else ''} at {in_words(at)}"
    name = _Name(f"the implied sum {formula.removeprefix('+ ')} = {found.total} (from {source})")
    name.bits = area.cells | _bits(found.cells)
    return name


@cache
def _fewer(size: int) -> bytes:
    """A cage that a border cuts leaves cells over: those inside or those outside, if fewer."""
    return bytes(min(inside, max(0, size - inside)) for inside in range(256))


@lru_cache(maxsize=8)
def _areas(units: Groups, names: tuple[str, ...], regions: int) -> tuple[list[Area], list[int]]:
    """Runs of rows, runs of columns, any other unit, or two regions; and a *tally* for each cell.

    A tally has two bytes for each area, which say 1 if the cell is in it. So to add the tallies of
    some cells is to count them in all the areas.
    """
    size, parts = len(units[0]), dict[Sequence[int], str]()
    for kind, start in (("row", 0), ("column", size)):
        for first, last in combinations(range(size + 1), 2):
            name = f"{kind}s {first + 1} to {last}" if last - first > 1 else f"{kind} {last}"
            parts[range(start + first, start + last)] = name
    parts |= {(unit,): names[unit] for unit in range(2 * size, len(units))}
    for one, other in combinations(range(2 * size, 2 * size + regions), 2):
        parts[one, other] = f"{names[one]}, {names[other]}"
    masks, areas, of_unit, tallies = list(map(_bits, units)), [], [0] * len(units), [0] * size**2
    for number, (its_units, name) in enumerate(parts.items()):
        cells = sum(map(masks.__getitem__, its_units))
        areas.append(Area(name, cells, cells.bit_count() * (size + 1) // 2))
        for unit in its_units:
            of_unit[unit] += 1 << 16 * number
    for members, tally in zip(units, of_unit, strict=True):
        for cell in members:
            tallies[cell] += tally
    return areas, tallies


def _bits(cells: Iterable[int]) -> int:
    return sum([1 << cell for cell in cells])
