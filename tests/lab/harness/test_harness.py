import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from solvers import BestCellSolver, Puzzle, compare
from tests.helpers import (
    CLASHING,
    COMMAND,
    ROOT,
    SEVENTEEN,
    SEVERAL,
    UNSOLVABLE,
    WORKED,
    WORKED_SOLUTION,
    assert_all_end,
    grids,
    our_workers,
    posix_only,
    wait_until,
)
from tests.lab.harness import rogues

EASY = grids("easy", 1)[0]


def verdicts(comparison, solver):
    return [run.verdict for run in comparison.runs if run.solver == solver]


def test_right_answers_agree_in_rotating_order():
    comparison = compare([WORKED, UNSOLVABLE, CLASHING, SEVERAL], solvers="best-cell,propagation")
    assert (comparison.agree, comparison.cross_checked) == (True, 4)
    assert verdicts(comparison, "best-cell") == ["solved", "unsolvable", "invalid", "solved"]
    assert "".join(run.solver[0] for run in comparison.runs) == "bppbbppb"
    assert comparison.runs[0].nodes == 86
    assert comparison.runs[2].confirmed
    assert not our_workers()


@pytest.mark.parametrize(
    ("liar", "reason"),
    [
        (rogues.Swapper, "both hold"),
        (rogues.Relabeller, "r1c4 was given as 3"),
        (rogues.Echo, "r1c1 is still blank"),
        (rogues.Garbler, "3 cells"),
        (rogues.Quitter, "no solution, but this is one: " + WORKED_SOLUTION.line()),
    ],
)
def test_a_liar_is_caught_even_alone(liar, reason):
    comparison = compare(WORKED, solvers=liar)
    assert (comparison.agree, verdicts(comparison, liar.name)) == (False, ["wrong"])
    assert reason in comparison.runs[0].message


def test_a_wrong_run_is_shown_with_its_puzzle_and_cells():
    text = str(compare(WORKED, solvers=[rogues.Swapper, "best-cell"]))
    assert "WRONG: Swapper on inline:1" in text
    assert "r1c1 and r8c1 both hold 5" in text
    assert "| . . . | 3 . . | 8 . . |   |[5]4 9 | 3 7 1 | 8 6 2 |" in text
    assert text.index("\nbest-cell ") < text.index("\nSwapper ")
    assert "do not agree" in text


def test_uniqueness():
    solvers = ["best-cell", rogues.FirstOnly, rogues.Stutterer]
    comparison = compare([WORKED, SEVERAL], solvers=solvers, check_unique=True)
    assert [run.unique for run in comparison.runs if run.solver == "best-cell"] == [True, False]
    assert verdicts(comparison, "FirstOnly") == ["solved", "wrong"]
    assert verdicts(comparison, "Stutterer") == ["wrong", "wrong"]


def test_a_false_stored_solution_refutes_nothing():
    puzzle = Puzzle("stored:1", UNSOLVABLE, WORKED_SOLUTION)
    assert verdicts(compare([puzzle], solvers="best-cell"), "best-cell") == ["unsolvable"]


def test_hangs_and_crashes_cost_only_that_run():
    moods = {"sleep": "timeout", "spin": "timeout", "raise": "crashed", "exit": "crashed"}
    solvers = [rogues.Moody(mood, WORKED) for mood in [*moods, "chat"]]
    comparison = compare([WORKED, EASY], solvers=solvers, timeout=0.5)
    for mood, verdict in {**moods, "chat": "solved"}.items():
        assert verdicts(comparison, mood) == [verdict, "solved"]
    messages = {run.solver: run.message for run in comparison.runs[:5]}
    assert "KeyError: 'lost my way'" in messages["raise"]
    assert "rogues.py" in messages["raise"]
    assert "status 7" in messages["exit"]
    assert comparison.agree
    assert not our_workers()


def test_silence_is_not_agreement():
    solvers = ["backtracking", "propagation", rogues.Picky]
    comparison = compare(SEVENTEEN, solvers=solvers, timeout=0.2)
    assert [run.verdict for run in comparison.runs] == ["timeout", "solved", "unsupported"]
    assert comparison.cross_checked == 0
    assert "no puzzle was cross-checked" in str(comparison)


def test_names_stay_distinct_and_stay_text():
    odd = BestCellSolver(name="[red]x\x1b[2J" + "long" * 20)
    comparison = compare(["easy", "easy", WORKED, WORKED.rows()], solvers=odd, limit=1)
    assert [run.puzzle for run in comparison.runs] == ["easy:1", "easy~2:1", "inline:1", "inline:2"]
    text = str(comparison)
    assert "[red]x" in text
    assert "\x1b" not in text
    assert max(map(len, text.splitlines())) <= 80
    with pytest.raises(ValueError, match="two solvers are named"):
        compare(WORKED, solvers=["best-cell", BestCellSolver])


def test_script_without_a_main_guard_beside_a_rival_module(tmp_path):
    (tmp_path / "solvers.py").write_text("raise SystemExit('hijacked')")
    (tmp_path / "code").mkdir()
    (tmp_path / "code" / "script.py").write_text(f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import solvers
print("top level")
class Mine(solvers.BestCellSolver):
    name = "mine"
print(solvers.compare("easy", solvers=[Mine, "propagation"], limit=2).cross_checked)
""")
    done = subprocess.run([sys.executable, "code/script.py"], cwd=tmp_path, capture_output=True)
    assert done.stdout.split() == [b"top", b"level", b"2"], done.stderr


@posix_only
def test_ctrl_c_prints_what_has_finished():
    sources = [WORKED.line(), SEVENTEEN.line()]
    arguments = ["compare", *sources, "--solvers", "backtracking", "--timeout", "100"]
    with subprocess.Popen(
        [*COMMAND, *arguments],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        cwd=ROOT,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as child:
        family = psutil.Process(child.pid).children

        def busy():
            with suppress(psutil.Error):
                return any(process.cpu_times().user > 1 for process in family())

        wait_until(busy)
        workers = family()
        child.send_signal(signal.SIGINT)
        out, err = child.communicate(timeout=30)
    assert (child.returncode, err) == (130, "")
    assert "1 of 2 runs" in out
    assert "1/1" in out
    assert_all_end(workers)


@posix_only
def test_kill_leaves_no_stuck_worker(tmp_path):
    marker = tmp_path / "pid"
    code = f"""
from solvers import compare
from tests import helpers
from tests.lab.harness import rogues
compare(helpers.WORKED, solvers=rogues.Moody("spin", helpers.WORKED, {str(marker)!r}), timeout=500)
"""
    with subprocess.Popen([sys.executable, "-c", code], cwd=ROOT) as child:
        wait_until(marker.exists)
        workers = psutil.Process(child.pid).children()
        child.kill()
    assert len(workers) == 2
    assert_all_end(workers)


def test_every_solver_gets_the_same_seeded_variants():
    def variants(**options):
        puzzle = Puzzle("p:1", WORKED, WORKED_SOLUTION)
        runs = compare([puzzle], solvers="best-cell,propagation", shuffle=3, **options).runs
        assert {run.verdict for run in runs} == {"solved"}
        return sorted({(run.variant, run.grid) for run in runs})

    first = variants(seed=1)
    assert [variant for variant, _ in first] == [0, 1, 2]
    assert len({WORKED.line(), *(grid for _, grid in first)}) == 4
    assert first == variants(seed=1, repeat=2) != variants(seed=2)


def test_jobs_give_the_same_runs_and_warn_above_the_cores(caplog, monkeypatch):
    def outcome(jobs):
        runs = compare(["easy", "edge"], solvers="best-cell", limit=9, jobs=jobs).runs
        return sorted((run.puzzle, run.verdict, run.nodes) for run in runs)

    monkeypatch.setattr("solvers.lab.harness.runner.cores", lambda: 2)
    assert outcome(1) == outcome(3)
    assert caplog.messages == ["Warning: 3 jobs share 2 cores, which inflates times."]
