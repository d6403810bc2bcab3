"""Sudoku as a constraint satisfaction problem."""

from collections.abc import Callable
from dataclasses import replace

from solvers.base import read_grid
from solvers.grid import Grid, GridLike, geometry_of
from solvers.model.constraints import AllDifferent, Constraint
from solvers.model.model import Model
from solvers.model.numbered import NumberedModel
from solvers.rules.compiler import constraints_of
from solvers.rules.implied import implied_sums
from solvers.shapes import cell_names


def domains_of(grid: Grid) -> list[tuple[int, ...]]:
    """A blank may hold any digit, and a given only its own."""
    digits = tuple(range(1, grid.size + 1))
    return [(given,) if given else digits for given in grid.cells]


def numbered_model_of(
    grid: Grid, implied: bool = True, check: Callable[[], None] = lambda: None
) -> NumberedModel:
    """A variable for each cell, an AllDifferent for each unit, and what the extra rules add."""
    units = zip(grid.units, geometry_of(grid).unit_names, strict=True)
    constraints: list[Constraint] = [AllDifferent(unit, name=name) for unit, name in units]
    constraints += constraints_of(grid)
    if implied:
        constraints += implied_sums(grid, check)
    return NumberedModel(cell_names(grid.size), domains_of(grid), constraints).with_choices(check)


def model_of(grid: GridLike, implied: bool = True) -> Model:
    """A puzzle as a `Model`, whose variables are `r1c1` and so on, in reading order.

    With `implied`, it also has the sums that follow from any killer cages.
    """
    model = numbered_model_of(read_grid(grid), implied)
    names = model.names
    constraints = [
        replace(each, cells=[names[x] for x in each.cells]) for each in model.constraints
    ]
    return Model(dict(zip(names, model.domains, strict=True)), constraints)
