"""A page that a person has edited is kept, whichever command writes it again."""

import subprocess
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile
from threading import Barrier

import pytest

from solvers import explain
from solvers.lab.harness.store import files
from solvers.lab.harness.store.views import RECORD
from tests.helpers import COMMAND, ROOT, WORKED, posix_only

EXPLAIN = ["explain", WORKED.line(), "--solvers", "best-cell", "--out"]
COMPARE = ["compare", WORKED.line(), "--solvers", "best-cell", "--out"]


def edit(path):
    path.write_bytes(edited := path.read_bytes() + b"<p>For week 2")
    return edited


def kept(folder):
    return {path.name: path.read_bytes() for path in folder.rglob("*.kept*")}


def test_an_edited_replay_is_kept(cli, tmp_path, caplog):
    page = tmp_path / "week.html"
    cli(*EXPLAIN, page)
    first = edit(page)
    done = cli(*EXPLAIN, page)
    assert (done.status, f"kept in {tmp_path} as week.kept.html." in done.err) == (0, True)
    second = edit(page)
    explain(WORKED, solvers="csp").save(page)
    assert "week.kept-2.html" in caplog.text
    assert kept(tmp_path) == {"week.kept.html": first, "week.kept-2.html": second}
    assert b"For week 2" not in page.read_bytes()


def test_unedited_replays_and_a_report_share_a_folder(cli, tmp_path):
    cli(*COMPARE, tmp_path)
    (tmp_path / "b.html").touch()  # as `mktemp` leaves it
    for steps in (5, 6):
        for name in ("a.html", "b.html"):
            assert cli(*EXPLAIN, tmp_path / name, "--max-steps", steps).status == 0
        assert cli("report", tmp_path, "--by", "time" if steps == 5 else "nodes").status == 0
    assert kept(tmp_path) == {}


def test_a_replay_saved_while_a_report_is_drawn_is_still_known(cli, tmp_path, monkeypatch):
    def save(*_):
        explain(WORKED, solvers="best-cell").save(tmp_path / "a.html")
        return []

    monkeypatch.setattr("solvers.lab.views.files.size_plots", save)
    cli(*COMPARE, tmp_path)
    explain(WORKED, solvers="csp").save(tmp_path / "a.html")
    assert kept(tmp_path) == {}


def test_two_threads_do_not_share_a_draft(tmp_path, monkeypatch):
    both_drafted = Barrier(2, timeout=20)
    monkeypatch.setattr(files.shutil, "copymode", lambda *_: both_drafted.wait())
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda name: files.replace_file(tmp_path / name, name), "ab"))
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a": "a", "b": "b"}


def test_a_record_that_cannot_be_written_loses_no_page(cli, tmp_path):
    (tmp_path / RECORD).mkdir()
    page = tmp_path / "a.html"
    assert cli(*EXPLAIN, page).status == 0
    edited = edit(page)
    assert (cli(*EXPLAIN, page).status, kept(tmp_path)) == (0, {"a.kept.html": edited})


@posix_only
@pytest.mark.parametrize("name", ["replay.html", "report.html"])
def test_a_link_stays_a_link_and_its_target_is_kept(cli, tmp_path, name):
    link, target = tmp_path / "out" / name, tmp_path / "www.html"
    command = [*EXPLAIN, link] if name == "replay.html" else [*COMPARE, link.parent]
    cli(*command)
    link.rename(target)
    link.symlink_to(target)
    target.chmod(0o640)
    edited = edit(target)
    assert "www.kept.html" in cli(*command).err
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o640)
    assert b"For week 2" not in target.read_bytes()
    cli(*command)
    assert kept(tmp_path) == {"www.kept.html": edited}


@posix_only
def test_a_replay_goes_to_standard_output(tmp_path):
    def run(stdout):
        command = [*COMMAND, *EXPLAIN, "/dev/stdout"]
        return subprocess.run(command, cwd=ROOT, stdout=stdout, check=True).stdout

    with open(tmp_path / "a.html", "wb") as named, TemporaryFile(dir=tmp_path) as nameless:
        pages = [run(subprocess.PIPE)]
        run(named)
        run(nameless)
        nameless.seek(0)
        pages += [(tmp_path / "a.html").read_bytes(), nameless.read()]
    assert [page[:15] for page in pages] == [b"<!doctype html>"] * 3
    assert {path.name for path in tmp_path.iterdir()} <= {"a.html", RECORD}
