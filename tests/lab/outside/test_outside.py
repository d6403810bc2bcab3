import csv
import html
import json
import re
import shlex
import shutil
import sys
import tempfile

import psutil
import pytest

from solvers import compare, textbook
from solvers.lab.outside.run.answers import last_grid
from solvers.sudoku.formats.symbols import is_full
from tests.helpers import (
    CLASHING,
    UNSOLVABLE,
    WORKED,
    WORKED_SOLUTION,
    grids,
    is_running,
    our_workers,
    posix_only,
)
from tests.lab.outside.submissions import CLASS, FORMS, SLEEPER, program, solver, write_class

pytestmark = pytest.mark.timeout(900)  # hundreds of processes, which Wine is slow to start

SOLUTION = WORKED_SOLUTION.line()


def leftovers():
    marked = ["left-by-a-submission"]
    processes = psutil.process_iter(["cmdline"])
    return [p for p in processes if (p.info["cmdline"] or [])[-1:] == marked and is_running(p)]


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    write_class(folder / "class")
    (folder / "scratch").mkdir()
    before = set((folder / "class").rglob("*"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("solvers.lab.outside.added.LOAD_LIMIT", 3.0)
        patch.setattr("solvers.lab.outside.trial.PATIENCE", 1.0)
        patch.setattr("solvers.lab.harness.workers.supervisor.WARM_UP_LIMIT", 0.5)
        patch.setattr(tempfile, "tempdir", str(folder / "scratch"))
        patch.chdir(folder)
        options = {"solvers": "best-cell", "add": "class", "memory": 250, "out": "out"}
        comparison = compare(WORKED, repeat=2, **options)
    assert set((folder / "class").rglob("*")) == before
    return folder, comparison


@pytest.mark.parametrize("name", CLASS)
def test_each_submission_gets_its_verdict(graded, name):
    _, verdict, reason = CLASS[name]
    runs = [run for run in graded[1].runs if run.solver == name.rstrip("/")]
    assert [run.verdict for run in runs] == [verdict] * 2, runs[0].message
    assert reason in runs[0].message if reason else not runs[0].message
    assert len(runs[0].output) <= 4000


def test_nothing_is_left_behind(graded):
    folder, _ = graded
    assert not our_workers()
    assert not leftovers()
    assert {path.name for path in folder.iterdir()} == {"class", "out", "scratch"}
    assert not list((folder / "scratch").iterdir())
    assert "utils" not in sys.modules


def test_every_submission_is_ranked_and_gets_a_page(graded):
    folder, _ = graded
    assert len(list((folder / "out/feedback").iterdir())) == len(CLASS)
    with open(folder / "out/ranking.csv", newline="") as file:
        places = [(not row["rank"], row["wrong"]) for row in csv.DictReader(file)]
    assert (len(places), places) == (len(CLASS) + 1, sorted(places))


def test_a_feedback_page_and_its_command(graded, cli, visit, monkeypatch):
    folder, _ = graded
    page = visit(folder / "out/feedback/repeats.html", 360)
    assert "r1c1 and r1c2 both hold 5" in page.inner_text(".failure")
    monkeypatch.chdir(folder / "class")
    again = cli(*shlex.split(page.inner_text("#command"))[1:])
    assert (again.status, "r1c1 and r1c2 both hold 5" in again.out) == (1, True)


def test_feedback_shows_the_smallest_failure(tmp_path):
    (tmp_path / "no.py").write_text(solver("return False"))
    small = grids("sizes")[0]
    compare([WORKED, small], solvers=tmp_path / "no.py", out=tmp_path / "out")
    page = html.unescape((tmp_path / "out/feedback/no.html").read_text())
    assert f"compare {small.line()} " in page


@pytest.mark.parametrize("form", FORMS)
def test_forms(tmp_path, form):
    (tmp_path / "mine.py").write_text(FORMS[form])
    runs = compare([WORKED, UNSOLVABLE], solvers=tmp_path / "mine.py", takes=form, timeout=20).runs
    assert [run.verdict for run in runs] == ["solved", "unsolvable"], runs[0].message


def test_submissions_load_no_solver_library(tmp_path):
    heavy = "{'numpy', 'ortools', 'numba', 'constraint', 'pysat', 'matplotlib', 'rich'}"
    for number in range(4):
        check = f"assert not {heavy} & set(sys.modules); return fill(b)"
        (tmp_path / f"s{number}.py").write_text(solver(check))
    runs = compare(WORKED, solvers=["cp-sat", f"{tmp_path}:solve"]).runs
    assert [run.verdict for run in runs] == ["solved"] * 5


def test_the_textbook_and_plain_callables_join():
    specs = ["solvers.textbook:backTrack", "solvers.textbook:resolution_sudoku"]
    solvers = [
        *specs,
        textbook.backTrack,
        lambda b: textbook.backTrack(b),
        lambda b: textbook.backTrack(b),
    ]
    comparison = compare([WORKED, UNSOLVABLE, CLASHING], solvers=solvers, timeout=20)
    assert [run.solver for run in comparison.runs[:5]] == [
        "textbook:backTrack",
        "textbook:resolution_sudoku",
        "backTrack",
        "<lambda>",
        "<lambda>~2",
    ]
    assert [run.verdict for run in comparison.runs] == ["solved"] * 5 + ["unsolvable"] * 5 + [
        "invalid"
    ] * 5


@pytest.mark.skipif(not shutil.which("qqwing"), reason="QQWing is not installed")
def test_qqwing_joins(cli):
    done = cli("compare", "--solvers", "best-cell", "--add", "cmd:qqwing --solve --one-line")
    assert done.status == 0
    assert re.search(r"qqwing +60/60", done.out)
    assert "Times include process start for qqwing" in done.out


@pytest.mark.parametrize(
    ("arguments", "body"),
    [
        ("", "line = input(); print(line, 'nodes 12345678', answer(line), 'done', sep='\\n')"),
        ("{puzzle} ; $HOME", "assert sys.argv[2:] == [';', '$HOME']; print(answer(sys.argv[1]))"),
        ("{input} {output}", "open(sys.argv[2], 'w').write(answer(open(sys.argv[1]).read()))"),
        pytest.param("", f"subprocess.Popen({SLEEPER}); print(answer(input()))", marks=posix_only),
    ],
    ids=["stdin", "argument", "files", "leaves a child"],
)
def test_programs(tmp_path, arguments, body):
    spec = f"{program(tmp_path, body)} {arguments}"
    runs = compare([WORKED, UNSOLVABLE], solvers=spec, timeout=20).runs
    assert [(run.solver, run.verdict) for run in runs] == [
        ("my prog", "solved"),
        ("my prog", "unsolvable"),
    ]
    assert not leftovers()


def test_a_failing_program(tmp_path):
    (run,) = compare(
        WORKED, solvers=program(tmp_path, "sys.exit('out of ideas')"), takes="dots"
    ).runs
    assert (run.verdict, run.message) == ("crashed", "the program exited with status 1")


@pytest.mark.parametrize(
    "text",
    [
        f"{WORKED}\nsolved in 12 ms:\n{WORKED_SOLUTION}\n1 2 3\n",
        f"{SOLUTION[::-1]}\nSolution: {SOLUTION}\n{WORKED.line()}",
        json.dumps({"solution": WORKED_SOLUTION.rows()}),
        "1 2 3 4 5 6 7 8 9\n" + "\n".join(map(str, WORKED_SOLUTION.rows())),
    ],
    ids=["boxed", "line", "json", "headed"],
)
def test_the_answer_is_the_last_complete_grid(text):
    assert "".join(last_grid(text, 9, is_full)) == SOLUTION


def test_a_name_that_is_taken_gains_its_function(tmp_path):
    (tmp_path / "propagation.py").write_text(solver("return fill(b)"))
    runs = compare(WORKED, solvers="propagation", add=[tmp_path / "propagation.py"]).runs
    assert [run.solver for run in runs] == ["propagation", "propagation:solve"]


def test_resuming_notices_a_changed_helper(tmp_path):
    (tmp_path / "mine.py").write_text("import helper\ndef solve(b): return helper.solve(b)")
    (tmp_path / "helper.py").write_text(solver("return fill(b)"))
    options = {"solvers": tmp_path / "mine.py", "out": tmp_path / "out"}
    assert compare(WORKED, **options).runs == compare(WORKED, **options).runs
    (tmp_path / "helper.py").write_text(solver("return False"))
    with pytest.raises(ValueError, match="the source of solver mine changed"):
        compare(WORKED, **options)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--add", "none.py"], "no evident entry point; define solve(board)"),
        (["--add", "two.py:third"], "not define third; name one of two.py:first, two.py:second"),
        (["--add", "missing.py"], "no such file"),
        (["--add", "no.such.module:solve"], "no such file, folder or module"),
        (["--add", "cmd:no-such-program"], "no such program"),
        (["--add", 'cmd:"unclosed'], "No closing quotation"),
        (["--add", "two.py:first", "--takes", "row"], "did you mean 'rows'"),
        (["--takes", "rows"], "goes with --add"),
    ],
    ids=str,
)
def test_bad_specs(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "two.py").write_text("open('ran', 'w')\ndef first(b): pass\ndef second(b): pass")
    (tmp_path / "none.py").write_text("open('ran', 'w')")
    done = cli("compare", "--solvers", "best-cell", *arguments)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert cause in done.err
    assert not (tmp_path / "ran").exists()
