"""The sums that follow from killer cages.

A *redundant* constraint follows from the others, yet lets a solver see sooner what they imply. A
row adds up to 45, so if cages cover all of it but two cells, those two have a known total. Setters
call them innies; and outies, where the cages stick out.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import combinations

from solvers.grid import Grid, geometry_of
from solvers.model.constraints import Linear
from solvers.model.numbered import is_plain_sum
from solvers.reasons import Phrase
from solvers.rules.compiler import constraints_of
from solvers.shapes import RuledGeometry, cell_name, in_words

MOST_CELLS = 5  # a longer sum seldom rules anything out


def implied_sums(grid: Grid, check: Callable[[], None]) -> Iterator[Linear]:
    """Here a set of cells is one integer, with a bit for each."""
    cages: list[tuple[int, int, int]] = []  # the cells, how many they are, and their total
    for each in filter(is_plain_sum, constraints_of(grid)):
        cage = _bits(each.cells)
        if isinstance(each, Linear) and not any(cage & other for other, _, _ in cages):
            cages.append((cage, len(each.cells), each.total))
    seen = {cage for cage, _, _ in cages}
    for place, area in _areas(geometry_of(grid), grid.size) if cages else ():
        check()
        touching = [(each, (each[0] & area).bit_count()) for each in cages if each[0] & area]
        # A cage that is cut leaves cells over on one side of the border or on the other.
        if sum([min(inside, each[1] - inside) for each, inside in touching]) > MOST_CELLS:
            continue
        # Take away the cages that lie wholly inside, those that lie mostly inside, or all.
        for share in (1, 0.5, 0):
            taken = [each for each, inside in touching if inside >= share * each[1]]
            covered = sum([each[0] for each in taken])
            if taken and 0 < (odd := area ^ covered).bit_count() <= MOST_CELLS and odd not in seen:
                seen.add(odd)
                total = area.bit_count() * (grid.size + 1) // 2 - sum(each[2] for each in taken)
                firsts = [cell_name(next(_cells(each[0])), grid.size) for each in taken]
                source = f"{place} and the cage{'s' * len(firsts[1:2])} at {in_words(firsts)}"
                yield _difference(area, covered, total, source, grid.size)


def _difference(area: int, covered: int, total: int, source: str, size: int) -> Linear:
    """The innies less the outies make the total."""
    added, lost = list(_cells(area & ~covered)), list(_cells(covered & ~area))
    if not added:
        added, lost, total = lost, [], -total
    plus, minus = ([cell_name(cell, size) for cell in cells] for cells in (added, lost))
    formula = " - ".join([" + ".join(plus), *minus])
    name = Phrase(f"the implied sum {formula} = {total} (from {source})", [*_cells(area | covered)])
    return Linear(added + lost, total, [1] * len(added) + [-1] * len(lost), name=name)


def _areas(geometry: RuledGeometry, size: int) -> Iterator[tuple[str, int]]:
    """Cells with a known total: runs of rows, runs of columns, any other unit, or two regions."""
    units = list(map(_bits, geometry.units))
    for kind, lines in (("row", units[:size]), ("column", units[size : 2 * size])):
        for first, last in combinations(range(size + 1), 2):
            name = f"{kind}s {first + 1} to {last}" if last - first > 1 else f"{kind} {last}"
            yield name, sum(lines[first:last])
    others = list(zip(geometry.unit_names, units, strict=True))[2 * size :]
    yield from others
    for (name, one), (other_name, other) in combinations(others[: len(geometry.regions)], 2):
        yield f"{name}, {other_name}", one | other


def _bits(cells: Iterable[int]) -> int:
    return sum([1 << cell for cell in cells])


def _cells(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
