"""Work that must stay in proportion, and must look at the clock. benchmarks/limits.py times it."""

import ctypes
import signal
import sys

import pytest

from solvers import Grid, Model, PuzzleError, export, get_solver, rules
from solvers.core.monitor import Monitor
from solvers.csp.matching import hall_sets, strongly_connected_components
from solvers.fast_csp.engine import Engine
from solvers.model.plain import StoredModel
from solvers.rules import AllDifferent, Automaton, Count, Linear, Predicate
from tests.helpers import INSTALLED, WORKED, posix_only


def steps_of(work):
    """Lines of ours that run: unlike seconds, the same on every machine."""
    count = 0

    def trace(frame, event, argument):
        nonlocal count
        count += frame.f_globals.get("__name__", "").startswith("solvers")
        return trace

    usual = sys.gettrace()
    sys.settrace(trace)
    try:
        work()
    finally:
        sys.settrace(usual)
    return count


def ring(n):
    return {i: {i, (i + 1) % n} for i in range(n)}


def path(n):
    return Model(dict.fromkeys(range(n), "rgb"), [AllDifferent([i, i + 1]) for i in range(n - 1)])


def long_sum(n):
    return Model(dict.fromkeys(range(n), (0, 1)), [Linear(range(n), n, range(1, n + 1))]).numbered()


@pytest.mark.parametrize(
    "work",
    [
        lambda n: hall_sets(ring(n)),
        lambda n: get_solver("cdcl").solve(path(n)),
        lambda n: get_solver("cdcl:mrv").solve(path(n)),
        lambda n: Engine(long_sum(n), lambda: None),
    ],
    ids=["matching", "cdcl", "cdcl:mrv", "fast-csp"],
)
def test_work_grows_in_proportion(work):
    work(5)
    assert steps_of(lambda: work(200)) < 6 * steps_of(lambda: work(50))


def of_every_kind(least):
    constraints = [
        AllDifferent("abc"),
        Linear("abc", 3 * least + 4),
        Predicate("ad", lambda a, d: (a * d) % 3),
        Predicate("bd", lambda b, d: abs(b - d) > 1),
        Count("abcd", least, most=1),
        Automaton("cd", 0, lambda state, value: (state + value) % 2, 1),
    ]
    return Model(dict.fromkeys("abcd", range(least, least + 5)), constraints)


@pytest.mark.parametrize("name", ["csp", "python-constraint", "cdcl", "fast-csp", "min-conflicts"])
def test_no_run_gains_from_an_earlier_one(name):
    def work(problem):
        return steps_of(lambda: next(iter(solver.search(problem, Monitor()))))

    solver, least = get_solver(name), 100 * sum(name.encode())  # values that no other test has
    solver.solve(of_every_kind(0))
    for problem in (of_every_kind(least), StoredModel(of_every_kind(least + 9).to_json())):
        assert work(problem) == work(problem)


def test_no_run_gains_from_what_an_earlier_one_left_in_a_rule():
    def ruled():
        square = ["r1c1", "r1c2", "r2c1", "r2c2"]
        return Grid([0] * 16, rules=[rules.Thermo(square[:2]), rules.Quadruple(square, [1, 2])])

    solver, grid = get_solver("csp"), ruled()
    solver.solve(ruled())
    _ = grid.units  # the rules are compiled before any clock starts
    assert steps_of(lambda: solver.solve(grid)) == steps_of(lambda: solver.solve(grid))


def test_an_automaton_takes_memory_in_proportion():
    def size(n):
        counting = Automaton(range(n), 0, lambda state, value: (state + (value == "a")) % 3, 0)
        return Engine(
            Model(dict.fromkeys(range(n), "ab"), [counting]).numbered(), lambda: None
        ).size

    assert size(3000) < 12 * size(300)


def test_components_come_after_those_that_they_lead_to():
    graph = {1: [2], 2: [3], 3: [2, 4], 4: [], 5: [1, 5]}
    assert list(strongly_connected_components(graph)) == [{4}, {2, 3}, {1}, {5}]


def test_a_long_chain_needs_no_recursion():
    domains = {i: {i, i + 1} for i in range(3000)} | {3000: {0}}
    assert hall_sets(domains) == [({3000}, {0})]


def test_mip_gives_the_library_its_time_limit(monkeypatch):
    limits = []
    monkeypatch.setattr("solvers.mip.Library.SetTimeLimit", lambda _, ms: limits.append(ms))
    get_solver("mip").solve(WORKED, timeout=50)
    assert 0 < limits[0] <= 50_001


def test_exact_cover_tells_building_from_searching():
    result = get_solver("exact-cover").solve(WORKED)
    assert 0 < result.build_seconds < result.seconds


@posix_only
@pytest.mark.skipif("z3" not in INSTALLED, reason="no Z3")
def test_ctrl_c_inside_a_call_to_z3(monkeypatch):
    import z3

    def from_param(context):
        signal.raise_signal(signal.SIGINT)
        return context

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    real = z3.Bool

    def interrupted(*arguments):
        class Argument:
            _as_parameter_ = property(lambda _: from_param(0))

        ctypes.CDLL(None).abs(Argument())  # as ctypes converts each of Z3's arguments
        return real(*arguments)

    monkeypatch.setattr(z3, "Bool", interrupted)
    try:
        with pytest.raises(KeyboardInterrupt):
            get_solver("z3").solve(WORKED)
    finally:
        signal.signal(signal.SIGINT, usual)


def test_exports_keep_to_their_formats():
    with pytest.raises(PuzzleError, match="takes numbers up to"):
        export(Model({"a": [1, 2**31]}), "minizinc")
    names = [letter * 40 for letter in "abcdefghijkl"]
    model = Model(dict.fromkeys(names, range(10**30, 10**30 + 12)), [AllDifferent(names)])
    assert max(map(len, export(model, "lp").splitlines())) <= 560
