"""What goes wrong around a solver is not held against it, and never ends in a traceback."""

import json
import os
import subprocess
import sys
import time

import psutil
import pytest

from solvers import BitboardSolver, PropagationSolver, compare, explain
from solvers.lab.harness.workers.process_tree import start_module
from tests.helpers import COMMAND, ROOT, WORKED, assert_all_end, posix_only, python, wait_until
from tests.lab.harness.rogues import Forger, Reporter
from tests.lab.outside.submissions import program, solver

LINE = WORKED.line()


def stored(folder):
    return [json.loads(line) for line in (folder / "runs.jsonl").read_text().splitlines()]


def stalling(tmp_path, seconds):
    """A solver that, the first time it sees the worked puzzle, leaves a mark and takes a while."""
    mark = tmp_path / "mark"
    (tmp_path / "mine.py").write_text(
        solver(f"""
        if b == {WORKED.rows()} and not os.path.exists({str(mark)!r}):
            open({str(mark)!r}, "w").close()
            time.sleep({seconds})
        return fill(b)""")
    )
    return [*COMMAND, "compare", LINE, "--solvers", tmp_path / "mine.py", "--json", "--trust"], mark


@posix_only
@pytest.mark.parametrize("everything", [False, True], ids=["ctrl-z", "sleep"])
def test_a_run_during_a_pause_is_done_again(tmp_path, everything):
    command, mark = stalling(tmp_path, 0.8)
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as child:
        wait_until(mark.exists)
        main = psutil.Process(child.pid)
        paused = [main, *main.children() * everything]
        for process in paused:
            process.suspend()
        time.sleep(1.5)
        for process in reversed(paused):
            process.resume()
        (run,) = json.loads(child.communicate()[0])["runs"]
    assert (run["verdict"], run["seconds"] < 0.8) == ("solved", True)


@posix_only
def test_a_shutdown_stores_no_crash(tmp_path):
    command, mark = stalling(tmp_path, 60)
    command += ["--timeout", "100", "--out", tmp_path / "out"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL) as child:
        wait_until(mark.exists)
        workers = psutil.Process(child.pid).children()
        for worker in workers:
            worker.terminate()
        time.sleep(0.5)
        child.terminate()
    assert_all_end(workers)
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    assert [run["verdict"] for run in stored(tmp_path / "out")] == ["solved"]


@posix_only
def test_a_program_that_is_told_to_end_runs_again_but_not_for_ever(tmp_path):
    mark = tmp_path / "mark"
    once = program(
        tmp_path,
        f"""import os
line = input()
if line == {LINE!r} and not os.path.exists({str(mark)!r}):
    open({str(mark)!r}, "w").close()
    os.kill(os.getpid(), 15)
print(answer(line))""",
    )
    always = tmp_path / "always.py"
    always.write_text(solver("os.kill(os.getpid(), 15)"))
    runs = compare(WORKED, solvers=[once, always], timeout=20).runs
    assert [run.verdict for run in runs] == ["solved", "crashed"]
    assert "SIGTERM" in runs[1].message


@pytest.mark.parametrize("is_added", [False, True], ids=["ours", "added"])
@pytest.mark.parametrize(("failures", "verdict"), [(2, "solved"), (100, "crashed")])
def test_a_worker_that_fails_to_start_is_started_again_but_not_for_ever(
    tmp_path, monkeypatch, is_added, failures, verdict
):
    modules = iter(["no_such_worker"] * failures)
    monkeypatch.setattr(
        "solvers.lab.harness.workers.process.start_module",
        lambda module, **options: start_module(next(modules, module), **options),
    )
    mine = tmp_path / "mine.py"
    mine.write_text(solver("return fill(b)"))
    (run,) = compare(WORKED, solvers=mine if is_added else "best-cell", timeout=20).runs
    assert (run.verdict, "no_such_worker" in run.output) == (verdict, verdict == "crashed")


@pytest.fixture
def no_plots(monkeypatch):
    monkeypatch.setattr("solvers.lab.views.files.plots_of", lambda *_: [])


@pytest.mark.parametrize("mend", ["what it needs", "its source"])
def test_a_solver_that_failed_to_load_is_tried_again(cli, tmp_path, no_plots, mend):
    mine, needed = tmp_path / "mine.py", tmp_path / "needed"
    mine.write_text(solver("return fill(b)", f"open({str(needed)!r})"))
    arguments = ["compare", LINE, "--solvers", "best-cell", "--add", mine, "--out", tmp_path / "o"]
    assert cli(*arguments).status == 1
    first = stored(tmp_path / "o")[0]
    needed.touch() if mend == "what it needs" else mine.write_text(solver("return fill(b)"))
    assert cli(*arguments).status == cli(*arguments).status == 0
    assert [run["verdict"] for run in stored(tmp_path / "o")] == ["solved", "solved"]
    assert stored(tmp_path / "o")[0] == first


def test_retry_runs_the_failed_runs_again_and_no_others(cli, tmp_path, no_plots):
    mine, mended, out = tmp_path / "mine.py", tmp_path / "mended", tmp_path / "out"
    body = f"assert b != {WORKED.rows()} or os.path.exists({str(mended)!r}); return fill(b)"
    mine.write_text(solver(body))
    arguments = ["compare", LINE, "easy", "--limit", 1, "--solvers", mine, "--out", out]
    assert cli(*arguments).status == 1
    mended.touch()
    assert cli(*arguments).status == 1
    before = stored(out)
    mine.write_text(solver("return fill(b)"))
    assert "source of solver mine changed" in cli(*arguments).err
    assert stored(out) == before
    mine.write_text(solver(body))
    assert cli(*arguments, "--retry").status == 0
    assert (stored(out)[0], stored(out)[1]["verdict"]) == (before[1], "solved")
    assert "--retry goes with --out" in cli("compare", "--retry").err


def test_a_counter_that_is_no_number_costs_only_that_run():
    bad = [Reporter(count) for count in ([1], "x", float("nan"), 10**400)]
    comparison = compare(WORKED, solvers=[*bad, Forger, Reporter(2.5), "best-cell"])
    assert [run.verdict for run in comparison.runs] == ["crashed"] * 5 + ["solved"] * 2
    assert all("nodes must be a number" in run.message for run in comparison.runs[:5])
    assert "monitor.report(" in comparison.runs[0].message
    assert "best-cell" in str(comparison)


@posix_only
def test_a_class_larger_than_the_limit_on_open_files(tmp_path):
    import resource

    for number in range(12):
        (tmp_path / f"s{number}.py").write_text(solver("return fill(b)"))

    def run(*options):
        return subprocess.run(
            [*COMMAND, "compare", "easy", "--solvers", tmp_path, *options],
            cwd=ROOT,
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (50, 50)),
        )

    done = run("--limit", "2", "--timeout", "20")
    assert (done.returncode, done.stdout.count(" 2/2 ")) == (0, 12), done.stderr
    assert "groups, one after another" in " ".join(done.stdout.split())
    assert "ulimit -n" in run("--jobs", "50", "--solvers", "csp").stderr


@pytest.mark.parametrize("cause", ["usetex", "backend"])
def test_the_users_matplotlib_settings_do_not_reach_the_report(tmp_path, cause):
    (tmp_path / "matplotlibrc").write_text("text.usetex: True\nfigure.facecolor: red\n")
    settings = {"MATPLOTLIBRC": str(tmp_path)} if cause == "usetex" else {"MPLBACKEND": "gone"}
    code = f"import solvers; solvers.compare({LINE!r}, solvers='best-cell', out='out')"
    environment = {**os.environ, **settings, "PYTHONPATH": str(ROOT)}
    done = python(code, cwd=tmp_path, env=environment)
    assert (done.returncode, done.stderr) == (0, "")
    assert "#ff0000" not in (tmp_path / "out/cactus.svg").read_text()


def test_a_backend_that_exists_is_still_the_users():
    code = "import solvers.lab.views.plots, matplotlib; print(matplotlib.get_backend())"
    assert python(code, env={**os.environ, "MPLBACKEND": "svg"}).stdout == "svg\n"


@posix_only
def test_a_page_is_written_whole_or_not_at_all(tmp_path):
    import resource

    page = tmp_path / "replay.html"
    page.write_text(last := "<!doctype html><title>Sudoku replay</title>")
    done = subprocess.run(
        [*COMMAND, "explain", LINE, "--out", page],
        cwd=ROOT,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert (done.returncode, str(page) in done.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == [last]
    (tmp_path / "link.html").symlink_to(page)
    explain(WORKED).save(tmp_path / "link.html")
    assert "scrubber" in page.read_text()


HUGE = "9" * 20


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (f"solve easy --limit {HUGE}", 0),
        (f"solve easy --solver bitboard --jobs {HUGE}", 0),
        (f"solve {LINE} --count --max-solutions {HUGE}", 0),
        (f"solve {'.' * 16} --count --max-solutions {'9' * 400}", 0),
        (f"solve {LINE} --solver cp-sat --timeout 1e308", 0),
        (f"explain {LINE} --max-steps {HUGE} --timeout 1e308", 0),
        (f"compare {LINE} --solvers best-cell --jobs {HUGE} --seed {HUGE} --limit {HUGE}", 0),
        (f"compare {LINE} --solvers best-cell --repeat {HUGE}", 2),
        (f"compare {LINE} --solvers best-cell --shuffle {HUGE}", 2),
        (f"generate {HUGE}", 2),
    ],
    ids=lambda value: str(value).replace(LINE, "P")[:60],
)
@pytest.mark.timeout(30)
def test_absurd_numbers(cli, arguments, status):
    done = cli(*arguments.split())
    assert (done.status, bool(done.out)) == (status, not status), done.err


@pytest.mark.parametrize("timeout", [sys.float_info.max, 1e-6])
def test_an_absurd_time_limit_still_gives_a_report(tmp_path, timeout):
    solvers = ["best-cell", Reporter("x")]
    comparison = compare("easy", limit=2, solvers=solvers, timeout=timeout, out=tmp_path)
    assert max(map(len, str(comparison).splitlines()[-20:])) <= 80
    assert (tmp_path / "report.html").exists()


@pytest.mark.timeout(30)
def test_absurd_numbers_from_python():
    assert BitboardSolver().count_many([WORKED.cells], jobs=200_000).tolist() == [1]
    assert PropagationSolver().count(WORKED, max_solutions=10**30, timeout=10**400) == 1
    with pytest.raises(ValueError, match="timeout"):
        compare(WORKED, timeout=10**400)


@posix_only
@pytest.mark.parametrize(
    ("arguments", "closed", "status", "said"),
    [
        (["solve"], 0, 2, "standard input is closed"),
        (["compare", "-"], 0, 2, "standard input is closed"),
        (["compare", LINE, "--solvers", "best-cell"], 0, 0, "1/1"),
        (["solve", LINE], 1, 2, "standard output is closed"),
        (["compare", LINE, "--solvers", "best-cell"], 2, 0, "1/1"),
        (["solve", "nothing"], 2, 2, ""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_closed_stream(arguments, closed, status, said):
    done = subprocess.run(
        [*COMMAND, *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        preexec_fn=lambda: os.close(closed),
    )
    assert (done.returncode, bool(done.stdout)) == (status, not status)
    assert said in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
