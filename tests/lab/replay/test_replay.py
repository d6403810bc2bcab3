import html
import re
import shlex
import sys

import pytest

from solvers import BestCellSolver, Grid, Model, compare, explain, get_solver, parse
from solvers.lab.replay.narration import PLACED, UNDONE, Kind
from solvers.lab.replay.recording import record
from solvers.rules import AllDifferent
from tests.helpers import CASES, CLASHING, SEVENTEEN, UNSOLVABLE, WORKED, WORKED_SOLUTION, grids

WATCHABLE = ["backtracking", "best-cell", "propagation", "python-constraint", "exact-cover"]
PUZZLES = [WORKED, UNSOLVABLE, grids("hard", 18)[17], *grids("sizes")[9:20:10]]


SWITCHES = [f"csp:{level}" for level in ("none", "forward", "arc", "singles", "alldiff", "shaving")]
SWITCHES += ["csp:first:forward:backjump=yes", "csp:wdeg:none:backjump=yes"]


def is_true(reason, grid, board, struck):
    """Check a reason on the board as a viewer sees it, with none of the narrator's code."""

    def options(cell):
        taken = {board[peer] for peer in grid.peers[cell]} | {d for c, d in struck if c == cell}
        return {board[cell]} if board[cell] else set(range(1, grid.size + 1)) - taken

    cells = [(int(r) - 1) * grid.size + int(c) - 1 for r, c in re.findall(r"r(\d)c(\d)", reason)]
    unit = re.search(r"in (row|column|box) (\d)$", reason)
    unit = (
        unit and grid.units[["row", "column", "box"].index(unit[1]) * grid.size + int(unit[2]) - 1]
    )
    digits = {
        int(digit) for digit in re.findall(r"(?<![rc])(?<!row )(?<!column )(?<!box )\d", reason)
    }
    if reason.endswith("has no candidate"):
        return not options(cells[0])
    if "has no place left" in reason:
        return not any(digits & options(cell) for cell in unit)
    if "both hold" in reason:
        return set(cells) <= set(unit) and {board[cell] for cell in cells} == digits
    assert "have only" in reason, reason
    in_one_unit = any(set(cells) <= set(each) for each in grid.units)
    return in_one_unit and set().union(*map(options, cells)) == digits and len(digits) < len(cells)


@pytest.mark.parametrize("name", WATCHABLE + SWITCHES)
def test_the_steps_are_the_search_and_every_dead_end_has_a_true_reason(name):
    reasons = 0
    for grid in [*PUZZLES, *[parse(CASES[1]["cells"])] * (name in ("csp:alldiff", "csp:singles"))]:
        recording = record(get_solver(name), grid, max_steps=10**7, timeout=None)
        board, struck, saved, leaves = list(grid.cells), set(), [], 0
        for kind, cell, digit, words, strikes, *_ in recording.steps:
            if kind in UNDONE:
                assert board[cell] == digit
                board, struck = saved.pop()
            elif kind is Kind.DEAD_END:
                assert is_true(words.partition(": ")[2], grid, board, struck), words
                leaves, reasons = leaves + bool(saved), reasons + 1
            elif kind is Kind.STRIKE:
                assert not struck & set(strikes)
                struck = struck | set(strikes)
            else:
                assert not board[cell]
                saved += [(board.copy(), struck)] * (kind in PLACED)
                board[cell] = digit
        result, kinds = get_solver(name).solve(grid), [step.kind for step in recording.steps]
        counted = (sum(map(kinds.count, PLACED)), sum(map(kinds.count, UNDONE)), leaves)
        assert counted == (result.stats.nodes, result.stats.backtracks, result.stats.dead_ends)
        assert Grid(board) == result.solution if result.solution else not saved
    assert reasons


def test_reasons(cli):
    out = cli("explain", WORKED.line(), "--solvers", ",".join(WATCHABLE)).out
    for sentence in (
        "1  r1c1 is the first blank: try 1\n",
        "1  r2c5 has the fewest candidates, only 6: write 6\n",
        "r2c5 must be 6: it is the cell's only candidate\n",
        "Solved: 86 nodes, 28 backtracks, 2 dead ends.\n" + WORKED_SOLUTION.line(),
    ):
        assert sentence in out
    assert re.search(r"fewest candidates, (\d) and \d: try \1\n", out)
    assert re.search(r"Dead end: r\dc\d has no candidate\n +\d+  Take \d back from r\dc\d\n", out)
    assert re.search(r"is the only place left for (\d) in row \d: write \1\n", out)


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
            .map(cell => cell.matches(".given, .guess, .forced, .deduction") ? cell.innerText : ".")
            .join(""))""")


def test_page(visit, tmp_path):
    odd = BestCellSolver(name="</script><img src=x>")
    explain(WORKED, solvers=[*WATCHABLE, odd]).save(tmp_path / "replay.html")
    page = visit(tmp_path / "replay.html")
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
    assert int(page.input_value("#scrubber")) == pytest.approx(116 / 2, abs=1)

    page.locator("#scrubber").fill(page.get_attribute("#scrubber", "max"))
    assert boards(page) == [WORKED_SOLUTION.line()] * 6
    guessed, forced, dead = re.findall(r"[\d,]+", page.locator(".counters").first.inner_text())
    assert (int(guessed.replace(",", "")) + int(forced.replace(",", "")), dead) == (4706, "1,141")


def test_a_long_search_is_cut_visibly_and_stays_small(visit, tmp_path):
    path = tmp_path / "replay.html"
    explain(SEVENTEEN, solvers=["backtracking"] * 2 + ["cp-sat"], timeout=3).save(path)
    assert path.stat().st_size < 2_000_000
    page = visit(path)
    page.keyboard.press("End")
    assert page.inner_text("#position") == "step 50,001 of 50,001"
    assert "Stopped at the time limit of 3 s" in page.inner_text(".reason")
    assert "Cut after 50,000 steps" in page.inner_text(".caveat")
    assert page.locator(".board").last.inner_text().split() == list(CASES[15]["solution"])


def test_the_reasons_of_inference_and_of_an_ending():
    hard = grids("hard", 18)[17]
    text = str(explain(hard, solvers="propagation,csp:alldiff,csp:first:forward:backjump=yes"))
    assert "Dead end: 7 has no place left in row 2" in text
    assert "Strike 3 and 6 from r1c6: r1c1, r1c5, r1c7 and r1c9 need 1, 3, 5 and 6 between" in text
    assert "Jump back, as no other digit in r4c8 would mend that: take 3 back from r4c8" in text
    text = str(explain(UNSOLVABLE, solvers="best-cell,propagation,csp,sat"))
    assert text.count("No solution, as ") == 4
    assert "No solution, as every branch ends in a dead end" in text
    assert re.search(r"No solution, as (r\dc\d has no candidate|\d has no place left)", text)
    assert "Gave up, as inference alone leaves" in str(explain(hard, solvers="csp:arc:guess=no"))


def test_different_solutions_are_pointed_out():
    assert "more than one solution" in str(explain("." * 16, solvers="best-cell,min-conflicts"))
    assert "differ" not in str(explain(WORKED))


def test_stepping_from_dead_end_to_dead_end(visit, tmp_path):
    explain(grids("hard", 18)[17], solvers="csp:mrv:arc/alldiff").save(tmp_path / "replay.html")
    page = visit(tmp_path / "replay.html", 360)
    assert page.inner_text(".rows").split() == page.inner_text(".columns").split() == [*"123456789"]
    assert page.get_attribute(".reason", "aria-live") == "polite"
    page.locator("#scrubber").fill("3")
    assert page.locator(".board").last.locator("s").all_inner_texts() == ["3", "6"]
    assert page.locator(".board").last.locator(".named").count() == 4
    seen = []
    page.focus("#next-dead-end")
    for key in ["Space", "n"] * 4:
        page.keyboard.press(key)
        seen.append(page.input_value("#scrubber"))
        cell = re.fullmatch(r"Dead end: (\w+) has no candidate\.", page.inner_text(".reason"))[1]
        assert page.inner_text(f".cell[title={cell}]") == "!"
    assert (len(set(seen)), page.inner_text("#play")) == (8, "Play")
    page.keyboard.press("p")
    page.click("#previous-dead-end")
    assert page.input_value("#scrubber") == seen[-3]
    for event in ("pointerdown", "pointermove"):  # a finger that starts to scroll
        page.dispatch_event("canvas", event, {"pointerType": "touch", "buttons": 1})
    assert page.input_value("#scrubber") == seen[-3]
    assert page.locator("#back").bounding_box()["height"] >= 44


def test_an_added_solver_is_watched(cli, tmp_path):
    for name, base in (("ann", "BestCellSolver"), ("bob", "BacktrackingSolver")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "parts.py").write_text(f"from solvers import {base} as BaseSolver")
        (tmp_path / name / "main.py").write_text("import parts\nclass Mine(parts.BaseSolver): pass")
    before = sys.path.copy()
    out = cli("explain", WORKED.line(), "--solvers", "csp", "--add", tmp_path).out
    assert re.findall(r"Solved: ([\d,]+) nodes", out) == ["58", "86", "4,706"]
    assert ("\nann\n" in out, sys.path, "parts" in sys.modules) == (True, before, False)
    for source, cause in [
        ("def solve(board): pass", "only a subclass of Solver"),
        ("import solvers\nclass A(solvers.Solver):\n def search(*_): 1 / 0", "ZeroDivisionError"),
    ]:
        (tmp_path / "odd.py").write_text(source)
        done = cli("explain", WORKED.line(), "--solvers", tmp_path / "odd.py")
        assert (done.status, done.err.count("\n"), cause in done.err) == (2, 1, True)


def test_a_model_is_told_in_its_authors_words():
    domains = {"WA": ["red", "green"], "NT": ["red", "green"], "n": [0, 30], "m": [0, 30]}
    model = Model(domains, [AllDifferent(["WA", "NT"]), AllDifferent("nm")])
    steps = record(get_solver("csp:first:forward"), model, max_steps=99, timeout=None).steps
    words = " ".join(step.words for step in steps)
    for sentence in ("Strike red from NT: WA is red", "Strike 0 from m: n is 0", "write 30"):
        assert sentence in words
