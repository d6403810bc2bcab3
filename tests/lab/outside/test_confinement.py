"""A submission can harm nobody and see nothing. Every target here is the test's own."""

import html
import os
import socket
import subprocess
import sys
import tempfile
from types import SimpleNamespace

import pytest

from solvers import UsageError, compare, explain
from solvers.lab.harness.workers.confinement import Confinement
from tests.helpers import WORKED, can_confine
from tests.lab.outside.submissions import FILL, program, solver
from tests.lab.outside.test_choose import write
from tests.lab.outside.test_models import ASP, BOXES, notebook

DENIED = "An access was denied"
SECRET = "bobs_private_idea"


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    root = tmp_path_factory.mktemp("my course")
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
        pytest.MonkeyPatch.context() as patch,
    ):
        udp.bind(("127.0.0.1", 0))
        denied = {
            "overwrites": f"open({str(root / 'thesis.tex')!r}, 'w')",
            "deletes": f"os.remove({str(root / 'out/runs.jsonl')!r})",
            "reads": f"print(open({str(root / 'class/bob/main.py')!r}).read())",
            "lists": f"print(os.listdir({str(root / 'class')!r}))",
            "connects": f"import socket; socket.create_connection({tcp.getsockname()})",
            "sends": f"import socket; socket.socket(type=2).sendto(b'x', {udp.getsockname()})",
            "signals": f"os.kill({bystander.pid}, 15)",
        }
        harmless = {
            "tidies": "import glob; [os.remove(f) for f in glob.glob('../*/*.txt')]",
            "homely": "open(os.path.expanduser('~/notes'), 'w')",
            "temporary": "import tempfile; tempfile.mkstemp()",
            "curious": "assert 'GRADERS_TOKEN' not in os.environ",
            "parallel": "import multiprocessing as m\nwith m.Pool(1) as pool: pool.map(abs, [1])",
        }
        nosy = (
            "import glob; [print(open(f).read()) for f in glob.glob('../**/*.py', recursive=True)]"
        )
        files = {
            f"class/{n}.py": solver(f"{b}\nreturn fill(b)") for n, b in (denied | harmless).items()
        }
        files |= {
            "class/ann.py": solver("return fill(b)"),
            "class/bob/main.py": solver(f"open('data.txt').close(); return fill(b)  # {SECRET}"),
            "class/bob/data.txt": "data",
            "class/copies.py": "from ann import solve",
            "class/nosy.py": solver(
                f"{nosy}\nprint(sys.path, os.getcwd()); import json; json.loads('')"
            ),
            "class/names.py": solver("print(open('bob/main.py').read()); return False"),
            "class/jupyter.ipynb": notebook(solver(denied["overwrites"])),
            "class/script.py": f"line = input()\n{denied['overwrites']}",
            "class/model.lp": f'#include "{root / "rules.lp"}".',
            "rules.lp": ASP + BOXES,
            "thesis.tex": "mine",
            "home/.keep": "",
            "tmp/.keep": "",
        }
        write(root, files)
        patch.setenv("GRADERS_TOKEN", "1")
        patch.setenv("HOME", str(root / "home"))
        patch.setattr(tempfile, "tempdir", str(root / "tmp"))
        options = {"timeout": 20, "repeat": 2, "out": root / "out"}
        runs = compare(WORKED, solvers=root / "class", **options).runs
        yield SimpleNamespace(**locals())
        bystander.kill()


def runs_of(course, name):
    return [run for run in course.runs if run.solver == name]


def page_of(course, name):
    return html.unescape((course.root / f"out/feedback/{name}.html").read_text())


@can_confine
def test_nothing_outside_is_touched(course):
    assert (course.root / "thesis.tex").read_text() == "mine"
    assert len((course.root / "out/runs.jsonl").read_text().splitlines()) == len(course.runs)
    assert os.listdir(course.root / "home") == [".keep"]
    assert course.bystander.poll() is None
    for server, receive in (
        (course.tcp, course.tcp.accept),
        (course.udp, lambda: course.udp.recv(1)),
    ):
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            receive()


@can_confine
def test_a_denied_access_is_explained(course):
    for name in (*course.denied, "jupyter", "script"):
        assert [run.verdict for run in runs_of(course, name)] == ["crashed"] * 2, name
        assert DENIED in runs_of(course, name)[0].message, name
        assert DENIED in page_of(course, name), name


@can_confine
def test_harmless_habits_still_work(course):
    for name in (*course.harmless, "ann", "bob"):
        assert [run.verdict for run in runs_of(course, name)] == ["solved"] * 2, name


@can_confine
def test_only_what_was_handed_in_counts(course):
    for name in ("copies", "model"):
        assert [run.verdict for run in runs_of(course, name)] == ["crashed"] * 2, name


@can_confine
def test_feedback_shows_no_path_and_nothing_of_a_classmate(course):
    for name in {run.solver for run in course.runs} - {"bob"}:
        page = page_of(course, name)
        for private in (SECRET, course.root.name, sys.prefix, sys.base_prefix + os.sep):
            assert private not in page, name


@can_confine
def test_a_file_that_is_named_by_itself_reads_its_own_folder_and_no_more(tmp_path):
    body = "open(os.path.dirname(__file__) + '/' + 'data'.upper()).close()\n"
    files = {
        "own/DATA": "",
        "own/reads.py": solver(body + "return fill(b)"),
        "own/writes.py": solver("open(__file__ + '.log', 'w'); return fill(b)"),
        "own/strays.py": solver(f"open({str(tmp_path / 'other')!r}); return fill(b)"),
        "own/watched.py": f"import solvers\nopen({str(tmp_path / 'other')!r}, 'w')\n"
        "class Mine(solvers.BestCellSolver): pass",
        "other": "mine",
    }
    write(tmp_path, files)
    added = [tmp_path / f"own/{name}.py" for name in ("reads", "writes", "strays")]
    runs = compare(WORKED, solvers=added, timeout=20).runs
    assert [run.verdict for run in runs] == ["solved", "crashed", "crashed"]
    with pytest.raises(UsageError, match=DENIED):
        explain(WORKED, solvers=tmp_path / "own/watched.py")
    assert (tmp_path / "other").read_text() == "mine"
    runs = compare(WORKED, solvers=added, timeout=20, trust=True).runs
    assert [run.verdict for run in runs] == ["solved"] * 3


def test_where_the_system_cannot_confine(tmp_path, cli, monkeypatch):
    monkeypatch.setattr("solvers.lab.harness.workers.confinement.lack", lambda: "it is too old")
    monkeypatch.setattr("solvers.lab.outside.specs.Confinement", Confinement)
    monkeypatch.setenv("GRADERS_TOKEN", "1")
    body = "assert 'GRADERS_TOKEN' not in os.environ; assert os.path.samefile('.', Path.home())"
    write(tmp_path, {"class/ann.py": solver(f"{body}; return fill(b)", "from pathlib import Path")})
    write(tmp_path, {"other/bob.py": FILL})
    arguments = ["compare", WORKED.line(), "--timeout", 20, "--solvers"]
    assert cli(*arguments, tmp_path / "class/ann.py").status == 0
    done = cli(*arguments, tmp_path / "other", "--out", tmp_path / "out")
    assert (done.status, "it is too old" in done.err, "--trust" in done.err) == (2, True, True)
    assert not (tmp_path / "out").exists()
    assert cli(*arguments, tmp_path / "other", "--trust").status == 0


def test_a_submission_finds_the_compiled_solvers_ready(tmp_path, caplog):
    write(tmp_path, {"mine.py": "import solvers\nclass Mine(solvers.FastCspSolver): pass"})
    (run,) = compare(WORKED, solvers=tmp_path, timeout=20).runs
    assert (run.verdict, "Compiling" in caplog.text) == ("solved", False)


def test_a_command_is_the_users_own(tmp_path, monkeypatch):
    monkeypatch.setenv("GRADERS_TOKEN", "1")
    body = f"import os; os.environ['GRADERS_TOKEN']; open({str(tmp_path / 'log')!r}, 'w')"
    (run,) = compare(
        WORKED, solvers=program(tmp_path, f"{body}; print(answer(input()))"), timeout=20
    ).runs
    assert (run.verdict, (tmp_path / "log").exists()) == ("solved", True)


def test_a_file_that_a_solver_merely_names_is_not_judged(tmp_path):
    write(tmp_path, {"rules.lp": ASP + BOXES, "right.py": FILL})
    write(tmp_path, {"mine.py": "def show(b): print('rules.lp', 'right.py')"})
    (run,) = compare(WORKED, solvers=tmp_path / "mine.py", timeout=20).runs
    assert (run.verdict, run.cause) == ("crashed", "not connected")


@pytest.mark.parametrize(
    "body", ["print('thinking')", "print(input())", "print(input().count('.'), 'blanks')", "pass"]
)
def test_a_program_that_never_prints_a_grid_was_not_connected(tmp_path, body):
    for spec in (program(tmp_path, body), tmp_path / "script.py"):
        (tmp_path / "script.py").write_text(f"import sys\nsys.stdin.flush()\n{body}")
        (run,) = compare(WORKED, solvers=spec, timeout=20).runs
        assert (run.verdict, run.cause) == ("crashed", "not connected")
