"""The sums that follow from killer cages.

A *redundant* constraint follows from the others, yet lets a solver see sooner what they imply. A
row adds up to 45, so if cages cover all of it but two cells, those two have a known total. Setters
call them innies; and outies, where the cages stick out.
"""

from collections.abc import Callable, Iterator
from itertools import combinations

from solvers.grid import Grid, geometry_of
from solvers.model.constraints import Linear
from solvers.model.numbered import is_plain_sum
from solvers.reasons import Phrase
from solvers.rules.compiler import constraints_of
from solvers.shapes import cell_name, in_words

MOST_IMPLIED_CELLS = 5  # a longer sum seldom rules anything out


def implied_sums(grid: Grid, check: Callable[[], None]) -> Iterator[Linear]:
    cages: list[tuple[set[int], int]] = []
    for each in filter(is_plain_sum, constraints_of(grid)):
        if isinstance(each, Linear) and all(cells.isdisjoint(each.cells) for cells, _ in cages):
            cages.append((set(each.cells), each.total))
    seen = {frozenset(cells) for cells, _ in cages}
    for place, area in _areas(grid) if cages else ():
        check()
        touching = [(cells, total) for cells, total in cages if not cells.isdisjoint(area)]
        # Take away the cages that lie wholly inside, those that lie mostly inside, or all.
        for share in (1, 0.5, 0):
            taken = [each for each in touching if len(each[0] & area) >= share * len(each[0])]
            covered = set().union(*(cells for cells, _ in taken))
            innies, outies = sorted(area - covered), sorted(covered - area)
            total = len(area) * (grid.size + 1) // 2 - sum(total for _, total in taken)
            cells = innies + outies
            if taken and 0 < len(cells) <= MOST_IMPLIED_CELLS and frozenset(cells) not in seen:
                seen.add(frozenset(cells))
                sign = 1 if innies else -1
                weights = [sign] * len(innies) + [-sign] * len(outies)
                names = [cell_name(cell, grid.size) for cell in cells]
                added = " + ".join(names[: weights.count(1)])
                formula = f"{' - '.join([added, *names[weights.count(1) :]])} = {sign * total}"
                firsts = [cell_name(min(cage), grid.size) for cage, _ in taken]
                source = f"{place} and the cage{'s' * len(firsts[1:2])} at {in_words(firsts)}"
                name = Phrase(f"the implied sum {formula} (from {source})", area | covered)
                yield Linear(cells, sign * total, weights, name=name)


def _areas(grid: Grid) -> Iterator[tuple[str, set[int]]]:
    """Cells with a known total: runs of rows, runs of columns, any other unit, or two regions."""
    size, units = grid.size, grid.units
    named = list(zip(geometry_of(grid).unit_names, units, strict=True))
    for kind, lines in (("row", units[:size]), ("column", units[size : 2 * size])):
        for first, last in combinations(range(size + 1), 2):
            name = f"{kind}s {first + 1} to {last}" if last - first > 1 else f"{kind} {last}"
            yield name, set().union(*lines[first:last])
    yield from ((name, set(unit)) for name, unit in named[2 * size :])
    for (name, one), (other_name, other) in combinations(named[2 * size :][: len(grid.regions)], 2):
        yield f"{name}, {other_name}", {*one, *other}
