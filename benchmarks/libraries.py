"""Each library through our translation, against the same constraints written for it by hand."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations
from math import inf
from operator import methodcaller
from time import perf_counter
from typing import Any, NamedTuple

from ortools.sat.python import cp_model

from benchmarks import by_hand
from benchmarks.by_hand import DAY, DAYS, LENGTHS, NURSES, SHIFTS
from benchmarks.measure import Targets, bundled
from solvers import CpSatSolver, Grid, Model, get_solver, model_of, problems
from solvers.cp_sat.driver import configured
from solvers.model.problem import Problem
from solvers.rules import Count, Predicate

LIMIT = 3.0
FEWEST_ROUNDS, SECONDS = 3, 0.5  # a run of a millisecond needs many rounds to escape the noise
OTHERS = ["minizinc", "z3", "mip", "clingo", "sat"]


class Case(NamedTuple):
    problem: Problem[Any]
    write: Callable[[Any], None]  # states it by hand


def meetings() -> Model:
    apart = [
        Predicate((i, j), by_hand.one_after_the_other(first, second))
        for (i, first), (j, second) in combinations(enumerate(LENGTHS), 2)
    ]
    return Model({i: range(DAY - length + 1) for i, length in enumerate(LENGTHS)}, apart)


def nurses() -> Model:
    counts = []
    for nurse in NURSES:
        counts += [Count(SHIFTS, nurse, 4, 5), *(Count(day, nurse, most=1) for day in DAYS)]
    return Model(dict.fromkeys(SHIFTS, NURSES), counts)


def listed(problem: Grid | Model) -> Case:
    model = model_of(problem) if isinstance(problem, Grid) else problem
    domains = dict(zip(model.domains, model.numbered().domains, strict=True))
    return Case(problem, methodcaller("listed", domains, model))


def families() -> Iterator[tuple[str, list[Case]]]:
    yield "meetings", [Case(meetings(), methodcaller("meetings"))]
    yield "nurses", [Case(nurses(), methodcaller("nurses"))]
    for n in (25, 40):
        yield f"queens:{n}", [Case(problems.queens(n), methodcaller("queens", n))]
    yield "zebra", [Case(problems.zebra(), methodcaller("zebra"))]
    for model in (problems.australia(), problems.usa(), problems.money(), problems.magic(4)):
        yield model.name, [listed(model)]
    yield "pigeons:8", [listed(problems.pigeons(8))]
    yield "latin:12", [listed(problems.latin(12, seed=seed)) for seed in range(5)]
    yield "random", [listed(problems.random(seed=seed)) for seed in range(5)]
    yield "Sudoku", list(map(listed, bundled("hard", 10)))


def cp_sat_by_hand(case: Case) -> float:
    """With the settings that `cp-sat` has, so that only the models differ."""
    settings, start = CpSatSolver().parameters, perf_counter()
    case.write(written := by_hand.ForCpSat())
    status = configured(settings).solve(written.model)
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return perf_counter() - start


def python_constraint_by_hand(case: Case) -> float:
    start = perf_counter()
    case.write(written := by_hand.ForPythonConstraint())
    written.problem.getSolution()
    return perf_counter() - start


def ours(name: str, case: Case) -> float:
    """Every run is a first run: each gets the model afresh."""
    result = get_solver(name).solve(case.problem, timeout=LIMIT)
    return result.seconds if result.status in ("solved", "unsolvable") else inf


def mean_of_best(cases: list[Case], *runs: Callable[[Case], float]) -> list[float]:
    """The runs take turns. One that is cut is not tried again."""
    best = [[inf] * len(cases) for _ in runs]
    turn, end = 0, perf_counter() + SECONDS
    while turn < FEWEST_ROUNDS or perf_counter() < end:
        for place, case in enumerate(cases):
            for times, run in zip(best, runs, strict=True):
                if turn == 0 or times[place] < inf:
                    times[place] = min(times[place], run(case))
        turn += 1
    return [sum(times) / len(cases) for times in best]


def milliseconds(seconds: float) -> str:
    return "cut" if seconds == inf else f"{float(f'{seconds * 1e3:.2g}'):,g}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("others", nargs="*", default=OTHERS, help="the solvers to show beside them")
    targets, others, lines = Targets(), parser.parse_args().others, []
    hands = {"cp-sat": cp_sat_by_hand, "python-constraint": python_constraint_by_hand}
    for family, cases in families():
        times = []
        for name, hand in hands.items():
            times += mean_of_best(cases, partial(ours, name), hand)
            targets.at_most(f"{family}: {name} over its model by hand", times[-2] / times[-1], 2)
        for name in others:
            times += mean_of_best(cases, partial(ours, name))
            if family == "queens:25" and name in ("mip", "clingo"):
                targets.at_most(f"{family}: seconds for {name}", times[-1], LIMIT)
        lines.append([family, *map(milliseconds, times)])
    heads = ["problem", *(head for name in hands for head in (f"`{name}`", "by hand"))]
    heads += [f"`{name}`" for name in others]
    for line in (heads, ["---", *["--:"] * len(heads[1:])], *lines):
        print("|", " | ".join(line), "|")
    other_models = {
        "meetings as one no-overlap": methodcaller("meetings_as_one_no_overlap"),
        "queens:40 as three AllDifferents": methodcaller("queens_as_three_all_differents", 40),
    }
    for what, write in other_models.items():
        (seconds,) = mean_of_best([Case(Model({}), write)], cp_sat_by_hand)
        print(f"CP-SAT by hand, {what}: {milliseconds(seconds)} ms")
    targets.finish()


if __name__ == "__main__":
    main()
