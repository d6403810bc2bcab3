"""Turn a grid's extra rules into units and constraints, once for all the grids that share them."""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from solvers.model.constraints import Constraint, Linear, Rows, Table
from solvers.model.gaps import Gaps, gaps_in
from solvers.model.normalise import Normaliser
from solvers.sudoku.grid import Grid, GridRule, RuleSet, is_our_rule, trusted_grid
from solvers.sudoku.shapes import Geometry, classic_geometry


class Compiled(NamedTuple):
    geometry: Geometry
    constraints: tuple[Constraint, ...] = ()  # those that are no units


def constraints_of(grid: Grid) -> tuple[Constraint, ...]:
    """What the rules say besides their units."""
    return compiled(grid).constraints if grid.rules else ()


def compiled(grid: Grid) -> Compiled:
    rules = grid.rules
    assert isinstance(rules, RuleSet)
    rules.compiled = rules.compiled or _compile(grid)
    found: Compiled = rules.compiled
    return found


def _compile(grid: Grid) -> Compiled:
    size, board = grid.size, _board(grid)
    # The rules are asked about an empty grid that has only its rows, columns and regions so far.
    empty = trusted_grid((0,) * size**2, grid.box, so_far := RuleSet(grid.rules))
    so_far.compiled = Compiled(board)
    domains = dict.fromkeys(range(size**2), tuple(range(1, size + 1)))
    normaliser = cache(lambda: Normaliser(domains))  # most grids never need it
    units, names, others, beyond_units = list(board.units), list(board.unit_names), [], ""
    for rule in grid.rules:
        for constraint in _normalised(rule, empty, normaliser):
            if constraint.all_differ and len(constraint.cells) == size:
                units.append(tuple(constraint.cells))
                names.append(constraint.name)
            else:
                others.append(constraint)
                beyond_units = beyond_units or rule.kind
    geometry = Geometry(tuple(units), tuple(names), board.regions, beyond_units)
    return Compiled(geometry, tuple(others))


def _normalised(
    rule: GridRule, empty: Grid, lazy: Callable[[], Normaliser]
) -> Iterator[Constraint]:
    """What our own rules state needs no checking, and is nearly always in the solvers' form."""
    is_ours, place = is_our_rule(type(rule)), str(rule)
    for given in rule.constraints(empty):
        if is_ours and _is_in_form(given):
            given.cells, given.name = tuple(given.cells), given.name or place
            if isinstance(given, Table):
                given.gaps = _gaps(tuple(given.rows), len(given.cells), empty.size)
            yield given
        else:
            yield from lazy().normalised(given, place)


@lru_cache(maxsize=256)
def _gaps(rows: Rows, width: int, size: int) -> Gaps | None:
    return gaps_in(rows, [range(1, size + 1)] * width)


def _is_in_form(constraint: Constraint) -> bool:
    """A line may come back to a cell, a cage may have only one, and a weight may be 0."""
    if isinstance(constraint, Linear):
        return all(constraint.weights)
    fewest = 2 if constraint.all_differ else 1
    return fewest <= len(constraint.cells) == len(set(constraint.cells))


def _board(grid: Grid) -> Geometry:
    """Rows and columns, with the boxes or whatever replaces them."""
    size, classic = grid.size, classic_geometry(grid.box)
    if not (rule := next((rule for rule in grid.rules if rule.replaces_boxes), None)):
        return classic
    regions = tuple(tuple(sorted(grid.locate(each))) for each in getattr(rule, "regions", ()))
    names = (*classic.unit_names[: 2 * size], *(f"region {n + 1}" for n in range(len(regions))))
    return Geometry((*classic.units[: 2 * size], *regions), names, regions)
