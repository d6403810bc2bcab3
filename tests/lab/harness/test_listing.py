"""`--all-solutions`: every list is checked, and a lost solution is shown with its step."""

import html
import inspect
import json
import re
import shlex

import pytest

from solvers import ModelSolver, compare, get_solver, problems
from solvers.lab.harness.workers import spec
from tests.csp.test_own_inference import forward
from tests.lab.outside.test_choose import page_of

SOLVER = f"from solvers import CspSolver\n{inspect.getsource(forward)}\n"
PROPAGATORS = {
    "right": "mine = CspSolver(order='first', inference=forward)",
    "weak": "mine = CspSolver(order='first', inference=lambda csp, changed: None)",
    "unsound": """
def eager(csp, changed):
    forward(csp, changed)
    if csp.assignment == {0: 2, 1: 4}:
        csp.prune(4, 3)
mine = CspSolver(order='first', inference=eager)""",
    "hopeless": "mine = CspSolver(inference=lambda c, _: [c.prune(0, v) for v in range(1, 7)])",
    "broken": "mine = CspSolver(inference=lambda csp, changed: csp.prune(0, 99))",
    "with, baseline": """
def eager(csp, changed):
    forward(csp, changed)
    if csp.assignment == {0: 2}:
        csp.prune(1, 4)
mine = CspSolver(order='first', inference=eager)
baseline = CspSolver(inference='forward')""",
    "two": """
right = CspSolver(inference=forward)
crashing = CspSolver(inference=lambda csp, changed: 1 / 0)""",
    "remembers": """
seen = set()
def once(csp, changed):
    if csp.assignment == {0: 2} or (2 in seen and len(csp.domains[0]) == 6):
        csp.prune(1, 4)
    seen.add(csp.assignment.get(0) if len(csp.variables) == 6 else None)
mine = CspSolver(order='first', inference=once)""",
}


@pytest.mark.usefixtures("with_second_tries")
def test_each_list_is_checked_to_its_end():
    class Edited(ModelSolver):
        def __init__(self, name, edit):
            super().__init__(name=name)
            self._edit = edit

        def search_model(self, model, monitor):
            return self._edit(list(get_solver("csp").search_model(model, monitor)))

    edits = {
        "short": lambda found: found[:12],
        "twice": lambda found: [*found[:-1], found[5]],
        "false": lambda found: [*found[:-1], [found[0][0]] * 7],
        "reversed": lambda found: found[::-1],
    }
    solvers = [*(Edited(*each) for each in edits.items()), "min-conflicts", "cdcl"]
    runs = compare("australia", solvers=solvers, all_solutions=True, timeout=20).runs
    told = {run.solver: (run.verdict, run.cause, run.solution_count) for run in runs}
    assert told == {
        "short": ("wrong", "lost solution", 12),
        "twice": ("wrong", "same twice", None),
        "false": ("wrong", "broken constraint", None),
        "reversed": ("solved", "", 18),
        "min-conflicts": ("unknown", "", None),
        "cdcl": ("solved", "", 18),
    }


def test_the_counters_cover_the_whole_search_and_the_folder_holds_one_solution(tmp_path):
    sources = ["queens:8", "." * 16]
    done = compare(sources, solvers="csp:first:none", all_solutions=True, timeout=20, out=tmp_path)
    assert [(run.solution_count, len(run.solutions)) for run in done.runs] == [(92, 1), (288, 1)]
    assert done.runs[0].nodes == 2056
    assert "92 of queens:8 and 288 of inline:1" in str(done)


def test_lists_that_agree_confirm_each_other(monkeypatch):
    monkeypatch.setattr("solvers.app.api.line_up.REFERENCE", "min-conflicts")
    runs = compare("australia", solvers="csp,cdcl", all_solutions=True, timeout=20).runs
    (alone,) = compare("australia", solvers="csp", all_solutions=True, timeout=20).runs
    assert [run.verdict for run in (*runs, alone)] == ["solved", "solved", "unconfirmed"]


def test_a_long_list_comes_in_pages(monkeypatch):
    monkeypatch.setattr(spec, "PAGE", 100)
    adapter = spec.SolverAdapter(get_solver("csp"))
    assert len(adapter.claim(problems.queens(8), 20, spec.ALL).solutions) == 1
    pages = list(iter(lambda: adapter.page().solutions, []))
    assert (len(set().union(*pages)), max(map(len, pages))) == (92, 7)


def test_a_function_gives_one_solution_and_is_not_called_wrong_for_that():
    def solve(board):
        return get_solver("best-cell").solve(board).solution.rows()

    (run,) = compare("." * 81, solvers=[solve], all_solutions=True).runs
    assert run.verdict == "unsupported"


def test_a_class_of_propagators(tmp_path, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "class").mkdir()
    for name, source in PROPAGATORS.items():
        (tmp_path / "class" / f"{name}.py").write_text(SOLVER + source)
    options = ["--solvers", "csp", "--add", "class", "--all-solutions", "--by", "nodes"]
    done = cli("compare", "queens:6", *options, "--timeout", 20, "--out", "out")
    report = json.loads(cli("report", "out", "--json").out)
    assert report["by"] == "nodes"
    assert {run["solver"]: run["verdict"] for run in report["runs"]} == {
        **dict.fromkeys(["csp", "right", "weak", "two"], "solved"),
        **dict.fromkeys(["unsound", "hopeless", "with, baseline", "remembers"], "wrong"),
        "broken": "crashed",
    }
    assert {row["name"]: row["trouble"] for row in report["solvers"]}["broken"] == "crashed"
    loss = "With q1=2 and q2=4, it pruned 3 from q5, which this solution needs."
    assert loss in done.out
    pages = {
        name: html.unescape(page_of(tmp_path / "out", name))
        for name in PROPAGATORS
        if "," not in name
    }
    assert loss in pages["unsound"]
    assert re.search(r"no solution, .*\nBefore any choice, it pruned \d from q1", pages["hopeless"])
    assert re.search(r'cannot remove 99.*\n +File "broken.py", line 1\d', pages["broken"])

    assert "crashing failed on a test puzzle" in pages["two"]
    assert "With q1=2, it pruned 4 from q2" in pages["remembers"]
    (command,) = re.findall("sudoku-solvers (explain .*baseline.*) --out", done.out)
    assert "It listed only 3 solutions, and there are more." in cli(*shlex.split(command)).out

    monkeypatch.chdir(tmp_path / "class")
    command = shlex.split(
        re.search('class="replay">sudoku-solvers (.*?) --out', pages["unsound"])[1]
    )
    assert "Strike 3 from q5: the inference function says so\nCut after" in cli(*command).out
