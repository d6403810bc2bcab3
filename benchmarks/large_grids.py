"""`fast-cdcl` beside `sat` on hard 25x25 grids, and its memory on a long search."""

from contextlib import suppress
from functools import partial
from random import Random
from statistics import geometric_mean

from benchmarks.measure import Targets, load, memory_growth, parser_for, side_by_side
from solvers import Grid, Solver, get_solver

LIMIT = 3.0  # seconds. A run that is cut counts at that.
SHUFFLES = 5
SEARCHING = """
import solvers
solver = solvers.get_solver("fast-cdcl")
try:
    solver.solve(solvers.problems.pigeons(14), timeout={})
except TimeoutError:
    pass
"""
COUNTING = "import solvers; solvers.get_solver('fast-cdcl').count('.' * 81, max_solutions={})"


def first_solution(solver: Solver, grid: Grid) -> None:
    with suppress(TimeoutError):
        solver.solve(grid, timeout=LIMIT)


def main() -> None:
    given, targets = load(parser_for(__doc__).parse_args().puzzles, "25x25"), Targets()
    random = Random(0)
    shuffled = [grid.shuffled(random) for grid in given * SHUFFLES]
    solvers = [get_solver(name) for name in ("fast-cdcl", "sat")]
    for solver in solvers:
        solver.prepare()
    for name, grids in (("as given", given), ("shuffled", shuffled)):
        ours, theirs = side_by_side(grids, *(partial(first_solution, each) for each in solvers))
        ratios = (min(a, LIMIT) / min(b, LIMIT) for a, b in zip(ours, theirs, strict=True))
        targets.at_most(f"{name}, over sat", geometric_mean(ratios), 0.7)
        solved, by_sat = (sum(each < LIMIT for each in times) for times in (ours, theirs))
        targets.at_least(f"{name}, solved of {len(grids)}", solved, by_sat + 1, f"sat: {by_sat}")
    targets.at_most("memory at ten times the time", memory_growth(SEARCHING, 1), 1.05)
    targets.at_most("memory at ten times the solutions", memory_growth(COUNTING, 20_000), 1.05)
    targets.finish()


if __name__ == "__main__":
    main()
