import errno
import json
import math
import os
import shutil
import subprocess
import time
from dataclasses import replace
from random import Random

import psutil
import pytest

from solvers import CpSatSolver, Grid, Puzzle, compare, read_puzzles
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.store.environment import environment
from solvers.lab.harness.store.folder import load, open_store
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.harness.workers.spec import SolverSpec
from solvers.model.instance import Instance
from solvers.rules import Cage, Diagonal
from tests.helpers import (
    COMMAND,
    ROOT,
    WORKED,
    WORKED_SOLUTION,
    assert_all_end,
    grids,
    on_a_full_disk,
    posix_only,
    wait_until,
)

SMALL = ["compare", "easy", "--limit", "3", "--solvers", "best-cell,propagation"]


@pytest.fixture(autouse=True)
def no_plots(monkeypatch):
    monkeypatch.setattr("solvers.lab.views.files.plots_of", lambda *_: [])


@pytest.fixture
def folder(cli, tmp_path):
    assert cli(*SMALL, "--out", tmp_path / "out").status == 0
    return tmp_path / "out"


def snapshot(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@posix_only
def test_killed_at_random_moments_every_run_is_done_once(tmp_path):
    arguments = ["compare", "easy", "--solvers", "best-cell,propagation", "--shuffle", "4"]
    command = [*COMMAND, *arguments, "--repeat", "2", "--jobs", "2", "--out", str(tmp_path)]
    random, log, kept = Random(0), tmp_path / "runs.jsonl", b""
    for attempt in range(5):
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.DEVNULL) as child:
            if attempt < 2:  # while it starts
                time.sleep(random.uniform(0.2, 0.7))
            else:
                size = len(kept) + random.randrange(1000, 100_000)
                wait_until(lambda size=size: log.exists() and log.stat().st_size > size)
            workers = psutil.Process(child.pid).children()
            child.kill()
        assert_all_end(workers)
        if log.exists():
            assert log.read_bytes().startswith(kept)
            torn = log.read_bytes()[: -random.randrange(1, 300)]
            log.write_bytes(torn)
            kept = torn[: torn.rfind(b"\n") + 1]
    assert 0 < kept.count(b"\n") < 1600
    subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
    runs = [json.loads(line) for line in log.read_text().splitlines()]
    keys = {(run["solver"], run["puzzle"], run["variant"], run["repeat"]) for run in runs}
    assert len(runs) == len(keys) == 1600
    assert log.read_bytes().startswith(kept)


def test_a_finished_folder_is_not_run_again(cli, folder):
    before = snapshot(folder)
    assert "6 of 6 runs are already done" in cli(*SMALL, "--out", folder).err
    assert snapshot(folder) == before


def test_report_rebuilds_everything_from_the_folder_alone(cli, folder, tmp_path):
    moved = tmp_path / "moved"
    moved.mkdir()
    for name in ("manifest.json", "runs.jsonl"):
        shutil.copy(folder / name, moved)
    assert cli("report", moved).status == 0
    assert snapshot(moved).items() == snapshot(folder).items() - {(".sudoku-solvers-lock", b"")}


@pytest.mark.parametrize(
    ("change", "difference"),
    [
        (["--timeout", 2], "--timeout was 1.0, and is now 2.0"),
        (["--shuffle", 2], "--shuffle was 0"),
        (["--seed", 2], "--seed was 0"),
        (["--check-unique"], "--check-unique was False"),
        (["--solvers", "best-cell"], "solvers were best-cell,propagation"),
        (["--limit", 4], "number of puzzles was 3, and is now 4"),
    ],
    ids=str,
)
def test_other_settings_are_refused(cli, folder, change, difference):
    before = snapshot(folder)
    done = cli(*SMALL, "--out", folder, *change)
    assert (done.status, snapshot(folder)) == (2, before)
    assert difference in done.err


def test_other_puzzles_or_solver_settings_are_refused(tmp_path):
    compare(WORKED, solvers=CpSatSolver(), out=tmp_path)
    with pytest.raises(ValueError, match="puzzle inline:1 has changed"):
        compare(grids("easy", 1), solvers=CpSatSolver(), out=tmp_path)
    with pytest.raises(ValueError, match="parameters of solver cp-sat changed"):
        compare(WORKED, solvers=CpSatSolver(parameters={"random_seed": 5}), out=tmp_path)


@pytest.mark.parametrize("name", ["thesis.tex", "manifest.json", "runs.jsonl", ".git"])
def test_a_folder_of_something_else_is_left_untouched(cli, tmp_path, name):
    (tmp_path / name).write_text("{}")
    done = cli(*SMALL, "--out", tmp_path)
    assert (done.status, snapshot(tmp_path)) == (2, {name: b"{}"})
    assert "holds something else" in done.err
    assert "no comparison is stored" in cli("report", tmp_path).err


def test_a_folder_in_use_is_refused(cli, folder):
    manifest = load(folder)[0]
    specs = {name: SolverSpec(name, b"", each) for name, each in manifest.solvers.items()}
    with open_store(folder, replace(manifest, specs=specs)):
        before = snapshot(folder)
        done = cli(*SMALL, "--out", folder)
        assert (done.status, snapshot(folder)) == (2, before)
    assert "another comparison is writing" in done.err


def test_damage_is_named(cli, folder):
    log, manifest = folder / "runs.jsonl", folder / "manifest.json"
    log.write_text(log.read_text().replace('"solved"', '"solve', 1))
    assert "runs.jsonl, line 1: not a usable run" in cli("report", folder).err
    manifest.write_text(manifest.read_text().replace('"format": 7', '"format": 8'))
    assert "format 8 needs a newer" in cli("report", folder).err


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({}, "it is stored twice"),
        ({"solver": "cp-sat"}, "not of this comparison"),
        ({"puzzle": "easy:4"}, "not of this comparison"),
        ({"variant": 1}, "not of this comparison"),
        ({"repeat": 1}, "not of this comparison"),
        ({"objective": 1, "improvements": [[0.1, 1]]}, "its objective does not fit"),
    ],
    ids=str,
)
def test_a_run_that_does_not_belong_is_refused(cli, folder, change, cause):
    log = folder / "runs.jsonl"
    first = json.loads(log.read_text().splitlines()[0])
    log.write_text(log.read_text() + json.dumps(first | change) + "\n")
    before = snapshot(folder)
    for done in (cli("report", folder), cli(*SMALL, "--out", folder)):
        assert (done.status, snapshot(folder)) == (2, before)
        assert "line 7" in done.err
        assert cause in done.err


@posix_only
def test_a_full_disk_is_a_clear_error_and_can_be_resumed(cli, tmp_path):
    arguments = [*SMALL, "--repeat", "20", "--out", str(tmp_path)]
    done = on_a_full_disk(arguments, 20_000)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "cannot write" in done.stderr
    assert cli(*arguments).status == 0
    assert len(load(tmp_path)[1]) == 120


@pytest.mark.parametrize(
    "stored", sorted((ROOT / "tests" / "stored").iterdir()), ids=lambda p: p.name
)
def test_every_format_still_opens_whole(cli, tmp_path, stored):
    """Each stored folder was written by a release. Never regenerate one."""
    shutil.copytree(stored, tmp_path, dirs_exist_ok=True)
    report = json.loads(cli("report", tmp_path, "--json").out)
    lines = [json.loads(line) for line in (stored / "runs.jsonl").read_text().splitlines()]
    assert (report["complete"], report["cross_checked"]) == (
        True,
        5 if stored.name >= "format-4" else 3,
    )
    for run, line in zip(report["runs"], lines, strict=True):
        assert run.items() >= line.items()
    assert {run["verdict"] for run in report["runs"]} >= {"solved", "unsolvable", "invalid"}
    assert snapshot(tmp_path).items() >= snapshot(stored).items()
    assert "timed in two ways" not in (tmp_path / "report.html").read_text()


def test_format_1_still_resumes(cli, tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "format-1", tmp_path, dirs_exist_ok=True)
    log = tmp_path / "runs.jsonl"
    kept = "".join(log.read_text().splitlines(keepends=True)[:7])
    log.write_text(kept)
    options = ["--solvers", "best-cell,cp-sat", "--check-unique", "--shuffle", 2, "--json"]
    done = cli("compare", "edge", "--limit", 3, *options, "--out", tmp_path)
    assert "7 of 12 runs are already done" in done.err
    assert (done.status, json.loads(done.out)["complete"]) == (0, True)
    assert log.read_text().startswith(kept)
    assert [run["timing"] for run in json.loads(done.out)["runs"]] == ["cold"] * 7 + ["warm"] * 5
    assert json.loads((tmp_path / "manifest.json").read_text())["format"] == 7
    assert "timed in two ways" in (tmp_path / "report.html").read_text()


def test_a_manifest_is_read_back_whole():
    small = Grid([0] * 36, box=(3, 2))
    puzzles = [Instance("a:1", WORKED, WORKED_SOLUTION, "hard"), Instance("a:2", small, small)]
    manifest = Manifest(Settings(shuffle=2), {"a": {"class": "A"}}, puzzles, [environment(1, {})])
    assert Manifest.from_json(json.loads(json.dumps(manifest.to_json()))) == manifest


def test_a_setting_that_is_new_or_gone_is_a_difference():
    bare, given = (SolverSpec("a", b"", each) for each in ({}, {"depth": 1}))
    assert given.difference({}, None) == "the depth of solver a changed from None to 1"
    assert bare.difference({"depth": 1}, None) == "the depth of solver a changed from 1 to None"


def test_another_programs_manifest_is_not_ours(cli, tmp_path):
    (tmp_path / "manifest.json").write_text('{"requires": "sudoku-solvers"}')
    assert "holds something else" in cli(*SMALL, "--out", tmp_path).err
    assert "this is a file" in cli(*SMALL, "--out", tmp_path / "manifest.json").err


def spoilt(data):
    """Copies of some JSON, each with one value replaced by one of another kind, or left out."""
    for key in range(min(len(data), 1)) if isinstance(data, list) else data:
        inner = spoilt(data[key]) if isinstance(data[key], dict | list) else ()
        for value in ["x", None, -1, 1e308, math.nan, [], [{}], {}, ..., *inner]:
            copy = data.copy()
            copy[key] = value
            if value is ...:
                del copy[key]
            yield copy


def test_whatever_a_folder_holds_is_read_or_refused_in_one_line(cli, folder):
    log, path = folder / "runs.jsonl", folder / "manifest.json"
    manifest, (first, *others) = json.loads(path.read_text()), log.read_text().splitlines(True)
    cases = [(manifest, run) for run in spoilt(json.loads(first))]
    cases += [(each, json.loads(first)) for each in spoilt(manifest)]
    for each, run in cases:
        path.write_text(json.dumps(each))
        log.write_text("".join([json.dumps(run) + "\n", *others]))
        done = cli("report", folder)
        assert done.status == 0 or (done.status, done.err.count("\n")) == (2, 1)


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("runs.jsonl", {"nodes": "x"}, "line 1: not a usable run (nodes must be a number"),
        ("runs.jsonl", {"message": 3}, "$.message"),
        ("manifest.json", {"environments": [{}]}, "`machine` - at `$.environments[0]`"),
        ("manifest.json", {"puzzles": []}, "it lists no puzzle"),
        ("manifest.json", {"solvers": {}}, "it lists no solver"),
        ("manifest.json", None, "the file is empty"),
    ],
    ids=str,
)
def test_a_bad_value_is_named(cli, folder, file, change, cause):
    text = (folder / file).read_text()
    data = json.loads(text.partition("\n")[0] if file == "runs.jsonl" else text)
    (folder / file).write_text(json.dumps(data | change) + "\n" if change else "")
    for done in (cli("report", folder), cli(*SMALL, "--out", folder)):
        assert (done.status, file in done.err, cause in done.err) == (2, True, True), done.err


def test_what_the_first_release_could_store_is_not_refused(cli, folder):
    log, path = folder / "runs.jsonl", folder / "manifest.json"
    log.write_text(log.read_text().replace('"conflicts": null', '"conflicts": 2.5'))
    path.write_text(path.read_text().replace('"level": "easy"', '"level": null'))
    assert json.loads(cli("report", folder, "--json").out)["runs"][0]["conflicts"] == 2.5


FORMAT_2 = {
    "add": "solvers.textbook:backTrack",
    "solvers": "csp:first:arc,cp-sat:boolean,min-conflicts:max_steps=5",
    "check_unique": True,
}


def format_2_puzzles():
    cage = Grid([0] * 16, rules=[Cage(["r1c1", "r1c2"], 3), Diagonal("rising")])
    edge = list(read_puzzles(ROOT / "data/edge.txt"))[0:3:2]
    return [
        *[replace(each, name=each.name.replace(".txt", "")) for each in edge],
        Puzzle("own:1", cage, rules_text="A cage."),
    ]


@pytest.mark.parametrize("folder", ["format-2", "format-3"])
def test_later_formats_still_resume(tmp_path, folder):
    shutil.copytree(ROOT / "tests" / "stored" / folder, tmp_path, dirs_exist_ok=True)
    log, stored = tmp_path / "runs.jsonl", load(tmp_path)[1]
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:5]))
    runs = compare(format_2_puzzles(), out=tmp_path, **FORMAT_2).runs
    assert runs[:5] == stored[:5]
    for run, old in zip(runs, stored, strict=True):
        now_takes_rules = run.solver.startswith("min-conflicts") and old.verdict == "unsupported"
        assert run.verdict == old.verdict or now_takes_rules


@pytest.mark.parametrize(
    ("message", "fields"),
    [
        ("while loading: SyntaxError", {"stage": "loading"}),
        ("r1c1 and r2c3 both hold 5 in box 1", {"stage": "solving", "cells": (0, 11)}),
        ("does not support the cage rule", {"refused_rule": "cage"}),
        ("no\nThis depends on what ran before: alone", {"depends_on_earlier": True}),
    ],
)
def test_what_an_earlier_format_held_only_in_a_message(tmp_path, message, fields):
    shutil.copytree(ROOT / "tests" / "stored" / "format-2", tmp_path, dirs_exist_ok=True)
    first = json.loads((tmp_path / "runs.jsonl").read_text().splitlines()[0])
    (tmp_path / "runs.jsonl").write_text(json.dumps(first | {"message": message}) + "\n")
    (run,) = load(tmp_path)[1]
    assert {key: getattr(run, key) for key in fields} == fields


@posix_only
@pytest.mark.filterwarnings("ignore:flock not supported")
def test_a_file_system_without_locks(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr("fcntl.flock", refuse)
    code = errno.ENOSYS
    assert compare(WORKED, solvers="propagation", out=tmp_path / "a", timeout=20).agree
    code = errno.ENOLCK
    with pytest.raises(ValueError, match=os.strerror(code)):  # and not "another comparison"
        compare(WORKED, solvers="propagation", out=tmp_path / "b")
