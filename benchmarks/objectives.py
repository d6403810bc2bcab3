"""Proving the best solution: `fast-csp` against Gecode, and `cp-sat` against a model by hand."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations, pairwise
from random import Random
from time import perf_counter
from typing import Any, NamedTuple

from ortools.sat.python.cp_model import OPTIMAL, CpModel, CpSolver, LinearExpr

from benchmarks.measure import Targets
from solvers import Model, get_solver, problems
from solvers.model.constraints import Constraint
from solvers.rules import AllDifferent, AtMost, Count, Predicate

ROUNDS, SECONDS = 3, 1.0  # a run of a millisecond needs many rounds to escape the noise
TUNED_GECODE = "minizinc:first:bounds"  # the marks in order, as rulers are usually searched

NURSES, DAYS = ["Ada", "Ben", "Cho", "Dev"], ["Mon", "Tue", "Wed", "Thu", "Fri"]
SHIFTS = [f"{day} {time}" for day in DAYS for time in ("early", "late", "night")]
# No nurse works two shifts of a day, or an early shift after a night.
APART = [SHIFTS[first : first + 3] for first in range(0, len(SHIFTS), 3)]
APART += [[f"{day} night", f"{after} early"] for day, after in pairwise(DAYS)]
REQUESTS = [  # who would like to be off, when, and how much
    *[("Ada", "Mon", 3), ("Ben", "Mon", 2), ("Cho", "night", 1), ("Dev", "early", 2)],
    *[("Ada", "night", 1), ("Ben", "night", 2), ("Dev", "Fri", 1), ("Cho", "Fri", 3)],
]

Timed = tuple[float, int | None]  # the seconds, and the best value


class Case(NamedTuple):
    model: Model
    write: Callable[[CpModel], None]  # states it by hand


def ruler(marks: int, longest: int = 63) -> Case:
    def write(target: CpModel) -> None:
        distance = {}
        for i, j in combinations(range(marks), 2):
            distance[i, j] = target.new_int_var((j - i) * (j - i + 1) // 2, longest, "")
        target.add_all_different(distance.values())
        for i, j in combinations(range(1, marks), 2):
            target.add(distance[0, j] - distance[0, i] == distance[i, j])
        target.add(distance[0, 1] < distance[marks - 2, marks - 1])
        target.minimize(distance[0, marks - 1])

    return Case(problems.golomb(marks, longest), write)


def knapsack(items: int, limits: int, seed: int) -> Case:
    random = Random(seed)
    values, *weights = ([random.randint(1, 100) for _ in range(items)] for _ in range(limits + 1))

    def write(target: CpModel) -> None:
        packed = [target.new_bool_var("") for _ in range(items)]
        for each in weights:
            target.add(LinearExpr.weighted_sum(packed, each) <= sum(each) // 2)
        target.maximize(LinearExpr.weighted_sum(packed, values))

    rooms = [AtMost(range(items), sum(each) // 2, each) for each in weights]
    domains = dict.fromkeys(range(items), (0, 1))
    return Case(Model(domains, rooms, maximize=dict(enumerate(values))), write)


def roster() -> Case:
    costs: dict[tuple[str, str], int] = {}
    for nurse, when, weight in REQUESTS:
        for shift in (each for each in SHIFTS if when in each):
            costs[nurse, shift] = costs.get((nurse, shift), 0) + weight

    def write(target: CpModel) -> None:
        """On a Boolean for each nurse and shift."""
        works = {(nurse, shift): target.new_bool_var("") for nurse in NURSES for shift in SHIFTS}
        for shift in SHIFTS:
            target.add_exactly_one(works[nurse, shift] for nurse in NURSES)
        for nurse in NURSES:
            target.add_linear_constraint(LinearExpr.sum([works[nurse, s] for s in SHIFTS]), 3, 4)
            for shifts in APART:
                target.add_at_most_one(works[nurse, shift] for shift in shifts)
        target.minimize(sum(weight * works[refused] for refused, weight in costs.items()))

    def tells_if(nurse: str) -> Callable[[str, int], bool]:
        return lambda who, flag: flag == (who == nurse)

    rules: list[Constraint] = [AllDifferent(shifts) for shifts in APART]
    rules += [Count(SHIFTS, nurse, least=3, most=4) for nurse in NURSES]
    rules += [Predicate([shift, (nurse, shift)], tells_if(nurse)) for nurse, shift in costs]
    domains: dict[Any, Any] = dict.fromkeys(SHIFTS, NURSES)
    domains.update(dict.fromkeys(costs, (0, 1)))
    return Case(Model(domains, rules, minimize=costs), write)


def families() -> Iterator[tuple[str, list[Case]]]:
    for marks in (7, 8, 9):
        yield f"golomb:{marks}", [ruler(marks)]
    for items, limits in ((15, 1), (200, 1), (40, 5), (60, 3)):
        name = f"knapsack of {items}, limits: {limits}"
        yield name, [knapsack(items, limits, seed) for seed in range(5)]
    yield "roster", [roster()]


def ours(name: str, model: Model) -> Timed:
    result = get_solver(name).solve(model)
    assert result.status == "optimal"
    # Starting MiniZinc and compiling the model are no part of Gecode's search.
    left_out = result.build_seconds if name.startswith("minizinc") else None
    return result.seconds - (left_out or 0), result.objective


def by_hand(case: Case) -> Timed:
    start, target, solver = perf_counter(), CpModel(), CpSolver()
    case.write(target)
    solver.parameters.num_workers = 1
    assert solver.solve(target) == OPTIMAL
    return perf_counter() - start, round(solver.objective_value)


def best_times(*runs: Callable[[], Timed]) -> list[float]:
    """The runs take turns, and must agree on the best value."""
    rounds: list[list[Timed]] = []
    end = perf_counter() + SECONDS
    while len(rounds) < ROUNDS or perf_counter() < end:
        rounds.append([run() for run in runs])
    assert len({value for each in rounds for _, value in each}) == 1
    return [min(seconds for seconds, _ in times) for times in zip(*rounds, strict=True)]


def main() -> None:
    targets = Targets()
    for marks in (9, 10):
        names, model = ("fast-csp", "minizinc", TUNED_GECODE), problems.golomb(marks)
        fast, gecode, tuned = best_times(*(partial(ours, name, model) for name in names))
        detail = f"{fast:.2g} s and {gecode:.2g} s; {TUNED_GECODE} takes {tuned:.2g} s"
        targets.at_most(f"golomb:{marks}: fast-csp over Gecode", fast / gecode, 0.5, detail)
    for family, cases in families():
        times = [best_times(partial(ours, "cp-sat", c.model), partial(by_hand, c)) for c in cases]
        translated, written = (sum(each) / len(cases) for each in zip(*times, strict=True))
        detail = f"{translated:.2g} s and {written:.2g} s"
        targets.at_most(f"{family}: cp-sat over by hand", translated / written, 2, detail)
    targets.finish()


if __name__ == "__main__":
    main()
