"""For an app: make puzzles, rate them and give hints. None of this needs a library."""

import secrets
import sys
from collections.abc import Iterator
from itertools import islice

from solvers.errors import UsageError, whole_number
from solvers.lab.puzzles import generate as generator
from solvers.lab.puzzles import rate as rater
from solvers.lab.puzzles.hints import Hint, deduction
from solvers.lab.puzzles.portfolio import some_solutions
from solvers.sudoku.formats import as_grid
from solvers.sudoku.grid import Grid, GridLike
from solvers.sudoku.shapes import cell_name


def generate(
    count: int = 1,
    size: int = 9,
    level: str = "easy",
    seed: int | None = None,
    clues: int | None = None,
    rules: generator.Rules = (),
) -> Iterator[Grid]:
    """Puzzles with one solution each; the same as the command makes from the same seed.

    `clues` keeps so many random cells instead, which may leave several solutions.
    """
    whole_number("count", count, least=0, most=sys.maxsize)
    whole_number("size", size, least=4)
    if clues is not None and level != "easy":
        raise UsageError("clues keeps random cells, so it does not go with a level")
    seed = secrets.randbelow(10**9) if seed is None else seed
    grids = generator.generate(size=size, level=level, seed=seed, rules=rules, clues=clues)
    return islice(grids, count)


def rate(grid: GridLike) -> str:
    """`easy` if naked singles suffice, `medium` if hidden ones do, and otherwise `hard`."""
    some_solutions(puzzle := as_grid(grid), 1)
    return rater.rate(puzzle)


def hint(grid: GridLike) -> Hint | None:
    """The next deduction, as `cell`, `digit` and `reason`; None if the grid is full."""
    some_solutions(puzzle := as_grid(grid), 1)
    if all(puzzle.cells):
        return None
    if found := deduction(puzzle):
        return found
    solution, *others = some_solutions(puzzle, 2)
    cell = puzzle.cells.index(0)
    source = "one of its several solutions" if others else "the solution"
    reason = f"no deduction was found, so {cell_name(cell, puzzle.size)} was looked up in {source}"
    return Hint(cell, solution.cells[cell], reason)
