"""Added functions that take a `Model`."""

import importlib
import threading
from random import Random

import pytest

from solvers import Model, UsageError, compare
from solvers.lab.harness.handing import HandedModel, packed
from solvers.lab.outside.run.general import _claim

SEARCH = """
from itertools import product

def search(model):
    for values in product(*model.domains.values()):
        if not model.broken(answer := dict(zip(model.domains, values))):
            return answer
"""
TIMETABLE = """
import threading
from dataclasses import dataclass
from solvers import Model
from solvers.rules import *

@dataclass(frozen=True)
class Room:
    seats: int

lock = threading.Lock()  # which cannot be pickled
exams, rooms = [("maths", 1), "art"], [Room(10), Room(30), Room(20)]
model = Model(
    dict.fromkeys(exams, rooms) | {7: [3, 1, 2]},
    [
        Predicate([*exams, "art"], lambda a, b, c: lock and a.seats > b.seats + c.seats),
        Automaton([7, 7], "new", lambda state, n: {("new", 2): "half", ("half", 2): "all"}.get((state, n)), "all"),
        Count(exams, Room(10), 1),
        Table([7], [[1], [2]], name="early"),
    ],
    "exams",
)
"""  # noqa: E501
CLASS = {
    "right": SEARCH + "def solve(model):\n    return search(model)",
    "careless": "def colour(model):\n    return {x: d[0] for x, d in model.domains.items()}",
    "sudoku": "def solve(board):\n    return board[0][0]",
    "other": "def solve(domains, constraints):\n    pick(domains)\n"
    "def pick(model):\n    return min(model.domains)",
}


@pytest.fixture
def exams(tmp_path, monkeypatch):
    """From a module that we can import, and that a confined worker cannot."""
    (tmp_path / "exam_rooms.py").write_text(TIMETABLE)
    monkeypatch.syspath_prepend(tmp_path)
    return importlib.import_module("exam_rooms").model


def test_a_class_is_graded_on_a_model(tmp_path, exams, monkeypatch):
    (folder := tmp_path / "class").mkdir()
    for name, code in CLASS.items():
        (folder / f"{name}.py").write_text(code)
    monkeypatch.setattr("solvers.lab.outside.added.choose", None)  # so no grid is tried
    options = {"solvers": [], "add": folder, "shuffle": 2, "timeout": 20, "out": tmp_path / "out"}
    runs = compare(exams, **options).runs
    assert {(run.solver, run.verdict) for run in runs} == {
        ("right", "solved"),
        ("careless", "wrong"),
        ("sudoku", "crashed"),
        ("other", "crashed"),
    }
    said = {run.solver: run.message for run in runs}
    assert "the answer breaks constraint" in said["careless"]
    assert "could not be connected" in said["other"]
    for name in ("sudoku", "other"):
        page = (tmp_path / "out" / "feedback" / f"{name}.html").read_text("utf-8")
        assert "def solve(model)" in page
        assert "nine lists" not in page


def test_beside_grids_each_function_gets_its_own_kind(tmp_path):
    def general(model, met=[]):  # noqa: B006
        met.append(list(model.domains))
        assert met[0] == ["a", "b", "c"], "it was not warmed up"
        return {name: values[0] for name, values in model.domains.items()}

    def sudoku(board):
        from solvers import get_solver

        return get_solver("propagation").solve([list(row) for row in board]).solution.rows()

    unsendable = Model({"a": [threading.Lock()]}, name="lock")
    sources = [Model({"a": [1]}, name="one"), unsendable, ".....1..1.43.31."]
    options = {"solvers": [general, sudoku], "timeout": 20, "out": tmp_path}
    compare(sources, **options)
    (tmp_path / "runs.jsonl").write_text(
        (tmp_path / "runs.jsonl").read_text().split("\n")[0] + "\n"
    )
    runs = compare(sources, **options).runs  # resumed, in the stored way
    solved = {(run.solver, run.puzzle) for run in runs if run.verdict != "unsupported"}
    assert solved == {("general", "one"), ("sudoku", "inline:1")}
    assert {run.verdict for run in runs} == {"solved", "unsupported"}


def test_the_model_arrives_as_it_was_stated(exams):
    handed = HandedModel(packed(exams))
    assert repr(dict(handed.domains)) == repr(dict(exams.domains))
    stated = [[(type(c), c.cells, c.name) for c in each.constraints] for each in (handed, exams)]
    assert stated[0] == stated[1]
    variants = [HandedModel(packed(exams.shuffled(Random(seed)))) for seed in range(5)]
    assert len({each.domains[7] for each in variants}) > 1


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ({}, "no value for ('a', 1)"),
        ({("a", 1): ["red"]}, "gives ('a', 1) the value ['red'], which is not in its domain"),
        ({("a", 1): "red", "b": 1}, "a value for 'b', which is not a variable"),
        (False, "it returned False, and must return a dict"),
    ],
)
def test_a_malformed_answer_is_wrong_in_the_authors_names(answer, said):
    claim = _claim(answer, 0.0, {("a", 1): {"red": 0}})
    assert claim.verdict == "wrong"
    assert said in claim.message


def test_none_claims_that_there_is_no_solution():
    claim = _claim(None, 0.0, {"a": {1: 1}})
    assert (claim.verdict, claim.exhausted) == ("unsolvable", True)


def test_takes_is_for_grids():
    with pytest.raises(UsageError, match="--takes is for Sudoku grids"):
        compare("australia", add=[len], takes="rows")
