"""A grid's constraints beyond its units, as the solvers that take any rule want them.

A *redundant* constraint follows from the others, yet lets a solver see sooner what they imply. A
row adds up to 45, so if cages cover all of it but two cells, those two have a known total. Setters
call them innies; and outies, where the cages stick out.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from solvers.grid import Grid, geometry_of
from solvers.rules.constraints import Constraint, Linear, sets_of_digits
from solvers.shapes import cell_name

MOST_IMPLIED_CELLS = 5  # a longer sum seldom rules anything out


def constraints_of(grid: Grid, *, implied: bool) -> list[Constraint]:
    constraints = list(geometry_of(grid).others)
    if implied:
        constraints += implied_sums(grid, [each for each in constraints if _is_plain_sum(each)])
    return [_with_choices(each, grid) for each in constraints]


def implied_sums(grid: Grid, sums: Sequence[Constraint]) -> Iterator[Linear]:
    cages: list[tuple[set[int], int]] = []
    for each in sums:
        if isinstance(each, Linear) and all(cells.isdisjoint(each.cells) for cells, _ in cages):
            cages.append((set(each.cells), each.total))
    seen = {frozenset(cells) for cells, _ in cages}
    for area in _areas(grid) if cages else ():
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
                yield Linear(cells, sign * total, weights, name=f"the implied sum {formula}")


def _areas(grid: Grid) -> Iterator[set[int]]:
    """Cells with a known total: runs of rows, runs of columns, any other unit, or two regions."""
    size, units = grid.size, grid.units
    for lines in (units[:size], units[size : 2 * size]):
        for first, last in combinations(range(size + 1), 2):
            yield set().union(*lines[first:last])
    yield from map(set, units[2 * size :])
    yield from ({*one, *other} for one, other in combinations(grid.regions, 2))


def _is_plain_sum(constraint: Constraint) -> bool:
    return isinstance(constraint, Linear) and set(constraint.weights) == {1}


def _with_choices(constraint: Constraint, grid: Grid) -> Constraint:
    """A sum of digits that must differ has few ways to be made: 17 in two cells is 8 and 9."""
    rivals, cells = geometry_of(grid).rivals, constraint.cells
    if not (_is_plain_sum(constraint) and all(a in rivals[b] for a, b in combinations(cells, 2))):
        return constraint
    assert isinstance(constraint, Linear)
    return replace(constraint, choices=sets_of_digits(grid.size, len(cells), constraint.total))
