"""The sums that follow from killer cages.

A *redundant* constraint follows from the others, yet lets a solver see sooner what they imply. A
row adds up to 45, so if cages cover all of it but two cells, those two have a known total. Setters
call them innies; and outies, where the cages stick out.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import combinations, compress, repeat
from operator import ge, getitem

from solvers.model.constraints import Linear
from solvers.model.numbered import is_plain_sum
from solvers.sudoku.grid import Grid, geometry_of
from solvers.sudoku.rules.compiler import constraints_of
from solvers.sudoku.shapes import Groups, cell_names, in_words

MOST_CELLS = 5  # a longer sum seldom rules anything out
LARGEST_CAGE = 255  # cells, so that a count of them fits a byte


class _Name(str):
    """The name of an implied sum, with the cells that it is derived from, for a replay to shade."""

    bits = 0

    @property
    def cells(self) -> list[int]:
        return _cells(self.bits)


def implied_sums(grid: Grid, check: Callable[[], None]) -> Iterator[Linear]:
    """Here a set of cells is one integer, with a bit for each."""
    if not (cages := list(_cages(grid))):
        return
    masks, sizes = [_bits(cage.cells) for cage in cages], [len(cage.cells) for cage in cages]
    totals, names = [cage.total for cage in cages], cell_names(grid.size)
    firsts, seen, caged = [names[min(cage.cells)] for cage in cages], set(masks), sum(masks)
    # How many cells of each cage a unit has, as a byte for each cage: one addition adds them all.
    ones = {cell: 1 << 8 * number for number, cage in enumerate(cages) for cell in cage.cells}
    counts = [sum(map(ones.get, unit, repeat(0))) for unit in grid.units]
    # A cage that is cut leaves cells over on one side of the border or on the other.
    over = [[min(inside, size - inside) for inside in range(size + 1)] for size in sizes]
    # Take away the cages that lie wholly inside, those that lie mostly inside, or all.
    shares = [sizes, [(size + 1) // 2 for size in sizes], [1] * len(sizes)]
    for place, units, area in _areas(grid.units, geometry_of(grid).unit_names, len(grid.regions)):
        if (uncaged := (area & ~caged).bit_count()) > MOST_CELLS:
            continue
        check()
        insides = sum(map(counts.__getitem__, units)).to_bytes(len(cages), "little")
        if uncaged + sum(map(getitem, over, insides)) > MOST_CELLS:
            continue
        for least in shares:
            taken = list(map(ge, insides, least))
            odd = area ^ (covered := sum(compress(masks, taken)))
            if covered and 0 < odd.bit_count() <= MOST_CELLS and odd not in seen:
                seen.add(odd)
                total = area.bit_count() * (grid.size + 1) // 2 - sum(compress(totals, taken))
                at = list(compress(firsts, taken))
                source = f"{place} and the cage{'s' if at[1:] else ''} at {in_words(at)}"
                yield _difference(area, covered, total, source, names)


def _cages(grid: Grid) -> Iterator[Linear]:
    """The plain sums, less any that overlaps an earlier one."""
    covered: set[int] = set()
    for each in filter(is_plain_sum, constraints_of(grid)):
        is_apart = len(each.cells) <= LARGEST_CAGE and covered.isdisjoint(each.cells)
        if is_apart and isinstance(each, Linear):
            covered.update(each.cells)
            yield each


def _difference(area: int, covered: int, total: int, source: str, names: Sequence[str]) -> Linear:
    """The innies less the outies make the total."""
    added, lost = _cells(area & ~covered), _cells(covered & ~area)
    if not added:
        added, lost, total = lost, [], -total
    formula = " - ".join(
        [" + ".join([names[cell] for cell in added]), *map(names.__getitem__, lost)]
    )
    name = _Name(f"the implied sum {formula} = {total} (from {source})")
    name.bits = area | covered
    return Linear(added + lost, total, [1] * len(added) + [-1] * len(lost), name=name)


@lru_cache(maxsize=8)
def _areas(
    units: Groups, names: tuple[str, ...], regions: int
) -> list[tuple[str, Sequence[int], int]]:
    """Cells with a known total: runs of rows, runs of columns, any other unit, or two regions.

    Each comes as its name, the numbers of its units, and its cells.
    """
    size, areas = len(units[0]), list[tuple[str, Sequence[int]]]()
    for kind, start in (("row", 0), ("column", size)):
        for first, last in combinations(range(size + 1), 2):
            name = f"{kind}s {first + 1} to {last}" if last - first > 1 else f"{kind} {last}"
            areas.append((name, range(start + first, start + last)))
    areas += [(names[unit], [unit]) for unit in range(2 * size, len(units))]
    for one, other in combinations(range(2 * size, 2 * size + regions), 2):
        areas.append((f"{names[one]}, {names[other]}", [one, other]))
    masks = list(map(_bits, units))
    return [(name, parts, sum(map(masks.__getitem__, parts))) for name, parts in areas]


def _bits(cells: Iterable[int]) -> int:
    return sum([1 << cell for cell in cells])


def _cells(bits: int) -> list[int]:
    cells = []
    while bits:
        cells.append((bits & -bits).bit_length() - 1)
        bits &= bits - 1
    return cells
