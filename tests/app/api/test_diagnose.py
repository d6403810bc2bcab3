import json

import pytest
from hypothesis import given, settings

from solvers import Grid, Model, PuzzleError, diagnose, get_solver, rules
from solvers.lab.puzzles import diagnosis
from solvers.lab.puzzles.digging import with_digit
from solvers.lab.puzzles.portfolio import ready
from solvers.rules import Cage, Kropki, NonConsecutive
from solvers.sudoku.grid import family_of
from tests.helpers import CLASHING, SEVERAL, UNSOLVABLE, WORKED, grids, small_searches

SAT = get_solver("sat")
KILLER, JIGSAW = (
    next(grid for grid in grids("rules") if family_of(grid) == family)
    for family in ("killer", "jigsaw")
)


def givens(grid):
    return [cell for cell, digit in enumerate(grid.cells) if digit]


def check(grid):
    found, every = diagnose(grid), list(SAT.solutions(grid))
    assert found.unknown == ()
    assert len(set(found.solutions) & set(every)) == len(found.solutions) == min(2, len(every))
    assert found.candidates == [{each.cells[n] for each in every} for n in range(len(grid.cells))]
    unique = [n for n in givens(grid) if SAT.count(with_digit(grid, n, 0), max_solutions=2) == 1]
    assert found.spare == (unique if len(every) == 1 else [])
    assert (found.conflict is None) == bool(every)
    if conflict := found.conflict:
        assert all(conflict.cells[n] == grid.cells[n] for n in givens(conflict))
        assert {r for r in grid.rules if r.replaces_boxes} <= {*conflict.rules} <= {*grid.rules}
        assert not SAT.solve(conflict).solution
        assert all(SAT.solve(with_digit(conflict, n, 0)).solution for n in givens(conflict))
        for rule in (rule for rule in conflict.rules if not rule.replaces_boxes):
            rest = [other for other in conflict.rules if other != rule]
            assert SAT.solve(Grid(conflict.cells, box=grid.box, rules=rest)).solution
    return found


@settings(max_examples=20)
@given(small_searches())
def test_against_enumeration(grid):
    check(grid)


def spoilt(grid):
    solution = SAT.solve(grid).solution
    options = (with_digit(grid, n, solution.cells[n] % 9 + 1) for n in range(81))
    return next(each for each in options if not each.clashes())


@pytest.mark.parametrize("is_compiled", [True, False])
def test_each_kind_of_answer(is_compiled, monkeypatch):
    monkeypatch.setattr(diagnosis, "LISTED", 1)
    if not is_compiled:
        monkeypatch.setattr(diagnosis, "ready", lambda name: name != "fast-csp" and ready(name))
    assert [check(grid).status for grid in (WORKED, UNSOLVABLE)] == ["unique", "unsolvable"]
    assert check(Grid([1, 2] + [0] * 14, rules=[Cage(["r2c1", "r3c1"], 5)])).status == "several"
    assert len(givens(check(CLASHING).conflict)) == 2
    dots = [Kropki(["r1c1", "r1c2"], "white"), NonConsecutive(except_dots=True)]
    assert check(Grid([0] * 16, rules=dots)).conflict.rules == (dots[1],)
    for grid in (KILLER, JIGSAW) * is_compiled:
        assert check(spoilt(grid)).conflict


def test_the_command(cli):
    assert cli("diagnose", "easy", "--limit", 2).status == 0
    done = cli("diagnose", SEVERAL.line())
    assert (done.status, "Several solutions" in done.out, "[" in done.out) == (1, True, True)
    found = json.loads(cli("diagnose", CLASHING.line(), "--json").out)
    assert (found["status"], found["conflict"]["cells"].count(".")) == ("unsolvable", 79)
    assert "sudoku-solvers diagnose" in cli("solve", UNSOLVABLE.line()).err


def test_the_time_limit_says_what_is_unknown():
    assert diagnose(WORKED, timeout=0).status == "unknown"
    found = diagnose(Grid([0] * 625), timeout=0.5)
    assert (found.status, found.unknown) == ("several", ("candidates",))
    assert "still unknown whether more values" in " ".join(str(found).split())
    assert "The time ran out" in found._repr_html_()


def test_a_model_names_just_the_constraints_that_cannot_all_hold():
    def greater(a, b):
        return rules.Predicate([a, b], lambda a, b: a > b)

    circle = [greater("x", "y"), greater("y", "z"), greater("z", "x")]
    others = [rules.AllDifferent("xw"), rules.AtMost("wy", 150), greater("w", "z")]
    mixed = [others[0], circle[0], others[1], *circle[1:], others[2]]
    found = diagnose(Model(dict.fromkeys("wxyz", range(100)), mixed))
    assert (found.status, list(found.conflict.constraints)) == ("unsolvable", circle)
    assert str(found).splitlines()[1:] == [
        "  constraint 2: Predicate on x and y",
        "  constraint 4: Predicate on y and z",
        "  constraint 5: Predicate on z and x",
    ]
    assert "constraint 5" in found._repr_html_()


def test_a_models_candidates_are_its_authors_values():
    model = Model({"a": ["red", "blue"], "b": ["red"], "c": [0, 1]}, [rules.AllDifferent("ab")])
    found = diagnose(model)
    assert (found.status, found.candidates) == (
        "several",
        {"a": {"blue"}, "b": {"red"}, "c": {0, 1}},
    )
    assert found.solutions[0] == {"a": "blue", "b": "red", "c": 0}
    assert "a has no value at all" in str(diagnose(Model({"a": [], "b": [1]})))
    assert diagnose(Model({})).status == "unique"


@pytest.mark.parametrize("kind", [rules.Linear, rules.AtMost, rules.AtLeast])
def test_a_mistake_in_a_model_speaks_of_variables(kind):
    with pytest.raises(PuzzleError, match=f"^{kind.__name__} has 2 variables, but 3 weights$"):
        kind("ab", 1, [1, 2, 3])


def test_the_time_limit_speaks_of_a_models_values():
    assert "whether there is exactly one solution" in " ".join(str(diagnose(Model({}), 0)).split())
    found = diagnose(Model(dict.fromkeys("ab", (0, 1))))
    found.unknown = ("candidates",)
    assert str(found).endswith("It is still unknown whether more values are possible.")
