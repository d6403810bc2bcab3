"""A Sudoku as a `Model`, to look at or to build on. Solvers get `Grid.numbered` directly."""

from dataclasses import replace

from solvers.model.model import Model
from solvers.sudoku.formats import as_grid
from solvers.sudoku.grid import GridLike


def model_of(grid: GridLike, implied: bool = True) -> Model:
    """A puzzle as a `Model`, whose variables are `r1c1` and so on, in reading order.

    With `implied`, it also has the sums that follow from any killer cages.
    """
    model = as_grid(grid).numbered(implied)
    names = model.names
    constraints = [
        replace(each, cells=[names[x] for x in each.cells]) for each in model.constraints
    ]
    return Model(dict(zip(names, model.domains, strict=True)), constraints)
