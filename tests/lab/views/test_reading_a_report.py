"""The report and the feedback pages, as a reader meets them in a browser."""

import re
from base64 import b64decode
from dataclasses import replace

import pytest

from solvers import Grid, Verdict, compare
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.system import split_command
from solvers.lab.views.exports import markdown
from solvers.lab.views.feedback import feedback_page
from solvers.lab.views.files import write_all
from solvers.lab.views.separators import separators
from solvers.lab.views.terminal import as_text
from solvers.model.instance import Instance
from tests.helpers import UNSOLVABLE, WORKED, WORKED_SOLUTION, grids
from tests.lab.outside.submissions import FILL
from tests.lab.views.test_study import made_up, printed

NEEDS_PLOTS = True

KILLER = next(grid for grid in grids("rules") if {r.kind for r in grid.rules} == {"cage"})


def test_odd_grids_make_no_plot_by_clues_and_equal_work_is_named(tmp_path, visit):
    compare("standard", solvers="csp:mrv:forward,best-cell,propagation", out=tmp_path)
    assert not (tmp_path / "by-clues.svg").exists()
    captions = visit(tmp_path / "report.html").locator("figcaption").all_inner_texts()
    assert "The dead ends of best-cell and csp:mrv:forward coincide." in captions[-1]


def test_several_rankings_print_their_cactus_and_puzzles(tmp_path, visit, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    compare([WORKED, KILLER], solvers="csp,csp:mrv:alldiff,sat", out="r", timeout=20)
    text = " ".join(" ".join(printed(visit, tmp_path / "r/report.html")).split())
    assert (text.count("further right is better"), text.count("most separate the solvers")) == (
        2,
        2,
    )
    page = visit(tmp_path / "r/report.html")
    assert "In the folder that holds this report" in page.locator(".separator").last.inner_text()
    monkeypatch.chdir(tmp_path / "r")
    for command in page.locator(".separator pre").all_inner_texts():
        words = split_command(command)
        names = words[words.index("--solvers") + 1].split(",")
        assert sorted(name.partition(":")[0] for name in names) == ["csp"]
        assert ("{" in command, cli(*words[1:]).status) == (False, 0)


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    names = [f"csp:order=wdeg:inference=forward:seed={n}" for n in range(8)]
    puzzles = [Instance(f"set:{n}", Grid([0] * 625)) for n in range(12)]
    times = {name: [0.00062 * 2**n] * 12 for n, name in enumerate(names)}
    return write_all(made_up(times, puzzles), tmp_path_factory.mktemp("crowded"))


@pytest.mark.parametrize("width", [390, 1100, 1280])
def test_nothing_is_cut_off(crowded, visit, width):
    page = visit(crowded, width)
    cut = """[...document.querySelectorAll(".scroll")]
        .filter((box) => box.scrollWidth > box.clientWidth + 1).map((box) => box.innerText)"""
    assert page.evaluate(cut) == []
    plot, svg = page.locator("figure img").first, (crowded.parent / "cactus.svg").read_text()
    scale = plot.bounding_box()["width"] / float(re.search(r'width="([\d.]+)pt"', svg)[1])
    assert scale * min(map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", svg))) > 10  # pixels
    broken = """[...document.querySelectorAll("td.name")].flatMap((cell) => [...cell.childNodes])
        .filter((node) => {
          const range = document.createRange();
          range.selectNodeContents(node);
          return node.nodeType === 3 && range.getClientRects().length > 1;
        }).length"""
    assert page.evaluate(broken) == 0


def test_a_slow_solver_is_shown_a_puzzle_that_it_never_finished(tmp_path, visit):
    found = made_up({"slow": [None, None, 0.1]})
    late = replace(found.runs[0], seconds=1.02, solutions=(WORKED_SOLUTION.line(),))
    runs = [replace(late, grid=WORKED_SOLUTION.line()[:-1] + "."), *found.runs[1:]]
    assert late.verdict is Verdict.TIMEOUT
    write_all(Findings(found.manifest, runs), tmp_path)
    text = visit(tmp_path / "feedback/slow.html").inner_text("body")
    assert "did not finish in time" in text
    assert "timeout on set:1\n\nIt was stopped after 1 s with no answer" in text


def test_feedback_for_a_class(tmp_path, visit, cli, monkeypatch):
    monkeypatch.chdir(tmp_path)
    picky = f"{FILL}\ndef solve(board):\n    return board if fill(board) else 1 / 0"
    own = "import solvers\nclass A(solvers.ModelSolver):\n  def search_model(*_): return []"
    for file, text in {"ann/src/solver.py": picky, "bob/main.py": own}.items():
        (tmp_path / "class" / file).parent.mkdir(parents=True)
        (tmp_path / "class" / file).write_text(text)
    compare([WORKED, UNSOLVABLE], solvers="csp", add="class", out="plain", timeout=20)
    compare(KILLER, solvers="csp", add="class", out="ruled", timeout=20)
    page = visit(tmp_path / "ruled/feedback/ann.html")
    assert "does not support the cage rule" in page.inner_text(".verdict.bad")
    page = visit(tmp_path / "plain/feedback/ann.html")
    assert "This puzzle has no solution" in page.inner_text(".failure")
    monkeypatch.chdir(tmp_path / "class/ann")
    assert "ZeroDivisionError" in cli(*split_command(page.inner_text("#command"))[1:]).out
    page = visit(tmp_path / "ruled/feedback/bob.html")
    monkeypatch.chdir(tmp_path / "class/bob")
    saved = b64decode(page.get_attribute("a[download]", "href").partition(",")[2])
    (tmp_path / "class/bob/puzzle.json").write_bytes(saved)
    assert "WRONG: main" in cli(*split_command(page.inner_text("#command"))[1:]).out


def with_runs(found, solver, keep=0, **fields):
    runs = [
        replace(run, **fields) if run.solver == solver and int(run.puzzle[4:]) >= keep else run
        for run in found.runs
    ]
    return Findings(found.manifest, runs)


def test_a_solver_that_crashed_is_not_called_fast():
    found = made_up({"steady": [0.4] * 14, "brittle": [0.1] * 14})
    found = with_runs(found, "brittle", keep=1, verdict=Verdict.CRASHED)
    for text in (as_text(found), as_text(found, details=False), markdown(found)):
        rows = [line for line in text.splitlines() if re.search(r"brittle.*1/14", line)]
        assert ("crashed" in rows[0], "0.25x" in text) == (True, False)
    assert found.rankings[0].scores[1].slower is None


def test_what_never_ran_has_no_rank_and_a_wrong_one_is_told_why_it_is_last():
    found = made_up({"ann": [0.1] * 3, "bob": [0.2] * 3, "cyd": [0.3] * 3})
    found = with_runs(found, "bob", verdict=Verdict.CRASHED, stage="loading")
    found = with_runs(found, "ann", keep=2, verdict=Verdict.WRONG)
    scores = [(s.name, s.rank, s.par2 is None) for s in found.rankings[0].scores]
    assert scores == [("cyd", 1, False), ("ann", 2, False), ("bob", None, True)]
    assert "ranks" not in feedback_page(found, "bob")
    assert re.search("bob +did not run", as_text(found))
    assert "ranks 2 of 2" in feedback_page(found, "ann")
    assert "comes after every solver that gave none" in feedback_page(found, "ann")
    assert "comes after" not in feedback_page(found, "cyd")


def test_a_time_out_is_named():
    assert "Timed out: 2 runs of slow." in as_text(made_up({"slow": [None, None]}), details=False)


def test_a_card_replays_only_what_can_be_watched():
    names = ["bitboard", "sat", "best-cell", "cp-sat", "mip", "z3", "clingo"]
    found = made_up({name: [0.001 * 2**n] for n, name in enumerate(names)})
    (card,) = separators(found, found.rankings[0])
    assert "--solvers best-cell " in card.commands[0]
