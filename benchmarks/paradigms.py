"""Every solver's building against its searching, and what our adapters add to the libraries."""

import signal
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import mean, median
from time import perf_counter
from types import FrameType

import solvers
from benchmarks.measure import Targets, bundled, side_by_side
from solvers import Grid, PuzzleError, Solver, generate, get_solver
from solvers.registry import BUILT_IN
from solvers.sudoku.grid import family_of

LIMIT = 1.0
ADAPTERS = ["minizinc", "mip", "z3", "z3:int", "clingo"]
OURS = str(Path(solvers.__file__).parent)


def own_seconds(work: Callable[[], object]) -> float:
    """The time in which the innermost Python function is ours, sampled every 0.2 ms."""
    if sys.platform == "win32":
        sys.exit("this needs a timer signal, which Windows lacks")
    own, last = 0.0, perf_counter()

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal own, last
        file = frame.f_code.co_filename if frame else ""
        own += (perf_counter() - last) * (file.startswith(OURS) and "_threads" not in file)
        last = perf_counter()

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)
    try:
        work()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
    return own


def cell(solver: Solver, grids: list[Grid]) -> str:
    try:
        results = [solver.solve(grid, timeout=LIMIT) for grid in grids]
    except PuzzleError:  # it does not take this size or this rule
        return ""
    if 2 * sum(result.status == "solved" for result in results) <= len(grids):
        return "cut"
    search = median(result.seconds - (result.build_seconds or 0) for result in results)
    builds = [result.build_seconds for result in results if result.build_seconds is not None]
    parts = [median(builds), search] if builds else [search]
    return " + ".join(f"{part * 1e3:.3g}" for part in parts)


def main() -> None:
    targets = Targets()
    hard = bundled("hard", 20)
    ruled = bundled("rules")
    killers = [grid for grid in ruled if family_of(grid) == "killer"]
    sets = {"classic": hard, "killer": killers, "16x16": list(generate(9, 16, "hard", seed=1))}
    print("| solver |", " | ".join(sets), "|\n| --- |", "--: |" * len(sets))
    for solver in map(get_solver, [*BUILT_IN, "z3:int"]):
        solver.prepare()
        print(f"| `{solver.name}` |", " | ".join(cell(solver, s) for s in sets.values()), "|")
    for solver in map(get_solver, ADAPTERS):
        yardstick = mean(side_by_side(hard, get_solver("cp-sat").solve)[0])
        own = mean(own_seconds(partial(solver.solve, grid)) for grid in hard)
        targets.at_most(f"{solver.name}: our own Python, in runs of cp-sat", own / yardstick, 4)
    targets.finish()


if __name__ == "__main__":
    main()
