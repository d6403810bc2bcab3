"""Finding out how to call a solver, and what its author is told."""

import html
import json
import re
import shutil
from pathlib import Path

import pytest

from solvers import compare, get_solver, parse
from solvers.lab.harness.store.folder import load
from solvers.lab.outside import choose, trial
from solvers.lab.outside.ways import way_of
from solvers.lab.system import split_command
from tests.helpers import CLASHING, UNSOLVABLE, WORKED, WORKED_SOLUTION, grids
from tests.lab.outside.submissions import FILL, program, solver
from tests.lab.outside.ways import FAULTY, WAYS, write_ways

pytestmark = pytest.mark.timeout(900)  # hundreds of processes, which Wine is slow to start

OTHER = grids("easy")[0]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def page_of(out, name):
    return html.unescape((out / f"feedback/{name}.html").read_text(encoding="utf-8"))


def command_on(page):
    return split_command(re.search('id="command">(.*?)</pre>', page, re.S)[1])[1:]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ways")
    right, faulty = write_ways(folder / "right", FILL), write_ways(folder / "faulty", FAULTY)
    before = set(folder.rglob("*"))
    options = {"timeout": 20, "jobs": 2}
    twins = compare(WORKED, solvers=faulty, **options)
    compare([WORKED, UNSOLVABLE, OTHER], solvers=right, out=folder / "out", **options)
    assert {p for p in folder.rglob("*") if "out" not in p.relative_to(folder).parts} == before
    return folder / "out", *load(folder / "out"), twins.runs


@pytest.mark.parametrize("name", WAYS)
def test_each_way_is_found_and_its_faulty_twin_is_caught(graded, name):
    out, manifest, runs, twins = graded
    verdicts = [run.verdict for run in sorted(runs, key=lambda r: r.puzzle) if run.solver == name]
    assert verdicts == ["solved", "unsolvable", "solved"]
    assert WAYS[name][1] in str(way_of(manifest, name))
    report = html.unescape((out / "report.html").read_text(encoding="utf-8"))
    assert str(way_of(manifest, name)) in page_of(out, name)
    assert str(way_of(manifest, name)) in report
    (twin,) = (run for run in twins if run.solver == name)
    assert (twin.verdict, "in column" in twin.message) == ("wrong", True), twin.message


def test_the_confirming_puzzle_is_proper_and_needs_search():
    grid = parse(trial.NEEDS_SEARCH)
    assert get_solver("propagation").count(grid) == 1
    for name in ("propagation", "backtracking", "best-cell"):
        assert 0 < get_solver(name).solve(grid).stats.dead_ends < 30


SINGLES = FILL.replace("fill", "singles").replace("*box}):", "*box})[:1]:")
RIGHT = {
    "slow_demo": solver("return fill(b)") + "import time\ntime.sleep(300)",
    "endless_demo": solver("return fill(b)") + "while True: solve([[0] * 9 for _ in range(9)])",
    "failing_demo": solver("return fill(b)") + "import no_such_plots\nopen('gone.txt')\nexit()",
    "asking_demo": "size = input('Size? ')\n" + solver("return fill(b)"),
    "set_up_below": solver("return TABLE[0](b)") + "TABLE = []\nprint(1 / 0)\nTABLE.append(fill)",
    "prints_then_exits": solver("print(b if fill(b) else ''); sys.exit()"),
    "counts_no_guesses": solver("fill(b); return 0"),
    "lambdas": solver("go = lambda: fill(b)\nreturn go()", "first = lambda b: b[0]\nprint(1)"),
    "slow_to_start": solver("time.sleep(0.6); return fill(b)"),
    "greedy_helper": SINGLES + FILL,
    "modelled_in_main": f"""
import constraint
def main():
    text = {OTHER.line()!r}
    problem = constraint.Problem()
    for n, mark in enumerate(text):
        problem.addVariable(n, list(range(1, 10)) if mark == "." else [int(mark)])
    for unit in {OTHER.units}:
        problem.addConstraint(constraint.AllDifferentConstraint(), unit)
    print([digit for _, digit in sorted(problem.getSolution().items())])
if __name__ == "__main__":
    main()""",
    "heuristic": """
from solvers import CspSolver
def fewest(csp):
    return min(csp.unassigned, key=lambda cell: len(csp.legal_values(cell)))
mine = CspSolver(order=fewest, inference="forward")""",
    "data/main.py": solver("return open('words/a.txt').read() and fill(b)"),
    "data/words/a.txt": "data",
    "writer/main.py": solver("open(__file__ + '.log', 'w').close(); return fill(b)"),
    "package/main.py": "from sudoku.parts import fill\ndef solve(b): return fill(b)",
    "package/parts.py": FILL + "print(input())",
    "nested/README.md": "",
    "nested/src/solver.py": solver("return fill(b)"),
}


def test_what_students_do_around_their_solver(tmp_path):
    files = {n if "." in n else f"{n}.py": text for n, text in RIGHT.items()}
    write(tmp_path, files)
    before = set(tmp_path.rglob("*"))
    runs = compare(WORKED, solvers=tmp_path, timeout=20, jobs=2).runs
    assert {run.solver: run.verdict for run in runs} == {
        name.partition("/")[0]: "solved" for name in RIGHT
    }
    assert set(tmp_path.rglob("*")) == before


def test_one_that_cannot_be_connected_is_not_wrong(tmp_path):
    unknown = {"own_blank": "def solve(b): return all(c != set() for r in b for c in r)"}
    unknown["own_answer"] = f"exec({FILL!r})\ndef solve(b): return str(fill([list(r) for r in b]))"
    unknown["own_puzzle"] = f"import sys\nprint({WORKED_SOLUTION.line()!r}, len(sys.argv))"
    write(tmp_path, {f"{name}.py": text for name, text in unknown.items()})
    comparison = compare(WORKED, solvers=tmp_path)
    assert comparison.agree
    for run in comparison.runs:
        assert (run.verdict, "could not be connected" in run.message) == ("crashed", True)
        assert f"{run.solver}.py" in run.message.partition("Tried ")[2]
        assert "  def solve(board):" in run.message
    assert choose.WRAPPER.count("\n") == 2


@pytest.mark.parametrize(
    ("source", "verdict", "cause"),
    [
        (FILL.replace("range(1, 10)", "range(1, 9)"), "wrong", "no solution, but"),
        (FILL.replace("sorted", "srted"), "crashed", "NameError"),
        (FILL + "def magic(b): fill(b); b[0][0] = b[0][1]", "wrong", "both hold"),
        (solver("return TABLE(b)") + "TABLE = open('gone.txt')", "crashed", "gone.txt"),
        (solver("raise EOFError('pickle')"), "crashed", "raise EOFError('pickle')$"),
        (
            "import solvers\nclass A(solvers.Solver):\n def search(*_): [] + 1",
            "crashed",
            r"TypeError(?!.*--takes)",
        ),
    ],
)
def test_a_faulty_solver_gets_its_real_fault(tmp_path, source, verdict, cause):
    (tmp_path / "mine.py").write_text(source)
    (run,) = compare(WORKED, solvers=tmp_path / "mine.py", timeout=20).runs
    assert run.verdict == verdict
    assert re.search(cause.replace("('pickle')", r"\('pickle'\)"), run.message, re.S), run.message


def test_what_the_user_names_is_never_overruled(tmp_path, cli):
    file = tmp_path / "mine.py"
    file.write_text(solver("b[8][8] + 0; return fill(b)") + "def other(b): return b[0][0] < 0")
    for options in ({"solvers": f"{file}:other"}, {"solvers": file, "takes": "line"}):
        assert compare(WORKED, **options).runs[0].verdict == "crashed"
    options = ["--solvers", file, "--takes", "line", "--takes", "rows"]
    done = cli("compare", WORKED.line(), *options)
    assert (done.status, "only the last counts (rows)" in done.err) == (0, True)


def test_a_resume_reuses_the_way(tmp_path, monkeypatch):
    file, out = write_ways(tmp_path / "ways", FILL) / "in_tuple.py", tmp_path / "out"
    compare([WORKED, OTHER], solvers=file, out=out, timeout=20)
    (out / "runs.jsonl").write_text((out / "runs.jsonl").read_text().splitlines(True)[0])
    monkeypatch.delattr(trial.Trial, "attempt")
    runs = compare([WORKED, OTHER], solvers=file, out=out, timeout=20).runs
    assert [run.verdict for run in runs] == ["solved"] * 2
    with pytest.raises(ValueError, match="a way that --add or --takes rules out"):
        compare([WORKED, OTHER], solvers=file, out=out, timeout=20, takes="flat")


def test_format_1_resumes_in_the_way_that_it_assumed(tmp_path):
    file, out = tmp_path / "mine.py", tmp_path / "out"
    file.write_text(solver("return fill(b)"))
    compare([WORKED, OTHER], solvers=f"{file}:fill", out=out, timeout=20)
    manifest = json.loads((out / "manifest.json").read_text())
    source = manifest.pop("ways") and manifest["solvers"]["mine"]["source"]
    settings = {"kind": "function", "add": f"{file}:fill", "takes": "rows", "source": source}
    manifest |= {"format": 1, "solvers": {"mine": settings}}
    (out / "manifest.json").write_text(json.dumps(manifest))
    (out / "runs.jsonl").write_text((out / "runs.jsonl").read_text().splitlines(True)[0])
    assert len(compare([WORKED, OTHER], solvers=file, out=out, timeout=20).runs) == 2
    assert way_of(load(out)[0], "mine").call == "fill(puzzle)"


@pytest.mark.parametrize(
    ("body", "way"),
    [
        ("print(answer(sys.argv[1]))", "as the argument"),
        ("print(answer(''.join(sys.stdin.read().split(' ', 99)).replace('\\n', '')))", "input"),
        ("open('output.txt', 'w').write(answer(open(sys.argv[1]).read()))", "file output.txt"),
        ("open('beside.cfg'); print(answer(input()))", "what it prints"),
    ],
)
def test_a_command_is_tried_too(tmp_path, monkeypatch, body, way):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "beside.cfg").touch()
    spec = program(Path(), body)
    runs = compare([WORKED, UNSOLVABLE], solvers=spec, timeout=20, out="out").runs
    assert [run.verdict for run in runs] == ["solved", "unsolvable"]
    assert way in str(way_of(load(Path("out"))[0], "my prog"))
    assert {path.name for path in tmp_path.iterdir()} == {"beside.cfg", "my prog.py", "out"}


@pytest.mark.usefixtures("with_second_tries")
def test_feedback_works_in_a_folder_with_only_the_students_file(tmp_path, cli, monkeypatch):
    files = {
        "class/ann.py": FAULTY,
        "class/bob/mine.py": solver("fill(b); b[0][0] = b[0][1]"),
        "class/cyd.py": solver("seen.append(1); return len(seen) == 1 and fill(b)", "seen = []"),
        "class/dee.py": solver("while b[0][0] == b[0][1] != 0: pass\nreturn fill(b)"),
    }
    write(tmp_path, files)
    out, full = tmp_path / "out", WORKED_SOLUTION
    compare([full, WORKED, CLASHING], solvers=tmp_path / "class", out=out, timeout=0.5)
    assert f"compare {WORKED.line()} " in page_of(out, "bob")
    assert "alone in a new process, it gets this puzzle right" in page_of(out, "cyd")
    assert "what ran before" not in page_of(out, "bob")
    assert "givens clash, which is worth checking before a search: r1c1" in page_of(out, "dee")
    for name, file in zip(["ann", "bob", "cyd"], files, strict=False):
        (home := tmp_path / name).mkdir()
        shutil.copy(tmp_path / file, home)
        monkeypatch.chdir(home)
        assert str(tmp_path) not in page_of(out, name)
        again = cli(*command_on(page_of(out, name)))
        assert (again.status, "WRONG" in again.out) == (1, True)


@pytest.mark.parametrize(
    ("denial", "false_denial"),
    [
        ("raise ValueError('No')", "crashed"),
        ("sys.exit('No')", "crashed"),
        ("return 'No solution'", "wrong"),
        ("b[0][b[0].index(0)] = 1; return b", "wrong"),
    ],
)
def test_each_way_of_saying_no_is_right_only_when_true(tmp_path, denial, false_denial):
    body = f"if b != {OTHER.rows()} and fill(b): return b\n{denial}"
    (tmp_path / "mine.py").write_text(solver(body))
    runs = compare([WORKED, UNSOLVABLE, OTHER], solvers=tmp_path / "mine.py", timeout=20).runs
    assert [run.verdict for run in runs] == ["solved", "unsolvable", false_denial]


def test_solving_only_the_easy_puzzle_does_not_settle_the_way(tmp_path):
    source = f"exec({SINGLES + FILL!r})\n"
    source += "def a_solver(b): return singles(b)\ndef b_solver(b): return fill(b)"
    (tmp_path / "mine.py").write_text(source)
    assert compare(WORKED, solvers=tmp_path / "mine.py", timeout=20).runs[0].verdict == "solved"


def test_a_script_that_crashes_whatever_it_is_given_was_not_connected(tmp_path):
    (tmp_path / "mine.py").write_text("import sys\nprint(len(sys.argv) / 0)")
    (run,) = compare(WORKED, solvers=tmp_path / "mine.py", timeout=20).runs
    assert (run.stage, run.cause) == ("loading", "not connected")


CELL_BY_CELL = """
class Sudoku:
    def __init__(self, board): self.board = board
    def get_cell_solution(self, r, c):
        return False if 0 in sum(self.board, []) else self.board[r][c]
def solver(board, calls):
    calls.append(Sudoku(board).get_cell_solution(0, 0))
"""
UNCALLABLE = {
    "helper": CELL_BY_CELL,
    "checker": "def is_complete(b): return all(all(row) for row in b)",
    "search": FILL.replace("True\n", "DONE[0]\n")
    + "DONE = [0]\ndef solver(b, c): DONE[0] = c; fill(b)",
}


def test_only_what_tries_to_solve_the_whole_puzzle_can_be_wrong(tmp_path):
    write(tmp_path, {f"{name}.py": text for name, text in UNCALLABLE.items()})
    runs = compare(WORKED, solvers=tmp_path, timeout=20).runs
    assert {run.solver: run.verdict for run in runs} == dict.fromkeys(UNCALLABLE, "crashed")
    assert all("  def solve(board):" in run.message for run in runs)


def test_every_file_of_a_class_is_accounted_for(tmp_path, cli):
    files = {
        "ann/draft.py": solver("return fill(b)"),
        "ann/sudoku.py": solver("fill(b); b[0][0] = b[0][1]"),
        "bob/main.py": "import core\ndef solve(b): return core.solve(b)",
        "bob/core.py": solver("return fill(b)"),
        "Dee.java": "",
    }
    write(tmp_path / "class", files)
    options = ["--solvers", tmp_path / "class", "--timeout", 20, "--out", tmp_path / "out"]
    done = cli("compare", WORKED.line(), *options)
    note = "several of its files hold a solver: draft.py was judged, and sudoku.py not"
    texts = [done.out, (tmp_path / "out/ranking.csv").read_text(), page_of(tmp_path / "out", "ann")]
    assert [" ".join(text.split()).count(note[:21]) for text in texts] == [1, 1, 1]
    assert note in texts[1]
    assert "takes no such files: Dee.java. " in done.err


def test_a_program_that_prints_a_half_filled_grid_is_shown_its_blanks(tmp_path):
    spec = program(tmp_path, "line = input(); print(answer(line)[:72] + line[72:])")
    (run,) = compare(WORKED, solvers=spec, takes="dots", timeout=20).runs
    assert (run.verdict, run.message) == ("wrong", "r9c1 is still blank (8 blanks are left)")
    assert run.solutions[0].endswith("...7.....")


def test_a_solver_for_9x9_does_not_support_other_sizes(tmp_path):
    (tmp_path / "mine.py").write_text(solver("return fill(b)"))
    runs = compare("sizes", limit=2, solvers=tmp_path / "mine.py", timeout=20).runs
    assert {run.verdict for run in runs} == {"unsupported"}
    assert "def solve" not in runs[0].message
