"""A model gets the same feedback, commands and files as a grid."""

import html
import re
import shlex

import pytest

from solvers import Model, compare, problems
from solvers.rules import AllDifferent
from tests.lab.outside.test_choose import command_on, page_of

CARELESS = """
import solvers
class Mine(solvers.ModelSolver):
    def search_model(self, model, monitor):
        yield [domain[0] for domain in model.domains]
"""
TWO = ["csp:first:none", "csp:mrv:forward"]


def commands_in(out):
    page = html.unescape((out / "report.html").read_text("utf-8"))
    return [shlex.split(each) for each in re.findall("<pre>sudoku-solvers (.*?)</pre>", page)]


@pytest.mark.parametrize("shuffle", [0, 2])
def test_feedback_names_the_smallest_model_and_how_to_see_it_again(
    tmp_path, cli, monkeypatch, shuffle
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(CARELESS)
    sources = ["queens:12", problems.queens(4)]
    runs = compare(sources, solvers="mine.py", out="out", shuffle=shuffle, seed=3, timeout=20).runs
    page = page_of(tmp_path / "out", "mine")
    assert "wrong on queens:4" in page
    again = cli(*command_on(page))
    message = next(run.message for run in runs if run.puzzle == "queens:4")
    assert (again.status, message in " ".join(again.out.split())) == (1, True)


def test_a_card_replays_the_very_variant_that_was_run(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runs = compare("queens:8", solvers=TWO, by="nodes", shuffle=3, seed=5, out="out").runs
    (command,) = commands_in(tmp_path / "out")
    variant = int(command[command.index("--variant") + 1])
    (nodes,) = (run.nodes for run in runs if (run.solver, run.variant) == (TWO[0], variant))
    assert f"Solved: {nodes:,} nodes" in cli(*command[: command.index("--out")]).out


def test_a_graph_is_named_by_its_file(tmp_path, cli):
    graph = tmp_path / "my graph.col"
    graph.write_text("p edge 4 4\ne 1 2\ne 2 3\ne 3 4\ne 2 4\n")
    compare(graph, colours=3, solvers=TWO, shuffle=2, out=tmp_path / "out")
    (command,) = commands_in(tmp_path / "out")
    assert command[:4] == ["explain", str(graph), "--colours", "3"]


def test_a_model_of_ones_own_is_not_taken_for_the_stock_one_of_its_name(tmp_path):
    def named(name):
        queens = problems.queens(6)
        return Model(queens.domains, queens.constraints, name)

    own = [named("random"), named("random:seed=1")]
    compare(own, solvers=TWO, by="nodes", out=tmp_path / "own")
    assert "most separate" in (tmp_path / "own/report.html").read_text("utf-8")
    assert commands_in(tmp_path / "own") == []
    stock = [problems.random(8, 4, seed=seed) for seed in (1, 2)]
    compare(stock, solvers=TWO, by="nodes", out=tmp_path / "stock")
    assert {each[1] for each in commands_in(tmp_path / "stock")} == {each.name for each in stock}


def test_each_family_has_a_plot_of_its_own(tmp_path, with_plots):
    names = ["x<y", "x>y", "X<Y", "é" * 300]
    models = [Model(dict.fromkeys("xy", (1, 2)), [AllDifferent("xy")], name) for name in names]
    compare(models, solvers="csp", out=tmp_path)
    assert len({path.name.casefold() for path in tmp_path.glob("*.svg")}) == len(names)
