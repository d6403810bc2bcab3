import json
import re
import subprocess
import sys

import pytest

from solvers.registry import BUILT_IN
from tests.helpers import CASES, ROOT, WORKED


def test_compare_py_runs_every_solver():
    done = subprocess.run(
        [sys.executable, "compare.py", "easy", "edge", "--limit", "5", "--json", "--timeout", "20"],
        capture_output=True,
        cwd=ROOT,
    )
    report = json.loads(done.stdout)
    assert (done.returncode, report["format"], report["agree"]) == (0, 7, True)
    assert report["cross_checked"] == 10
    assert sorted(score["name"] for score in report["solvers"]) == sorted(
        name for name, entry in BUILT_IN.items() if entry.by_default
    )
    assert {(score["size"], score["answered"]) for score in report["solvers"]} == {(9, 9)}
    first = {"solver": "backtracking", "puzzle": "easy:1", "variant": 0, "repeat": 0}
    assert report["runs"][0].items() >= {**first, "verdict": "solved", "message": ""}.items()


def test_table(cli):
    done = cli("compare", "--solvers", "best-cell,propagation", "--repeat", 2, "--details")
    assert (done.status, done.err) == (0, "")
    assert max(map(len, done.out.splitlines())) <= 80
    for part in ("59/59", "PAR-2", "easy (18)", "hard (19)", "60 of 60 puzzles cross-checked"):
        assert part in done.out


def test_box(cli):
    arguments = ["compare", CASES[14]["cells"], "--solvers", "best-cell", "--json"]
    assert json.loads(cli(*arguments, "--box", "2x3").out)["runs"][0]["verdict"] == "unsolvable"
    assert json.loads(cli(*arguments, "--box", "3x2").out)["runs"][0]["verdict"] == "solved"


def test_list(cli):
    out = cli("list").out
    assert all(name in out for name in [*BUILT_IN, "standard", "extreme"])
    assert ("glucose4" in out, "glucose4" in cli("list", "sat").out) == (False, True)


def test_the_first_run_fits_a_terminal_and_is_plain(cli):
    out = cli("compare", "--timeout", 20).out
    assert len(lines := out.splitlines()) < 40
    assert max(map(len, lines)) <= 80
    assert not re.search("PAR-2|irtual|eometric|59/59", out)
    rows = re.findall(r"(?m)^\S+ +\w.* 60/60 +([\d.]+) (.?s) ", out)
    seconds = [float(time) * {"µs": 1e-6, "ms": 1e-3, "s": 1}[unit] for time, unit in rows]
    assert (len(seconds), seconds) == (8, sorted(seconds))
    assert ("| . . . | 5 . . |" in out, "Try next" in out) == (True, True)


def test_solvers_that_crash_do_not_agree(cli, tmp_path):
    (tmp_path / "bad.py").write_text("raise ValueError\ndef solve(board): pass")
    done = cli("compare", WORKED.line(), "--solvers", "csp,sat", "--add", tmp_path / "bad.py")
    assert ("All solvers agree" in done.out, "1 run of bad failed" in done.out) == (False, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["compare", "--solvers", "best-sell"], "unknown solver 'best-sell'"),
        (["compare", "--solvers", ","], "no solvers"),
        (["compare", "eazy"], "did you mean 'easy'"),
        (["compare", "missing.txt"], "no file or set named 'missing.txt'"),
        (["compare", "../2024/01.txt"], "no file or set named"),
        (["compare", WORKED.line()[:80]], "80 cells"),
        (["compare", "--timeout", "-1"], "timeout must be a positive"),
        (["compare", "--timeout", "nan"], "timeout must be a positive"),
        (["compare", "--repeat", "0"], "--repeat"),
        (["compare", "--box", "3"], "--box"),
        (["compare", "--box", "2x3"], "takes 3x3 boxes"),
        (["compare", "--frobnicate"], "--frobnicate"),
        (["generate", "--size", "7"], "no 7x7 grid"),
        (["compar"], "did you mean 'compare'"),
    ],
)
def test_bad_usage_is_one_line(cli, arguments, cause):
    done = cli(*arguments)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert cause in done.err
