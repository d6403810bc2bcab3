import subprocess
import sys
import tempfile
from contextlib import suppress

import psutil
import pytest

from solvers import GaveUp, Grid, Model, PuzzleError, UsageError, compare, get_solver
from solvers.minizinc import program
from solvers.rules import Cage, Linear
from tests.helpers import (
    COMMAND,
    ROOT,
    UNSOLVABLE,
    assert_all_end,
    grids,
    is_running,
    needs,
    posix_only,
    wait_until,
)

pytestmark = needs("minizinc")


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("alldiff", "mrv:alldiff"), ("arc", "mrv:arc"), ("first:alldiff", "first:alldiff")],
)
def test_gecode_fails_exactly_where_our_search_does(theirs, ours):
    failures, dead_ends = (
        [get_solver(name).solve(grid).stats.dead_ends for grid in grids("extreme", 8)]
        for name in (f"minizinc:{theirs}", f"csp:{ours}")
    )
    assert failures == dead_ends
    assert sum(failures) > 8


def test_an_unknown_engine_is_told_the_known_ones():
    with pytest.raises(UsageError, match=r"no engine 'gecod'.*gecode"):
        get_solver("minizinc:engine=gecod")


def engines(process):
    found = []
    for each in process.children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # a short-lived one may end while we look
            if "gecode" in each.name():
                found.append(each)
    return found


def test_a_time_limit_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(TimeoutError):
        get_solver("minizinc").count(Grid([0] * 81), timeout=0.5)
    assert_all_end(engines(psutil.Process()))
    assert list(tmp_path.iterdir()) == []


@posix_only
def test_nothing_is_left_when_the_harness_kills_its_worker(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    # The cage's total is one too small, which pairs of "differ" take for ever to find out.
    code = """
from solvers import *
from solvers.rules import Cage
puzzle = Grid([0] * 625, rules=[Cage([f"r25c{n}" for n in range(1, 23)], 252)])
compare(puzzle, solvers=["minizinc:first:arc"], timeout=100)
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT) as child:
        wait_until(lambda: engines(psutil.Process(child.pid)))
        everything = psutil.Process(child.pid).children(recursive=True)
        child.kill()
    assert_all_end(everything)
    wait_until(lambda: not list(tmp_path.iterdir()), seconds=10)


def test_its_version_is_stored(tmp_path):
    compare("easy", solvers=["minizinc"], limit=1, out=tmp_path)
    assert "Gecode" in (tmp_path / "manifest.json").read_text()


def test_an_engine_that_works_in_floating_point_refuses_large_numbers(monkeypatch):
    highs = {"id": "org.minizinc.mip.highs", "version": "1.7", "tags": ["mip"], "stdFlags": ["-s"]}
    monkeypatch.setattr("solvers.minizinc.program._engines", lambda: {"highs": highs})
    weights = [10**8, 10**8 + 1, 10**8 + 3]
    model = Model(dict.fromkeys("abc", range(4)), [Linear("abc", 3 * 10**8 + 8, weights)])
    with pytest.raises(PuzzleError, match="takes numbers up to 100,000"):
        get_solver("minizinc:engine=highs").solve(model)


@posix_only
@pytest.mark.parametrize("ending", ["terminate", "kill"])
def test_nothing_is_left_when_the_command_is_killed(tmp_path, monkeypatch, ending):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    puzzle = Grid([0] * 625, rules=[Cage([f"r25c{n}" for n in range(1, 23)], 252)])
    command = [*COMMAND, "solve", puzzle.json_line(), "--solver", "minizinc:first:arc"]
    with subprocess.Popen(command, cwd=ROOT) as child:
        wait_until(lambda: engines(psutil.Process(child.pid)))
        everything = psutil.Process(child.pid).children(recursive=True)
        getattr(child, ending)()
    try:
        assert_all_end(everything)
    finally:
        for each in filter(is_running, everything):
            each.kill()
    wait_until(lambda: not list(tmp_path.iterdir()), seconds=10)


def test_an_engine_is_given_only_the_flags_that_it_has(monkeypatch, cli):
    gecode, given, real = program._engines()["gecode"], [], program.messages
    monkeypatch.setattr(
        program, "messages", lambda flags, *rest: given.extend(flags) or real(flags, *rest)
    )
    monkeypatch.setitem(gecode, "stdFlags", ["-a", "-s"])
    assert get_solver("minizinc").count("." * 81, max_solutions=3) == 3
    assert "-n" not in given
    monkeypatch.setitem(gecode, "stdFlags", ["-s"])
    with pytest.raises(GaveUp, match="cannot list"):
        get_solver("minizinc").count("." * 16)
    assert "cannot list" in cli("solve", "." * 16, "--solver", "minizinc", "--count").err
    assert get_solver("minizinc").count(UNSOLVABLE) == 0
