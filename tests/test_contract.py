"""What every solver must do."""

import copy
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import combinations, islice

import numpy as np
import pytest
from hypothesis import given, settings

from solvers import GaveUp, Grid, Monitor, PuzzleError, Stats, get_solver, parse
from solvers.core.solver import attempt
from tests.helpers import (
    CASES,
    COMPLETE,
    ROOT,
    SEVENTEEN,
    VARIED,
    WORKED,
    WORKED_SOLUTION,
    fault,
    grids,
    posix_only,
    python,
    small_searches,
)

EMPTY = Grid([0] * 81)

STOP_LIKE_ANOTHER = ("best-cell", "propagation", "exact-cover", "csp", "cdcl")


@pytest.fixture(params=COMPLETE)
def solver(request):
    return get_solver(request.param)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_cases(solver, case):
    grid = parse(case["cells"], box=tuple(case["box"]))
    if solver.name == "backtracking" and grid == SEVENTEEN:
        pytest.skip("beyond row-by-row search")
    if not solver.supports(grid):
        with pytest.raises(PuzzleError, match="does not support"):
            solver.solve(grid)
        return
    result = solver.solve(grid)
    assert result.status == case["status"]
    if result.status == "solved":
        assert fault(grid.line(), result.solution.line(), grid) is None
        assert result.solution.line() == case.get("solution", result.solution.line())
    else:
        assert result.solution is None
        assert result.message
    if solver.name in case.get("nodes", {}):
        assert result.stats.nodes == case["nodes"][solver.name]
    # For these two, each further solution is a new search.
    if case["solutions"] == "many" or (solver.name in ("mip", "z3") and case["solutions"] > 100):
        assert len(set(islice(solver.solutions(grid), 30))) == 30
        assert solver.count(grid, max_solutions=7) == 7
    else:
        found = list(solver.solutions(grid))
        assert len(set(found)) == len(found) == case["solutions"]


@pytest.mark.parametrize(
    ("name", "nodes"),
    [
        ("propagation", [3, 151, 8, 40, 43, 38, 16, 44]),
        ("exact-cover", [69, 428, 173, 289, 249, 231, 274, 388]),
    ],
)
def test_a_weaker_search_shows_in_its_nodes(name, nodes):
    assert [get_solver(name).solve(grid).stats.nodes for grid in grids("extreme", 8)] == nodes


def test_propagation_sees_a_digit_with_no_place_left():
    # Every cell has candidates, but none in row 1 may hold a 1.
    grid = parse("......234" + "1........" + "...1....." + "." * 54)
    result = get_solver("propagation").solve(grid, timeout=5)
    assert (result.status, result.stats.nodes) == ("unsolvable", 0)


def test_clash_names_both_cells(solver):
    assert "r1c1 and r1c2" in solver.solve("11" + "." * 79).message


@pytest.mark.parametrize("form", [Grid.line, str, Grid.rows, lambda grid: np.array(grid.rows())])
def test_input_is_left_unchanged(solver, form):
    puzzle = form(WORKED)
    before = copy.deepcopy(puzzle)
    assert solver.solve(puzzle).solution == WORKED_SOLUTION
    assert np.array_equal(puzzle, before)


def test_keeps_no_state(solver):
    hard = parse(CASES[1]["cells"])
    first, _, again = (solver.solve(grid) for grid in (hard, WORKED, hard))
    assert (first.solution, first.stats) == (again.solution, again.stats)
    one, two = solver.solutions(EMPTY), solver.solutions(EMPTY)
    assert all(a == b for a, b in islice(zip(one, two, strict=False), 5))


@pytest.mark.parametrize("size", [4, 6, 12, 16, 25])
def test_every_size(solver, size):
    puzzle = next(grid for grid in grids("sizes") if grid.size == size)
    if not solver.supports(puzzle):
        pytest.skip("unsupported size")
    solution = get_solver("propagation").solve(puzzle).solution
    half = Grid(
        [
            s if i % 2 else p
            for i, (p, s) in enumerate(zip(puzzle.cells, solution.cells, strict=True))
        ]
    )
    assert solver.solve(half, timeout=60).solution == solution


def test_time_limit(solver):
    large = Grid([0] * 625)
    grid = large if solver.supports(large) else EMPTY
    with pytest.raises(TimeoutError):
        solver.count(grid, timeout=0.1)
    result = solver.solve(grid, timeout=1e-6)
    assert (result.status, result.solution) == ("timeout", None)


def test_time_limit_in_mid_search(solver):
    grid = grids("sizes")[-1]
    if not solver.supports(grid):
        pytest.skip("unsupported size")
    assert solver.solve(grid, timeout=0.0002).status == "timeout"


@pytest.mark.parametrize(
    "options", [{"timeout": -1}, {"timeout": float("nan")}, {"max_solutions": -1}]
)
def test_bad_options_fail_at_the_call(solver, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        solver.solutions(WORKED, **options)


def test_dropped_iterator_leaves_no_thread(solver):
    before = threading.active_count()
    next(solver.solutions(EMPTY))
    assert threading.active_count() == before


@pytest.mark.parametrize("name", [n for n in COMPLETE if n not in STOP_LIKE_ANOTHER])
def test_open_iterator_does_not_block_exit(name):
    solver = get_solver(name)
    code = f"import solvers; it = solvers.get_solver({solver.name!r}).solutions('.' * 81); next(it)"
    done = python(code)
    assert (done.returncode, done.stderr) == (0, "")


# One solver for each way of stopping: plain Python, compiled code, and each library's own.
@posix_only
@pytest.mark.parametrize("name", [n for n in COMPLETE if n not in STOP_LIKE_ANOTHER])
def test_ctrl_c(name):
    solver = get_solver(name)
    code = f"""
import signal, solvers
signal.signal(signal.SIGINT, signal.default_int_handler)
solver = solvers.get_solver({solver.name!r})
solver.solve("." * 81)
try:
    print("ready", flush=True)
    solver.count("." * (625 if solver.supports(solvers.Grid([0] * 625)) else 81))
except KeyboardInterrupt:
    print(solver.solve("." * 81).status)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, cwd=ROOT) as child:
        try:
            child.stdout.readline()
            time.sleep(0.3)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30)[0] == b"solved\n"
        finally:
            child.kill()


@settings(max_examples=10)
@given(small_searches())
def test_all_find_the_same_solutions(grid):
    solvers = [solver for solver in map(get_solver, COMPLETE) if solver.supports(grid)]
    found = [sorted(solution.line() for solution in solver.solutions(grid)) for solver in solvers]
    assert all(solutions == found[0] for solutions in found)
    assert len(set(found[0])) == len(found[0])
    assert not any(fault(grid.line(), solution, grid) for solution in found[0])


def test_relabelling(solver):
    assert type(solver)(name="mine").name == "mine"
    assert type(solver)().name == solver.name


def test_reported_counters_are_added_to_the_monitors_own():
    monitor = Monitor()
    monitor.report(conflicts=2)
    assert monitor.stats == Stats(conflicts=2)
    monitor.place(0, 1)
    monitor.report(nodes=10)
    monitor.report(nodes=20)
    stats = monitor.stats
    assert (stats.nodes, stats.backtracks, stats.conflicts) == (21, 0, 2)


@pytest.mark.parametrize("name", VARIED)
def test_every_option_keeps_the_contract(name):
    solver, may_give_up = get_solver(name), "min-conflicts" in name or "guess=no" in name
    numbers = (0, 9, 13) if "minizinc" in name else (0, 4, 5, 7, 8, 9, 10, 13, 14)  # a process each
    for case in (CASES[n] for n in numbers):
        grid = parse(case["cells"], box=tuple(case["box"]))
        result = solver.solve(grid)
        assert result.status == case["status"] or (may_give_up and result.status == "unknown")
        assert not (result.solution and fault(grid.line(), result.solution.line(), grid))
        if result.status != "unknown":
            assert solver.solve(grid).stats == result.stats or "num_workers" in name
            with suppress(*[GaveUp] * may_give_up):
                found = list(solver.solutions(grid))
                assert len(set(found)) == len(found) == case["solutions"]
    with pytest.raises((TimeoutError, *[GaveUp] * may_give_up)):
        solver.count(Grid([0] * 256), timeout=0.05)


@pytest.mark.parametrize("name", ["backtracking", "propagation", "exact-cover", "bitboard", "csp"])
def test_a_dead_end_is_a_leaf_that_is_no_solution(name):
    def stats(cells, wanted):
        return attempt(get_solver(name), parse(cells), Monitor(max_solutions=wanted))[0].stats

    # Four blanks that can be filled in two ways, so that each branch is a solution.
    full = list(WORKED_SOLUTION.cells)
    a, b, c, d = next(
        (a, b, a + 9, b + 9)
        for a, b in combinations(range(72), 2)
        if a // 9 == b // 9 and a // 9 % 3 < 2 and (full[a], full[b]) == (full[b + 9], full[a + 9])
    )
    two = Grid([0 if cell in (a, b, c, d) else digit for cell, digit in enumerate(full)])
    assert (stats(two.line(), None).dead_ends, get_solver(name).count(two)) == (0, 2)
    assert stats(WORKED_SOLUTION.line(), 1).dead_ends == 0
    hard = stats(CASES[1]["cells"], 1)
    assert 0 < hard.dead_ends <= hard.backtracks
