"""Solvers that take the objective themselves: what they hand over, and when they call it best."""

import os
import signal
from contextlib import closing
from random import Random
from threading import Timer

import pytest

from solvers import CpSatSolver, Model, PuzzleError, get_solver, problems
from solvers.core.monitor import Monitor
from solvers.core.solver import attempt_best
from solvers.cp_sat import driver
from solvers.lab.harness.workers.spec import spec_for
from solvers.minizinc import program
from solvers.rules import AllDifferent, AtMost, Count
from tests.helpers import INSTALLED, needs, posix_only


def each_of(*names):
    return pytest.mark.parametrize("name", [n for n in names if n.partition(":")[0] in INSTALLED])


def knapsack(items, limits):
    """An item's value follows its weights, which makes the best hard to prove."""
    random, names = Random(1), range(items)
    weights = [[random.randint(1, 100) for _ in names] for _ in range(limits)]
    values = {x: sum(w[x] for w in weights) // limits + random.randint(0, 20) for x in names}
    rooms = [AtMost(names, sum(each) // 2, each) for each in weights]
    return Model(dict.fromkeys(names, (0, 1)), rooms, maximize=values)


HARD = knapsack(100, 10)


@each_of("cp-sat", "minizinc", "z3", "z3:int", "clingo", "fast-csp")
def test_a_solution_comes_while_the_search_goes_on(name):
    solver = get_solver(name)
    solver.prepare()
    with closing(solver.optimise(HARD.numbered(), Monitor(timeout=30))) as search:
        assert HARD.fault(next(search)) is None


@each_of("cp-sat", "mip", "clingo")
def test_the_best_so_far_and_the_counters_outlast_the_time_limit(name):
    for limit in (0.2, 5):  # the second is for a busy machine
        result = get_solver(name).solve(HARD, timeout=limit)
        if has_counted := result.solution and (result.stats.nodes or result.stats.conflicts):
            break
    assert (result.status, result.timed_out, bool(has_counted)) == ("feasible", True, True)


@posix_only
def test_mip_hands_over_its_best_at_ctrl_c(monkeypatch):
    monkeypatch.setattr("solvers.mip.PATIENCE", 30)
    monitor, told = Monitor(timeout=60), []
    monitor.built = Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            attempt_best(get_solver("mip"), HARD, monitor, tell=lambda *each: told.append(each))
    finally:
        signal.signal(signal.SIGINT, usual)
    assert len(told) == 1


def test_the_relaxation_alone_is_optimal_only_without_fractions():
    solver, weights = get_solver("mip:guess=no"), {"a": 1, "b": 3, "c": 2}
    assignment = Model(dict.fromkeys("abc", range(3)), [AllDifferent("abc")], maximize=weights)
    result = solver.solve(assignment)
    assert (result.status, result.objective) == ("optimal", 8)
    result = solver.solve(problems.knapsack(10))
    assert (result.status, result.solution) == ("unknown", None)
    assert "fractions" in result.message


def test_mip_leaves_no_gap():
    small = knapsack(17, 2)  # beside the fee, its nearly best is within the usual gap
    values = {**small.maximize, "fee": 95_000}
    model = Model({**small.domains, "fee": [1]}, small.constraints, maximize=values)
    assert get_solver("mip").solve(model).objective == get_solver("cp-sat").solve(model).objective


@pytest.mark.parametrize(
    "setting",
    [{"relative_gap_limit": 0.5}, {"absolute_gap_limit": 500}, {"stop_after_first_solution": True}],
)
def test_cp_sat_stopped_by_its_own_settings_does_not_claim_the_best(setting):
    result = CpSatSolver(**setting).solve(HARD, timeout=60)
    assert (result.status, result.timed_out) == ("feasible", False)


def test_cp_sat_optimises_with_its_relaxation_unless_told_not_to(monkeypatch):
    solvers, used, real = [CpSatSolver(), CpSatSolver(linearization_level=0)], [], driver.configured
    monkeypatch.setattr(driver, "configured", lambda each: used.append(real(each)) or used[-1])
    for solver in solvers:
        solver.solve(problems.knapsack(5))
    assert [each.parameters.linearization_level for each in used] == [1, 0]
    assert not any(each.parameters.enumerate_all_solutions for each in used)


def test_a_comparison_records_the_settings_with_which_cp_sat_optimises():
    recorded = spec_for(CpSatSolver(symmetry_level=1)).settings["parameters_to_optimise"]
    assert (recorded["symmetry_level"], "linearization_level" in recorded) == (1, False)


@pytest.mark.parametrize("more", [[], [AtMost("ab", 3)], [AllDifferent("cd")]])
def test_cp_sat_states_an_all_different_on_booleans_or_on_integers(more):
    constraints = [AllDifferent("abc"), Count("abc", 0, least=1), *more]
    model = Model(dict.fromkeys("abcd", range(4)), constraints, maximize={"a": 2, "b": 1, "c": -1})
    assert get_solver("cp-sat").solve(model).objective == get_solver("csp").solve(model).objective


LARGEST = {"cp-sat": 2**53, "minizinc": 2**31 - 2, "mip": 100_000, "clingo": 2**30 - 1}


@each_of(*LARGEST)
def test_the_limit_on_numbers_covers_the_objective(name):
    def choice(weight):
        objective = {"a": weight - 1, "b": weight}
        return Model(dict.fromkeys("ab", (0, 1)), [AtMost("ab", 1)], maximize=objective)

    weight = LARGEST[name] // 2
    assert get_solver(name).solve(choice(weight)).objective == weight
    with pytest.raises(PuzzleError, match=f"up to {LARGEST[name]:,}; the objective has"):
        get_solver(name).solve(choice(weight + 2))


@needs("minizinc")
@pytest.mark.parametrize(("known", "flag"), [("-i", "--intermediate"), ("-t", "--time-limit")])
def test_another_engine_gets_the_flags_that_it_has_and_no_gap(monkeypatch, known, flag):
    xpress, given = {"id": "org.minizinc.mip.xpress", "version": "9.0", "stdFlags": [known]}, []

    def messages(flags, *_):
        given.extend(flags)
        yield {"type": "solution", "output": {"json": {"solution": [1]}}}

    monkeypatch.setattr(program, "_engines", lambda: {"xpress": xpress})
    monkeypatch.setattr(program, "messages", messages)
    model = Model({"a": [1, 2]}, maximize="a")
    result = get_solver("minizinc:engine=xpress").solve(model, timeout=60)
    assert {"--intermediate", "--time-limit"}.intersection(given) == {flag}
    assert given[-2:] == ["--relGap", "0"]
    assert result.status == "feasible"  # since it did not say that it was optimal


def test_fast_csp_stays_in_its_tree_and_yields_only_better_solutions():
    solver, model = get_solver("fast-csp"), problems.golomb(7).numbered()
    solver.prepare()
    lengths = list(map(model.objective.value, solver.optimise(model, Monitor())))
    assert lengths == sorted(set(lengths), reverse=True)
    assert lengths[-1] == 25


@each_of("cp-sat:boolean", "mip", "z3", "clingo")
def test_an_objective_whose_variable_has_no_value_left(name):
    model = Model({"a": [1], "b": [2], "c": [1, 2]}, [AllDifferent("abc")], minimize="c")
    assert get_solver(name).solve(model).status == "unsolvable"
