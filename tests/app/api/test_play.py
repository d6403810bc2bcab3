"""The library as an app uses it."""

import re
import subprocess
import sys

import pytest

from solvers import Grid, PuzzleError, UsageError, generate, get_solver, hint, parse, rate
from solvers.lab.puzzles import hints, portfolio
from solvers.lab.puzzles.portfolio import ready
from solvers.rules import AntiKnight, Cage, Diagonal
from tests.helpers import CLASHING, ROOT, UNSOLVABLE, WORKED, WORKED_SOLUTION, grids

IMPOSSIBLE = ".....5.8....6.1.43..........1.5........1.6...3.......553.....61........4........."


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_generate_is_the_command_and_rate_agrees(cli, level):
    made = list(generate(2, level=level, seed=5))
    lines = cli("generate", 2, "--level", level, "--seed", 5).out.splitlines()[2:]
    assert ([grid.line() for grid in made], [*map(rate, lines)]) == (lines, [level] * 2)


def test_generate_with_clues_and_rules():
    (grid,) = generate(size=6, clues=9, rules=[AntiKnight()])
    assert (grid.cells.count(0), grid.rules) == (27, (AntiKnight(),))
    assert get_solver("csp").solve(grid).solution


@pytest.mark.parametrize(
    "options",
    [{"count": -1}, {"size": 7}, {"size": "9"}, {"level": "x"}, {"clues": 82}, {"rules": "x"}],
    ids=str,
)
def test_bad_options_are_refused_at_the_call(options):
    with pytest.raises(UsageError):
        generate(**options)


@pytest.mark.parametrize("source", ["easy", "hard", "extreme", "rules"])
def test_hints_lead_to_the_solution_for_true_reasons(source):
    grid = grids(source)[-1 if source == "rules" else 0]
    solution, reasons = get_solver("cp-sat").solve(grid).solution, []
    while step := hint(grid):
        assert (grid.cells[step.cell], step.digit) == (0, solution.cells[step.cell])
        reasons.append(step.reason)
        assert f"r{step.cell // 9 + 1}c{step.cell % 9 + 1}" in step.reason
        for row, column, digit in re.findall(r"r(\d)c(\d) is not (\d)", step.reason):
            assert solution.rows()[int(row) - 1][int(column) - 1] != int(digit)
        if re.match(r"\d is the only candidate", step.reason):
            assert (
                len({grid.cells[peer] for peer in grid.peers[step.cell]} - {0}) == 8 or grid.rules
            )
        cells = list(grid.cells)
        cells[step.cell] = step.digit
        grid = grid.with_cells(cells)
    assert grid == solution
    assert any(" is not " in reason for reason in reasons) == (source != "easy")


def test_a_hint_says_when_it_looked_at_the_solution(monkeypatch):
    assert "looked up in one of its several solutions" in hint("." * 16).reason
    monkeypatch.setattr(hints, "PATIENCE", 0)
    grid = parse(
        "96.5.42377543...1623....54.629.45.83875..34..14389.6.53164....2.82936....972.136."
    )
    assert "looked up in the solution" in hint(grid).reason


@pytest.mark.parametrize("function", [hint, rate])
def test_errors_say_which(function):
    full_of_clashes = WORKED_SOLUTION.with_cells([1] * 81)
    for grid in (CLASHING, full_of_clashes):
        with pytest.raises(PuzzleError, match="clash: r1c1 and r1c2"):
            function(grid)
    for grid in (UNSOLVABLE, IMPOSSIBLE):
        with pytest.raises(PuzzleError, match="has no solution"):
            function(grid)


def test_clashes_are_all_listed_once():
    assert WORKED.clashes() == WORKED_SOLUTION.clashes() == []
    assert [(each.cells, each.message) for each in parse("11.1" + "." * 12).clashes()] == [
        ((0, 1, 3), "r1c1, r1c2 and r1c4 all hold 1 in row 1"),
        ((0, 1), "r1c1 and r1c2 both hold 1 in box 1"),
    ]
    rules = [AntiKnight(), Diagonal(), Cage(("r1c1", "r1c2"), 7)]
    cells = parse("12....12.......1").cells
    found = [sorted(each.cells) for each in Grid(cells, rules=rules).clashes()]
    assert found == [[0, 6], [1, 7], [6, 15], [0, 15], [0, 1]]


@pytest.mark.parametrize("options", [[], ["--count"]], ids=str)
def test_solve_tries_another_kind_when_one_stalls(cli, monkeypatch, options):
    # Without CP-SAT the turns go round until one is long enough, however busy the machine is.
    monkeypatch.setattr(portfolio, "ready", lambda name: None if name == "cp-sat" else ready(name))
    answer = "0" if options else "unsolvable"
    assert cli("solve", IMPOSSIBLE, *options).out.split() == [answer]
    monkeypatch.setattr("solvers.app.api.solve.LOADING", 0)
    many = "\n".join([WORKED.line()] * 20 + [IMPOSSIBLE]).encode()
    assert cli("solve", *options, stdin=many).out.split()[-1] == answer


WITHOUT_LIBRARIES = """
import solvers
grid = next(solvers.generate(level="hard", seed=1))
assert (solvers.rate(grid), grid.clashes(), grid._repr_html_()) == ("hard", [], None)
assert solvers.hint(grid.line()).digit
assert next(solvers.generate(size=6, rules="killer")).rules
for name in "backtracking best-cell propagation exact-cover csp min-conflicts".split():
    assert solvers.get_solver(name).solve("12" + "." * 14).solution
for use in [
    lambda: solvers.get_solver("cp-sat"),
    lambda: solvers.PythonConstraintSolver,
    lambda: solvers.get_solver("bitboard").solve(grid),
    lambda: solvers.get_solver("sat"),
    lambda: solvers.compare,
    lambda: list(solvers.read_puzzles(sys.argv[1])),
]:
    try:
        use()
    except solvers.UsageError as error:
        print(error)
from solvers.app.cli import main
main(["list"])
"""


def test_without_the_libraries(tmp_path):
    """-S hides every installed package, as after `pip install --no-deps`."""
    (tmp_path / "a.xlsx").write_bytes(b"PK\x03\x04")
    command = [sys.executable, "-S", "-c", "import sys" + WITHOUT_LIBRARIES, tmp_path / "a.xlsx"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    needs = re.findall(r"needs ([\w-]+):|(sat) is not", done.stdout + done.stderr)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    named = ["".join(each) for each in needs]
    assert named[:2] + named[3:4] + named[5:] == [
        *("ortools", "python-constraint2", "sat", "openpyxl", "click")
    ]
