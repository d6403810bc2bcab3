"""A submission that is handed in late, or handed in again."""

import json

import pytest

from solvers import UsageError, compare
from tests.helpers import grids
from tests.lab.outside.submissions import FILL
from tests.lab.outside.test_choose import write

LATER = "Timed later than the others, and not in turns with them: "


@pytest.fixture
def grade(tmp_path):
    def grade(**options):
        folders = {"solvers": tmp_path / "class", "out": tmp_path / "out"}
        return compare(grids("easy", 2), timeout=20, **folders, **options)

    write(tmp_path / "class", {"ann.py": FILL, "cyd.py": FILL})
    return grade


def test_a_late_submission_joins_and_the_other_runs_are_kept(tmp_path, grade):
    first = grade()
    assert LATER not in str(first)
    write(tmp_path / "class", {"bob.py": FILL})
    second = grade()
    assert second.runs[:4] == first.runs
    assert [(run.solver, run.verdict) for run in second.runs[4:]] == [("bob", "solved")] * 2
    assert LATER + "bob." in (tmp_path / "out/report.html").read_text("utf-8")
    assert (grade().runs, LATER + "bob." in str(grade())) == (second.runs, True)
    (tmp_path / "class/ann.py").unlink()
    with pytest.raises(UsageError, match="the solvers were ann,cyd,bob"):
        grade()


def test_an_edited_submission_is_run_afresh_only_under_retry(tmp_path, grade):
    first = grade().runs
    write(tmp_path / "class", {"ann.py": "def solve(board): return False"})
    with pytest.raises(UsageError, match=r"source of solver ann changed.*--retry"):
        grade()
    second = grade(retry=True)
    assert second.runs[:2] == [run for run in first if run.solver == "cyd"]
    assert [(run.solver, run.verdict) for run in second.runs[2:]] == [("ann", "wrong")] * 2
    assert LATER + "ann." in str(second)
    aside = map(json.loads, (tmp_path / "out/runs.kept.jsonl").read_text().splitlines())
    assert [run["seconds"] for run in aside] == [r.seconds for r in first if r.solver == "ann"]


def test_a_submission_that_moves_into_a_subfolder_counts_as_edited(tmp_path, grade):
    grade()
    (tmp_path / "class/ann.py").unlink()
    write(tmp_path / "class", {"ann/main.py": FILL})
    assert LATER + "ann." in str(grade(retry=True))


def test_a_failed_run_that_is_done_again_is_kept_too(tmp_path, grade, caplog):
    write(tmp_path / "class", {"bob.py": "def solve(board): return False"})
    grade()
    assert LATER + "bob." in str(grade(retry=True))
    aside = map(json.loads, (tmp_path / "out/runs.kept.jsonl").read_text().splitlines())
    assert [(run["solver"], run["verdict"]) for run in aside] == [("bob", "wrong")] * 2
    assert "2 runs of bob" in caplog.text
