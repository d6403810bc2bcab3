"""The field's solvers side by side, and building against searching."""

import csv
import json

import pytest

from solvers import get_solver
from solvers.registry import BUILT_IN
from tests.helpers import MODEL_SOLVERS, WORKED, grids


@pytest.mark.parametrize("name", MODEL_SOLVERS)
def test_building_is_a_part_of_the_time(name):
    result = get_solver(name).solve(grids("extreme", 1)[0])
    assert 0 < result.build_seconds < result.seconds
    assert get_solver("best-cell").solve(WORKED).build_seconds is None


def test_all_runs_what_is_installed_and_names_the_rest(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    done = cli("compare", WORKED.line(), "--solvers", "all", "--json", "--out", tmp_path)
    runs = {run["solver"]: run for run in json.loads(done.out)["runs"]}
    assert set(runs) == set(BUILT_IN) - {"minizinc"}
    assert "minizinc is not installed" in done.err
    assert "apt install minizinc" in cli("solve", "easy", "--solver", "minizinc").err
    assert 0 < runs["sat"]["build_seconds"] < runs["sat"]["seconds"]
    for file, key in (("runs.csv", "solver"), ("ranking.csv", "name")):
        with open(tmp_path / file, encoding="utf-8-sig") as lines:
            built = {row[key]: row["build_seconds"] for row in csv.DictReader(lines)}
        assert (float(built["sat"]) > 0, built["best-cell"]) == (True, "")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "building the model against searching" in page


def test_the_relaxation_decides_all_that_all_different_does_and_more():
    def decided(name):
        return {g for g in grids("hard", 40) if get_solver(name).solve(g).status == "solved"}

    relaxed = decided("mip:guess=no")
    assert decided("csp:alldiff:guess=no") <= relaxed < set(grids("hard", 40))
    assert relaxed
    # Every corner of this relaxation is a solution, so a whole-number answer proves nothing.
    assert get_solver("mip:guess=no").solve(".....1..1.43.31.").status == "unknown"
