import pytest

from solvers import Model, solve
from solvers.lab.puzzles import portfolio
from solvers.lab.puzzles.portfolio import ready
from solvers.rules import Linear


@pytest.mark.parametrize("missing", [(), ("fast-csp", "cp-sat")], ids=["full", "small"])
def test_a_model_that_all_the_others_refuse_goes_to_cdcl(monkeypatch, missing):
    monkeypatch.setattr(portfolio, "ready", lambda name: None if name in missing else ready(name))
    model = Model(dict.fromkeys(range(1000), (0, 2**70)), [Linear([n], 2**70) for n in range(1000)])
    assert solve(model, timeout=20).solution == dict.fromkeys(range(1000), 2**70)
