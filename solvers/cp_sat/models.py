"""Three ways to say the same thing. Each returns, for each cell, its digit as an expression."""

from itertools import combinations

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from solvers.candidates import digits_in, starting_candidates
from solvers.grid import Grid


def alldiff(model: CpModel, grid: Grid) -> list[IntVar]:
    """An integer for each cell, and an AllDifferent for each unit."""
    cells = integers(model, grid)
    for unit in grid.units:
        model.add_all_different([cells[cell] for cell in unit])
    return cells


def pairwise(model: CpModel, grid: Grid) -> list[IntVar]:
    """The same integers, with "differ" for each two peers. No constraint sees a whole unit."""
    cells = integers(model, grid)
    for a, b in sorted({pair for unit in grid.units for pair in combinations(unit, 2)}):
        model.add(cells[a] != cells[b])
    return cells


def boolean(model: CpModel, grid: Grid) -> list[LinearExpr]:
    """A Boolean for each candidate: exactly one in each cell, and for each digit of each unit."""
    holds = [
        {digit: model.new_bool_var("") for digit in digits_in(mask)}
        for mask in starting_candidates(grid)
    ]
    for digits in holds:
        model.add_exactly_one(digits.values())
    for unit in grid.units:
        for digit in range(1, grid.size + 1):
            model.add_exactly_one(holds[cell][digit] for cell in unit if digit in holds[cell])
    return [LinearExpr.weighted_sum(list(digits.values()), list(digits)) for digits in holds]


def integers(model: CpModel, grid: Grid) -> list[IntVar]:
    return [model.new_int_var(given or 1, given or grid.size, "") for given in grid.cells]
