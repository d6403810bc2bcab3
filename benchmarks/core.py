"""The teaching solvers against the textbook, the models against library defaults, the harness."""

import subprocess
import sys
from functools import partial
from statistics import median
from time import perf_counter
from unittest.mock import patch

from constraint import OptimizedBacktrackingSolver

from benchmarks.measure import Targets, bundled, load, parser_for, side_by_side
from solvers import CpSatSolver, GaveUp, Grid, PythonConstraintSolver, compare, get_solver, textbook
from solvers.registry import BUILT_IN


def with_the_default_search(grid: Grid) -> None:
    with patch("constraint.BacktrackingSolver", OptimizedBacktrackingSolver):
        PythonConstraintSolver().solve(grid, timeout=2)


def against_textbook(targets: Targets) -> None:
    grids = bundled("hard", 30)
    programs = {"backtracking": textbook.backTrack, "best-cell": textbook.resolution_sudoku}
    for name, program in programs.items():
        plain = partial(lambda program, grid: program(grid.rows()), program)
        theirs, ours = side_by_side(grids, plain, get_solver(name).solve, rounds=2)
        targets.at_least(f"{name}: times faster than the textbook", sum(theirs) / sum(ours), 8)


def against_defaults(targets: Targets, hardest: list[Grid], top: list[Grid]) -> None:
    default = CpSatSolver()
    default.parameters = {"num_workers": 1}
    theirs, ours = map(median, side_by_side(hardest, default.solve, CpSatSolver().solve))
    detail = f"{ours * 1e3:.1f} ms against {theirs * 1e3:.1f}"
    targets.at_least("cp-sat: times faster than its defaults", theirs / ours, 1.5, detail)
    capped = (with_the_default_search, partial(PythonConstraintSolver().solve, timeout=2))
    theirs, ours = map(median, side_by_side(top, *capped))
    detail = f"{ours * 1e3:.0f} ms against {theirs * 1e3:.0f}"
    targets.at_least("python-constraint: times faster than its default", theirs / ours, 3, detail)


def time_limits(targets: Targets, large: list[Grid]) -> None:
    for solver in map(get_solver, [*BUILT_IN, "csp:shaving"]):
        grids = [grid for grid in large if solver.supports(grid)] or [Grid([0] * 81)]
        solver.solve(grids[0], timeout=0)
        longest = 0.0
        for grid in grids:
            start = perf_counter()
            try:
                solver.count(grid, timeout=0.1)
            except GaveUp:
                continue
            except TimeoutError:
                longest = max(longest, perf_counter() - start)
        most = 0.6 if solver.name == "clingo" else 0.25  # it cannot be stopped while it grounds
        targets.at_most(f"{solver.name}: seconds to stop at a 0.1 s limit", longest, most)


def overheads(targets: Targets) -> None:
    def unexplained(repeat: int) -> float:
        start = perf_counter()
        runs = compare(["easy"] * repeat, solvers=["best-cell", "propagation"]).runs
        return perf_counter() - start - sum(run.seconds for run in runs)

    unexplained(1)
    # The difference leaves out starting the workers.
    per_run = (unexplained(21) - unexplained(1)) / (20 * 200)
    targets.at_most("harness: milliseconds added to a run, with warming", per_run * 1e3, 2)
    code = "import time; t = time.perf_counter(); import solvers; print(time.perf_counter() - t)"
    seconds = median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))
    targets.at_most("seconds to import solvers", seconds, 0.1)


def main() -> None:
    folder, targets = parser_for(__doc__).parse_args().puzzles, Targets()
    against_textbook(targets)
    against_defaults(targets, load(folder, "forum-hardest")[::30], load(folder, "top-95")[::4])
    time_limits(targets, load(folder, "25x25"))
    overheads(targets)
    targets.finish()


if __name__ == "__main__":
    main()
