import subprocess
import sys
import tempfile

import psutil
import pytest

from solvers import Grid, UsageError, compare, get_solver
from tests.helpers import ROOT, assert_all_end, grids, needs, posix_only, wait_until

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
    return [each for each in process.children(recursive=True) if "gecode" in each.name()]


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
