"""The page's calls, without a browser."""

from importlib.resources import files

import pytest

from solvers import compare
from solvers.lab.playground import calls, own_model, ranking
from solvers.lab.playground.site import NEWSPAPER, _examples, families
from tests.helpers import grids

STARTER = files("solvers.lab.views").joinpath("templates/playground/mine.py").read_text("utf-8")


def is_it_better(text, names, code=None, most=None):
    plan = calls.trials({"text": text}, families())
    plan["trials"] = plan["trials"][:most]
    claims = [
        [calls.trial(trial, name, code if name == "mine" else None) for name in names]
        for trial in plan["trials"]
    ]
    return calls.rank(plan["trials"], claims, plan["what"])


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    monkeypatch.setattr(ranking, "TIME_LIMIT", 60)


def test_every_example_is_read_and_has_a_solution():
    for name, text in _examples().items():
        if text != own_model.SOURCE:
            assert "no solution" not in calls.count({"text": text})["verdict"], name


def test_the_guides_exercise_is_too_close_to_call():
    code = STARTER.replace("in candidates(cell)", "in reversed(candidates(cell))")
    assert code != STARTER
    told = is_it_better(NEWSPAPER, ["best-cell", "mine"], code, most=25)
    assert (told["hasWinner"], "too close to call" in told["verdict"]) == (False, True)


def test_a_run_says_what_is_amiss_with_the_starter():
    told = calls.watch({"text": NEWSPAPER}, "mine", STARTER.replace("monitor.undo(cell)", "pass"))
    assert "monitor.undo" in told["caveat"]
    assert calls.watch({"text": NEWSPAPER}, "mine", STARTER)["caveat"] == ""
    with pytest.raises(ValueError, match="Start from forward checking"):
        calls.watch({"text": "queens:8"}, "mine", STARTER)


def test_a_model_is_ranked_on_its_own_variants():
    names = ["csp:first:none", "csp:mrv:arc"]
    told = is_it_better("queens:6", names)
    assert "on 100 shuffled variants of queens:6" in told["basis"]
    native = compare("queens:6", solvers=names, shuffle=100, by="dead-ends", timeout=60)
    assert told["verdict"] in " ".join(str(native).split())


@pytest.mark.parametrize(
    ("text", "first", "count"),
    [
        ("." * 16, grids("sizes")[0].json_line(), 100),
        (grids("rules")[-1].json_line(), grids("rules")[-10].json_line(), 10),
        ("random:9:seed=7", "random:9:seed=0", 100),
    ],
    ids=["4x4", "killer", "random"],
)
def test_the_trials_are_of_the_problems_family(text, first, count):
    trials = calls.trials({"text": text}, families())["trials"]
    assert (trials[0][0], len(trials)) == (first, count)
