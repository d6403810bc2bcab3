import html
import re
import shlex

import pytest

from solvers import BestCellSolver, Grid, compare, explain, get_solver
from solvers.replay.recording import Kind, record
from tests.helpers import CASES, CLASHING, SEVENTEEN, UNSOLVABLE, WORKED, WORKED_SOLUTION, grids

WATCHABLE = ["backtracking", "best-cell", "propagation", "python-constraint", "exact-cover"]
PUZZLES = [WORKED, UNSOLVABLE, grids("hard", 3)[2], *grids("sizes")[9:20:10]]


@pytest.mark.parametrize("grid", PUZZLES, ids=["worked", "unsolvable", "hard", "4x4", "6x6"])
@pytest.mark.parametrize("name", WATCHABLE)
def test_the_steps_are_the_search(name, grid):
    recording = record(get_solver(name), grid, max_steps=10**7, timeout=None)
    board, saved = list(grid.cells), []
    for kind, cell, digit, _ in recording.steps:
        if kind is Kind.UNDO:
            assert board[cell] == digit
            board = saved.pop()
        else:
            assert not board[cell]
            saved += [board.copy()] * (kind is Kind.GUESS)
            board[cell] = digit
    result = get_solver(name).solve(grid)
    kinds = [step.kind for step in recording.steps]
    assert (kinds.count(Kind.GUESS), kinds.count(Kind.UNDO)) == (
        result.stats.nodes,
        result.stats.backtracks,
    )
    assert Grid(board) == result.solution if result.solution else not saved


def test_reasons(cli):
    out = cli("explain", WORKED.line(), "--solvers", ",".join(WATCHABLE)).out
    for sentence in (
        "1  r1c1 is the first blank: try 1\n",
        "1  r2c5 has the fewest candidates, only 6: try 6\n",
        "r2c5 must be 6: it is the cell's only candidate\n",
        "Solved: 86 nodes, 28 backtracks.\n" + WORKED_SOLUTION.line(),
    ):
        assert sentence in out
    assert re.search(r"fewest candidates, (\d) and \d: try \1\n", out)
    assert re.search(r"Dead end, as r\dc\d has no candidate: take \d back from r\dc\d\n", out)
    assert re.search(r"is the only place left for (\d) in row \d: try \1\n", out)


def test_what_cannot_be_shown_is_said():
    text = str(explain(CASES[1]["cells"], solvers="cp-sat,sat,bitboard,best-cell", max_steps=10))
    assert text.count("cannot be watched") == 3
    assert "81 variables and 27 AllDifferent constraints" in text
    assert re.search(r"[\d,]+ clauses.\nSolved: \d+ conflicts", text)
    assert "Cut after 10 steps" in text
    assert "Solved: 10,101 nodes" in text
    assert "r1c1 and r1c2" in str(explain(CLASHING))


def test_the_puzzle_is_not_overwritten(cli, tmp_path):
    path = tmp_path / "puzzle.txt"
    path.write_text(WORKED.line())
    assert (cli("explain", path, "--out", path).status, path.read_text()) == (2, WORKED.line())


def test_the_command_in_a_report_runs(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    compare(CASES[14]["cells"], box=(3, 2), solvers="best-cell,cp-sat", out="out")
    command = re.search(
        r"<pre>sudoku-solvers (.*)</pre>", (tmp_path / "out/report.html").read_text()
    )
    assert cli(*shlex.split(html.unescape(command[1]))).status == 0
    assert '"box":[3,2]' in (tmp_path / "replay.html").read_text()


def boards(page):
    """What each board shows, as a line, leaving out digits that no step wrote."""
    return page.evaluate("""
        [...document.querySelectorAll(".board")].map(board => [...board.children]
            .map(cell => cell.matches(".given, .guess, .deduction") ? cell.innerText : ".")
            .join(""))""")


@pytest.mark.parametrize("width", [1280, 360])
def test_page(visit, tmp_path, width):
    odd = BestCellSolver(name="</script><img src=x>")
    explain(WORKED, solvers=[*WATCHABLE, odd]).save(tmp_path / "replay.html")
    page = visit(tmp_path / "replay.html", width)
    assert page.locator("h2").last.inner_text() == odd.name
    assert boards(page) == [WORKED.line()] * 6
    assert page.locator(".cell").first.inner_text().split() == list("12469")

    page.click("#play")
    page.wait_for_function("scrubber.value > 2")
    page.keyboard.press("Space")
    assert page.inner_text("#play") == "Play"
    step, before = int(page.input_value("#scrubber")), boards(page)
    page.click("#back")
    assert (page.input_value("#scrubber"), boards(page) != before) == (str(step - 1), True)
    page.keyboard.press("ArrowRight")
    assert boards(page) == before

    page.locator("#scrubber").fill("1")
    assert page.locator(".reason").first.inner_text() == "r1c1 is the first blank: try 1."
    page.locator("canvas").nth(1).click()
    assert int(page.input_value("#scrubber")) == pytest.approx(114 / 2, abs=1)

    page.locator("#scrubber").fill(page.get_attribute("#scrubber", "max"))
    assert boards(page) == [WORKED_SOLUTION.line()] * 6
    assert page.locator(".counters").first.inner_text().startswith("4,706 guessed")


def test_a_long_search_is_cut_visibly_and_stays_small(visit, tmp_path):
    path = tmp_path / "replay.html"
    explain(SEVENTEEN, solvers=["backtracking"] * 2 + ["cp-sat"]).save(path)
    assert path.stat().st_size < 2_000_000
    page = visit(path)
    page.keyboard.press("End")
    assert page.inner_text("#position") == "step 50,000 of 50,000"
    assert "Cut after 50,000 steps" in page.inner_text(".caveat")
    assert page.locator(".board").last.inner_text().split() == list(CASES[15]["solution"])
