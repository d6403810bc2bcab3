"""Models that are large, but within the stated limits."""

import gc
import weakref

import pytest

from solvers import Model, PuzzleError, explain
from solvers.core.wording import spelt
from solvers.lab.puzzles import stock
from solvers.rules import Linear

DEEP = Model(dict.fromkeys(range(1200), (1, 2)))


def test_explain_says_which_solver_cannot_and_goes_on(caplog):
    replay = explain(DEEP, solvers="csp,cdcl,best-cell")
    assert repr(replay) == "<Replay of cdcl>"
    assert ["csp" in caplog.messages[0], "best-cell" in caplog.messages[1]] == [True, True]
    assert "setrecursionlimit" not in caplog.text
    with pytest.raises(PuzzleError, match="csp recurses once for each variable"):
        explain(DEEP, solvers="csp")


def test_explain_finds_a_solver_if_none_of_the_usual_ones_can(caplog):
    assert repr(explain(DEEP)) == "<Replay of cdcl>"
    assert caplog.text.count("Left out csp:") == 3


def test_solve_holds_only_a_few_models_of_a_sweep(cli, monkeypatch):
    alive, most = weakref.WeakSet(), []

    def latin(n, seed=0):
        gc.collect()
        most.append(len(alive))
        alive.add(model := Model({"a": [seed]}))
        return model

    monkeypatch.setitem(stock.STOCK, "latin", latin)
    done = cli("solve", "latin:5:seed=" + "/".join(map(str, range(8))))
    assert (done.out.split(), max(most) <= 2) == ([f"a={seed}" for seed in range(8)], True)


def test_a_strike_of_many_values_is_put_into_words_once(monkeypatch):
    def counted(values, *rest):
        spelt_out.extend(values)
        return spelt(values, *rest)

    spelt_out = []
    monkeypatch.setattr("solvers.lab.replay.narration.spelt", counted)
    model = Model(dict.fromkeys("xy", range(200)), [Linear("xy", 398)])
    assert "x=199 y=199" in str(explain(model, solvers="csp:mrv:forward"))
    assert len(spelt_out) < 1000
