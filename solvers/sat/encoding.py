"""The model: which variables there are, and the clauses over them."""

from collections.abc import Iterator
from itertools import combinations

from solvers.candidates import digits_in, starting_candidates
from solvers.grid import Grid

Group = list[int]  # variables, of which a solution makes exactly one true
Clauses = list[list[int]]


def encode(grid: Grid) -> tuple[list[tuple[int, int]], list[Group], list[Group]]:
    """The (cell, digit) of variables 1, 2, 3...; a group for each blank; and for each unit's digit.

    The numbering has no gaps: an unused number would be a free variable, and double the count.
    """
    cells, candidates = grid.cells, starting_candidates(grid)
    blanks = [cell for cell, digit in enumerate(cells) if not digit]
    choices = [(cell, digit) for cell in blanks for digit in digits_in(candidates[cell])]
    variable = {choice: number for number, choice in enumerate(choices, 1)}
    digits = [[variable[cell, digit] for digit in digits_in(candidates[cell])] for cell in blanks]
    places = [
        [variable[cell, digit] for cell in unit if (cell, digit) in variable]
        for unit in grid.units
        for digit in sorted(set(range(1, grid.size + 1)) - {cells[cell] for cell in unit})
    ]
    return choices, digits, places


def extended(digits: list[Group], places: list[Group]) -> Iterator[Clauses]:
    """Each cell has exactly one digit, and each digit exactly one place in each unit."""
    for group in digits + places:
        yield [group, *at_most_one(group)]


def minimal(digits: list[Group], places: list[Group]) -> Iterator[Clauses]:
    """Each cell has a digit, and no unit has one twice. The rest follows, but only by counting,
    which unit propagation cannot do: it misses hidden singles."""
    yield digits
    yield from map(at_most_one, places)


def at_most_one(group: Group) -> Clauses:
    return [[-a, -b] for a, b in combinations(group, 2)]
