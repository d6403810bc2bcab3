"""How promptly each model solver stops at its limit, and how its time and memory grow."""

import argparse
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter

from benchmarks.measure import Targets
from solvers import GaveUp, Grid, Model, ModelSolver, PuzzleError, get_solver, problems
from solvers.registry import BUILT_IN, class_of, install_hint
from solvers.rules import AllDifferent, Automaton, Count, Linear, Predicate

LIMIT = 0.2
PROMISED = 0.5  # seconds past the limit
UNSTOPPABLE = ("clingo", "cp-sat")  # while they ground or presolve, which the docs except


def ring(n: int) -> Model:
    return Model({i: [i, (i + 1) % n] for i in range(n)}, [AllDifferent(range(n))])


def long_sum(n: int) -> Model:
    return Model(dict.fromkeys(range(n), (0, 1)), [Linear(range(n), n * n // 4, range(1, n + 1))])


def automaton(n: int) -> Model:
    counting = Automaton(range(n), 0, lambda state, value: (state + (value == "a")) % 3, 0)
    return Model(dict.fromkeys(range(n), "ab"), [counting])


def path(n: int) -> Model:
    return Model(dict.fromkeys(range(n), "rgb"), [AllDifferent([i, i + 1]) for i in range(n - 1)])


def jobs(n: int) -> Model:
    """Each starts at least 20 minutes apart from the next."""

    def apart(a: int, b: int) -> bool:
        return abs(a - b) >= 20

    pairs = [Predicate([i, i + 1], apart) for i in range(n - 1)]
    return Model(dict.fromkeys(range(n), range(300)), pairs)


def rota(n: int) -> Model:
    weeks = [Count(range(i, i + 7), who, 1, 2) for i in range(n - 6) for who in "abcde"]
    return Model(dict.fromkeys(range(n), "abcde"), weeks)


# Each is run at this size, and at ten times that.
FAMILIES: dict[Callable[[int], Model], int] = {
    ring: 400,
    long_sum: 1000,
    automaton: 1000,
    path: 300,
    jobs: 100,
    rota: 300,
    problems.queens: 10,
}


def overrun(solver: ModelSolver, problem: Grid | Model, limit: float) -> float:
    start = perf_counter()
    with suppress(TimeoutError, GaveUp, PuzzleError):
        solver.count(problem, timeout=limit)
    return perf_counter() - start - limit


def time_limits(targets: Targets, solver: ModelSolver) -> None:
    solver.prepare()
    cases: dict[str, tuple[Grid | Model, float]] = {}
    for limit in (LIMIT, 5.0):
        cases[f"the empty 25x25 at {limit:g} s"] = Grid([0] * 625), limit
    for family, size in FAMILIES.items():
        for n in (size, 10 * size):
            cases[f"{family.__name__}({n:,})"] = family(n), LIMIT
    late = {name: overrun(solver, *case) for name, case in cases.items()}
    worst = max(late, key=late.__getitem__)
    allowed = 4 * PROMISED if solver.name in UNSTOPPABLE else PROMISED
    targets.at_most(f"{solver.name}: seconds past the limit", late[worst], allowed, worst)


def growth(targets: Targets, solver: ModelSolver, family: Callable[[int], Model]) -> None:
    """Ten times the size. The memory is what Python and NumPy take."""

    def cost(model: Model) -> tuple[float, int]:
        seconds = min(solver.solve(model).seconds for _ in range(3))
        tracemalloc.start()
        solver.solve(model)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return seconds, peak

    small, large = (cost(family(FAMILIES[family] * times)) for times in (1, 10))
    what = f"{solver.name} on {family.__name__}, ten times the size"
    detail = f"time {large[0] / small[0]:.3g}x, to {large[0]:.2g} s"
    # That library keeps a list of all the open domains at each level of its search.
    allowed = 100 if solver.name == "python-constraint" else 15
    targets.at_most(f"{what}: memory", large[1] / small[1], allowed, detail)
    if solver.name == "cdcl":
        targets.at_most(f"{what}: time", large[0] / small[0], 20)


def main() -> None:
    installed = [name for name in BUILT_IN if not install_hint(name)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("solvers", nargs="*", default=installed)
    targets = Targets()
    for name in parser.parse_args().solvers:
        if issubclass(class_of(name), ModelSolver):
            solver = get_solver(name)
            assert isinstance(solver, ModelSolver)
            time_limits(targets, solver)
            with suppress(PuzzleError):  # too many variables for one that recurses
                growth(targets, solver, automaton if name == "fast-csp" else path)
    targets.finish()


if __name__ == "__main__":
    main()
