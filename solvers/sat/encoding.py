"""The model: which variables there are, and the clauses over them."""

from itertools import combinations

from solvers.candidates import digits_in, starting_candidates
from solvers.grid import Grid


def encode(grid: Grid) -> tuple[list[tuple[int, int]], list[list[int]]]:
    """The (cell, digit) of variables 1, 2, 3..., and the groups of which exactly one is true.

    The numbering has no gaps: an unused number would be a free variable, and double the count.
    """
    cells, candidates = grid.cells, starting_candidates(grid)
    blanks = [cell for cell, digit in enumerate(cells) if not digit]
    choices = [(cell, digit) for cell in blanks for digit in digits_in(candidates[cell])]
    variable = {choice: number for number, choice in enumerate(choices, 1)}
    groups = [[variable[cell, digit] for digit in digits_in(candidates[cell])] for cell in blanks]
    for unit in grid.units:
        for digit in sorted(set(range(1, grid.size + 1)) - {cells[cell] for cell in unit}):
            groups.append([variable[cell, digit] for cell in unit if (cell, digit) in variable])
    return choices, groups


def exactly_one(group: list[int]) -> list[list[int]]:
    """At least one is true; and of any two, one is false."""
    return [group, *([-a, -b] for a, b in combinations(group, 2))]
