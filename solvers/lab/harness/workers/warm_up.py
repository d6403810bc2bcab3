"""Warm a solver's caches, which the other solvers have emptied since its last turn."""

from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from io import StringIO
from itertools import count
from random import Random
from time import perf_counter

from solvers.sudoku.grid import Grid
from solvers.sudoku.shapes import Box

WARM_SECONDS = 0.001
MOST_BLANKS = 45  # enough to take a search through all its code, and few enough for any search


def warm_up_puzzle(box: Box) -> Grid:
    """In no set, so that a solver that remembers its answers gains nothing from it."""
    return blanked(box, min((box[0] * box[1]) ** 2 * 3 // 5, MOST_BLANKS), "warm-up")


@cache
def blanked(box: Box, blanks: int, seed: str) -> Grid:
    (height, width), random = box, Random(seed)
    size = height * width
    # Each row is the first one rotated, by a box's width and by one more in each band.
    rows = [[(r * width + r // height + c) % size + 1 for c in range(size)] for r in range(size)]
    cells = list(Grid(rows, box=box).cells)
    for cell in random.sample(range(size * size), blanks):
        cells[cell] = 0
    return Grid(cells, box=box).shuffled(random)


def warm(solve: Callable[[Grid], object], box: Box) -> None:
    """Solve again and again for a moment. What that prints or raises belongs to no run."""
    puzzle, start = warm_up_puzzle(box), perf_counter()
    with suppress(BaseException), redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        for done in count(1):
            solve(puzzle)
            if (perf_counter() - start) / done * (done + 1) > WARM_SECONDS:  # no time for one more
                break
