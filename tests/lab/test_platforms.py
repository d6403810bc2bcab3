"""Where Windows and macOS differ from Linux. Most of it can be tested anywhere."""

import itertools
import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest

from solvers import compare, read_puzzles
from solvers.app.cli import _expanded
from solvers.errors import what_it_needs
from solvers.lab import system
from solvers.lab.harness.run import fate, was_killed
from solvers.lab.harness.workers.process_tree import ProcessTree
from tests.helpers import COMMAND, ROOT, WORKED
from tests.lab.harness import rogues
from tests.lab.outside.submissions import program, solver


@pytest.fixture
def as_on_windows(monkeypatch):
    monkeypatch.setattr(system, "sys", SimpleNamespace(platform="win32"))


@pytest.fixture
def bystander():
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as process:
        yield process
        process.kill()


def test_a_program_that_has_a_dead_workers_id_is_left_alone(bystander):
    assert bystander.pid in [p.pid for p in ProcessTree(psutil.Process().pid, "x").descendants()]
    for pid in (psutil.Process().pid, bystander.pid):  # as the worker's child, and as the worker
        tree = ProcessTree(pid, "no such mark")
        tree.leader = SimpleNamespace(is_running=lambda: False)  # as psutil says of a reused id
        assert not tree.descendants()
    tree.end()
    with pytest.raises(subprocess.TimeoutExpired):
        bystander.wait(0.2)


@pytest.mark.timeout(60)
def test_a_looping_solver_is_ended_although_the_clock_is_set(tmp_path, monkeypatch):
    real, steps = psutil.Process.create_time, itertools.count()
    monkeypatch.setattr(psutil.Process, "create_time", lambda self: real(self) + next(steps))
    (run,) = compare(WORKED, solvers=rogues.Moody("spin", WORKED), timeout=0.2).runs
    assert run.verdict == "timeout"


def test_an_unreadable_environment_is_passed_over(monkeypatch):
    def environ(process):
        raise SystemError

    monkeypatch.setattr(psutil.Process, "environ", environ)
    assert ProcessTree(-1, "mark").descendants() == []


def test_pythons_resource_tracker_is_no_leftover(tmp_path):
    body = "import multiprocessing; multiprocessing.get_context('spawn').Lock(); return fill(b)"
    (tmp_path / "mine.py").write_text(solver(body))
    (run,) = compare(WORKED, solvers=tmp_path / "mine.py", timeout=20).runs
    assert (run.verdict, run.message) == ("solved", "")


def test_exit_statuses():
    assert fate(0xC0000005) == "was killed by an access violation (0xC0000005)"
    assert [*map(was_killed, (0, 1, 0xFFFFFFFF, -11, 0xC00000FD))] == [False] * 3 + [True] * 2


def test_a_program_that_dies_after_its_answer_has_crashed(tmp_path):
    death = "os._exit(0xC0000005 - 2**32) if os.name == 'nt' else os.abort()"
    spec = program(tmp_path, f"import os; print(answer(input()), flush=True); {death}")
    (run,) = compare(WORKED, solvers=spec, timeout=20).runs
    assert (run.verdict, "was killed by" in run.message) == ("crashed", True)


def test_wildcards(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("b.txt", "a[1].txt"):
        (tmp_path / name).touch()
    words = ["*.txt", "a[1].*", "*.csv", "*" * 81]
    assert _expanded(words) == ["a[1].txt", "b.txt", "a[1].txt", *words[2:]]


def test_a_closed_pipe_ends_quietly():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "generate", "9999", "--size", "4"], cwd=ROOT, **pipes) as run:
        run.stdout.readline()
        run.stdout.close()
        assert (run.stderr.read(), run.wait()) == (b"", 0)


def test_dots_are_no_path(as_on_windows, tmp_path, monkeypatch):
    monkeypatch.setattr("os.path.exists", lambda name: True)
    assert [*map(system.is_path, ["." * 81, "..", "a/."])] == [False, True, True]


def test_commands_on_windows(as_on_windows, tmp_path, monkeypatch):
    words = system.split_command(r"""C:\bin\a --in="my dir/x" it's""")
    assert words == [r"C:\bin\a", "--in=my dir/x", "it's"]
    assert system.join_command(['{"a":1}', "a&b", "c:\\"]) == r'"{\"a\":1}" "a&b" "c:\\"'
    monkeypatch.setenv("PATHEXT", ".com;.exe")
    (tmp_path / "solver.exe").touch(0o755)
    assert system.program_named(str(tmp_path / "solver")) == str(tmp_path / "solver.exe")


def test_printed_commands_use_quotes_that_every_shell_takes():
    assert system.join_command(["--add", "cmd:java Solver"]) == '--add "cmd:java Solver"'
    if sys.platform != "win32":
        assert system.join_command(["$(a) b"]) == "'$(a) b'"


def test_litter_blocks_nothing(tmp_path):
    for name in ("in/desktop.ini", "in/Thumbs.db", "out/Desktop.ini"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(b"\0\1")
    (tmp_path / "in/a.txt").write_text(WORKED.line())
    assert len(list(read_puzzles(tmp_path / "in"))) == 1
    assert compare(tmp_path / "in", solvers="csp", out=tmp_path / "out").agree


def test_a_file_open_in_excel_gets_a_hint_and_holds_up_nothing(tmp_path, cli, monkeypatch):
    real = type(tmp_path).replace

    def locked(draft, target):
        if target.name == "ranking.csv":
            raise PermissionError(13, "Access is denied")
        return real(draft, target)

    compare(WORKED, solvers="csp", out=tmp_path)
    (tmp_path / "report.html").unlink()
    monkeypatch.setattr(type(tmp_path), "replace", locked)
    done = cli("report", tmp_path)
    assert (done.status, "such as Excel, close it" in done.err) == (2, True)
    assert (tmp_path / "report.html").exists()


def test_a_missing_redistributable_is_named():
    assert "Visual C++" in what_it_needs(ImportError("DLL load failed while importing x"))
