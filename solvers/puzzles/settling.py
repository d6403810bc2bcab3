"""Find out whether a grid has solutions, with no library unless it is there and is needed."""

from contextlib import suppress

from solvers import registry
from solvers.errors import PuzzleError, UsageError
from solvers.grid import Grid, find_clash, geometry_of
from solvers.puzzles.digging import search

ROUNDS_ALONE = 2


def some_solutions(grid: Grid, wanted: int) -> list[Grid]:
    """At least one, or else an error that says why there is none."""
    if clash := find_clash(grid):
        raise PuzzleError(f"the digits clash: {clash}")
    if not (found := _by_turns(grid, wanted)):
        raise PuzzleError("the grid has no solution, though no two digits clash")
    return found


def _by_turns(grid: Grid, wanted: int) -> list[Grid]:
    """Each kind of search has grids on which it stalls, so they take ever longer turns."""
    names = ["csp:wdeg:singles" if geometry_of(grid).others else "propagation", "csp"]
    turn = 0
    while True:
        if turn == ROUNDS_ALONE:
            with suppress(UsageError):  # it is not installed
                return list(registry.get_solver("cp-sat").solutions(grid, max_solutions=wanted))
        for solver in map(registry.get_solver, names):
            found, finished = search(solver, grid, wanted=wanted, nodes=2 * len(grid.cells) << turn)
            if finished:
                return found
        turn += 1
