"""The behaviour of other people's libraries that our models rely on."""

import sys
import tomllib

import chardet
import pytest
from packaging.requirements import Requirement

from solvers import CpSatSolver, Grid, PythonConstraintSolver, SatSolver, registry, sat
from tests.helpers import CASES, ROOT, WORKED, WORKED_SOLUTION, posix_only, python


def test_cp_sat_enumerates_with_one_worker_whatever_is_asked():
    solver = CpSatSolver(parameters={"num_workers": 2})
    assert len(set(solver.solutions(Grid([0] * 16)))) == 288
    assert solver.solve(WORKED).solution == WORKED_SOLUTION


def test_cp_sat_reports_conflicts_but_no_nodes():
    stats = CpSatSolver().solve(CASES[1]["cells"]).stats
    assert stats.conflicts > 0
    assert stats.nodes is stats.backtracks is None


def test_cp_sat_stopped_by_its_own_limit_does_not_claim_unsolvable():
    solver = CpSatSolver(parameters={"max_number_of_conflicts": 1})
    assert solver.solve(CASES[1]["cells"]).status == "unknown"
    for setting, status in (
        ("max_time_in_seconds", "timeout"),
        ("max_deterministic_time", "unknown"),
    ):
        assert CpSatSolver(**{setting: 1e-9}).solve(CASES[1]["cells"], timeout=60).status == status


def test_cp_sat_refuses_unknown_settings():
    with pytest.raises(ValueError, match="no_such_thing"):
        CpSatSolver(parameters={"no_such_thing": 1})


def test_python_constraint_uses_the_search_that_reorders_variables():
    assert PythonConstraintSolver().solve(WORKED).stats.nodes == 129


def test_python_constraint_nodes_are_assignments_to_blanks():
    stats = PythonConstraintSolver().solve(WORKED).stats
    assert stats.nodes - stats.backtracks == WORKED.cells.count(0)
    assert PythonConstraintSolver().solve(WORKED_SOLUTION).stats.nodes == 0


def test_sat_counts_are_not_multiplied_by_unused_variables():
    assert SatSolver().count(WORKED) == SatSolver().count(WORKED_SOLUTION) == 1


def test_sat_does_not_take_a_spent_budget_for_unsolvable(monkeypatch):
    monkeypatch.setattr(sat, "CONFLICTS_BETWEEN_CHECKS", 1)
    assert SatSolver().solve(CASES[1]["cells"]).solution.line() == CASES[1]["solution"]


def test_without_pysat(cli, monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda name: name != "pysat")
    monkeypatch.setitem(sys.modules, "pysat.solvers", None)
    assert 'not installed: run pip install ".[sat]"' in cli("list").out
    default = registry.default_names()
    assert default == [name for name in list(registry.BUILT_IN)[:8] if name != "sat"]
    done = cli("compare", "--solvers", "sat")
    assert (done.status, "[sat]" in done.err) == (2, True)
    with pytest.raises(ValueError, match="not installed"):
        SatSolver().solve(WORKED)


@posix_only
def test_ctrl_c_in_cadical_goes_to_pythons_handler_every_time():
    code = """
import os, signal, subprocess, sys, solvers
from tests.helpers import grids
signal.signal(signal.SIGINT, lambda *_: sys.exit())
for _ in range(2):
    try:
        subprocess.Popen(["sh", "-c", f"sleep 0.7; kill -INT {os.getpid()}"])
        solvers.get_solver("sat:minimal:cadical195").count(grids("sizes")[-1], timeout=20)
    except SystemExit:
        print("stopped")
"""
    assert python(code).stdout.split() == ["stopped"] * 2


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(("# level: très dur\n1·3·", each) for each in ("utf-8", "utf-16", "cp1252")),
        (f"┌───┐\n{WORKED.line()}\n", "utf-16-le"),
    ],
)
def test_chardet_chooses_among_the_encodings_that_it_is_given(text, encoding):
    data = text.encode(encoding)
    found = chardet.detect(data, include_encodings=["utf-8", "utf-16", "utf-16-le", "cp1252"])
    assert data.decode(found["encoding"]) == text


def test_no_chardet_that_fails_at_that_can_be_installed():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (needed,) = (
        each for each in map(Requirement, project["dependencies"]) if each.name == "chardet"
    )
    assert list(needed.specifier.filter(["7.1.0", "7.7.0", "7.8.0"])) == ["7.8.0"]
