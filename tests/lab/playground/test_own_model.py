"""A model that is stated in the playground's editor."""

import json

from solvers import problems
from solvers.lab.playground import calls


def call(*request):
    reply = json.loads(calls.answer(json.dumps(request), lambda text: None))
    return reply.get("value") or reply


def test_it_is_watched_and_ranked_like_the_stock_problem(monkeypatch):
    text = call("stated", "from solvers import problems\nmodel = problems.australia()")
    monkeypatch.setattr(calls.mine, "module_of", None)  # no code is run from here on
    own, stock = {"text": text}, {"text": problems.australia().name}
    assert call("read", own, ["best-cell"]) == call("read", stock, ["best-cell"])
    assert call("watch", own, "csp")["sentences"] == call("watch", stock, "csp")["sentences"]
    found = call("trials", own, {})
    trials = found["trials"][:2]
    claims = [[call("trial", trial, "csp")] for trial in trials]
    assert (
        "2 shuffled variants of your model" in call("rank", trials, claims, found["what"])["basis"]
    )


def test_mistakes_are_named():
    assert "needs a Model named model" in call("stated", "model = 3")["error"]
    assert call("stated", "from solvers import Model\nmodel = Model({1: 2})")["line"] == 2
