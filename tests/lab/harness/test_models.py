"""A comparison on models, and one that goes by work."""

import csv
import json
import shutil
from dataclasses import replace
from itertools import product

import pytest

from solvers import Model, ModelSolver, PuzzleError, Run, UsageError, Verdict, compare, problems
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.folder import load
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.puzzles.sources import Reader
from solvers.lab.views.terminal import as_text
from solvers.rules import AllDifferent, AtLeast, Automaton, Count, Predicate
from tests.helpers import ROOT, WORKED


def mine(name=""):
    constraints = [
        Predicate("ab", lambda a, b: a < b),
        AtLeast("abc", 6),
        Count(["x", ("y", 1)], "<red>", 1, 1),
    ]
    words = dict.fromkeys(["x", ("y", 1)], ("<red>", None))
    return Model(dict.fromkeys("abc", (1, 2, 3)) | words, constraints, name)


class Careless(ModelSolver):
    def search_model(self, model, monitor):
        return product(*model.domains)


class Defeatist(ModelSolver):
    def search_model(self, model, monitor):
        return []


def test_faulty_solvers_are_caught_and_grid_solvers_are_unsupported(tmp_path):
    solvers = [Careless, Defeatist, "csp", "best-cell"]
    done = compare([problems.australia(), mine(), WORKED], solvers=solvers, out=tmp_path)
    runs = {(run.solver, run.puzzle): run for run in done.runs}
    assert (
        runs["Careless", "australia"].message
        == "the answer breaks the border WA-NT: WA=red, NT=red"
    )
    assert runs["Careless", "model 2"].message == "the answer breaks constraint 1: a=1, b=1"
    assert "no solution, but this is one: WA=red NT=green" in runs["Defeatist", "australia"].message
    verdicts = [runs["best-cell", name].verdict for name in ("model 2", "inline:1")]
    assert (done.agree, verdicts) == (False, ["unsupported", "solved"])
    text = " ".join(str(done).split())
    assert "solver 9x9 australia model 2" in text
    assert "Unsupported by best-cell: takes a Sudoku grid, not a Model" in text
    assert "breaks constraint 1: a=1, b=1" in (tmp_path / "report.html").read_text("utf-8")


def test_the_textbooks_table(cli):
    solvers = "csp:first/mrv:none/forward,min-conflicts,python-constraint"
    done = cli(
        "compare", "australia", "queens:8", "--solvers", solvers, "--by", "checks", "--timeout", 20
    )
    text = " ".join(done.out.split())
    assert "Mean checks by family solver australia queens:8" in text
    assert "python-constraint no count no count" in text
    assert "queens:8: Too few problems to name a winner" in text


def test_the_default_line_up_for_models():
    runs = compare("zebra", timeout=20).runs
    names = "csp:first:none csp:mrv:forward csp min-conflicts python-constraint cp-sat fast-csp"
    assert [run.solver for run in runs] == names.split()
    assert {run.verdict for run in runs if run.solver != "min-conflicts"} == {"solved"}


def test_shuffling_reorders_variables_and_values():
    runs = compare("queens:8", solvers="csp:first:none", shuffle=4, timeout=20).runs
    assert {run.verdict for run in runs} == {"solved"}
    assert len({run.nodes for run in runs}) > 2
    lone = Model({"a": range(50)})
    twins = Settings(shuffle=4).variants(next(Reader().read(lone)))
    assert len({twin.problem.answer([0])["a"] for twin in twins}) > 2


FORMAT_4 = {"solvers": "csp:first:forward,sat,best-cell", "shuffle": 2, "timeout": 20}


def format_4_sources():
    clashing = "11" + "." * 14
    return ["queens:3/4", mine("mine"), clashing, ".....1..1.43.31."]


@pytest.mark.parametrize("folder", ["format-4", "format-5", "format-6"])
def test_a_folder_holds_models_as_plain_data_and_resumes(tmp_path, folder):
    shutil.copytree(ROOT / "tests" / "stored" / folder, tmp_path, dirs_exist_ok=True)
    origins = [(each.parameters, each.source) for each in load(tmp_path)[0].instances[1:3]]
    assert origins == [((("n", 4),), ("queens:4",)), ((), ())]
    log = tmp_path / "runs.jsonl"
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(lines[:10]))
    options = FORMAT_4 | {"all_solutions": folder == "format-6"}
    runs = compare(format_4_sources(), out=tmp_path, **options).runs
    assert [run.verdict for run in runs] == [json.loads(line)["verdict"] for line in lines]
    assert log.read_text().startswith("".join(lines[:10]))
    with open(tmp_path / "runs.csv", newline="") as file:
        assert next(csv.DictReader(file))["rules"] == "queens by n"
    changed = format_4_sources()
    changed[1] = Model(changed[1].domains, [AllDifferent("ab")], "mine")
    with pytest.raises(UsageError, match="puzzle mine has changed"):
        compare(changed, out=tmp_path, **options)


@pytest.mark.parametrize(
    "damage", [{"tables": []}, {"variables": [{}]}, {"constraints": [{"kind": "os"}]}]
)
def test_a_damaged_model_is_named(cli, tmp_path, damage):
    shutil.copytree(ROOT / "tests" / "stored" / "format-4", tmp_path, dirs_exist_ok=True)
    manifest = json.loads((tmp_path / "manifest.json").read_text())
    manifest["puzzles"][0] |= damage
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert "the manifest is damaged" in cli("report", tmp_path).err


def test_a_model_too_large_to_store_is_refused_before_any_run(tmp_path, monkeypatch):
    monkeypatch.setattr("solvers.model.plain.MOST_STATES", 1000)
    endless = Automaton(range(30), (), lambda state, value: (*state, value), None)
    with pytest.raises(PuzzleError, match="constraint 1 has more than the 1,000 states"):
        compare(Model(dict.fromkeys(range(30), range(9)), [endless]), out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def by_work(counts):
    """Findings on ten puzzles, from each solver's dead ends on each. A tuple is a time-out."""
    puzzles = list(Reader(limit=10).read("easy"))
    runs = []
    for solver, row in counts.items():
        for puzzle, count in zip(puzzles, row, strict=True):
            run = Run(
                solver=solver,
                puzzle=puzzle.name,
                variant=0,
                repeat=0,
                verdict=Verdict.SOLVED,
                seconds=0.001 * len(solver),
            )
            if isinstance(count, tuple):
                run, count = replace(run, verdict=Verdict.TIMEOUT), count[0]
            runs.append(replace(run, dead_ends=count))
    return Findings(
        Manifest(Settings(), {name: {} for name in counts}, puzzles), runs, by="dead-ends"
    )


def test_a_slower_solver_with_half_the_work_wins_by_work():
    findings = by_work({"quick": [199] * 10, "thoughtful": [99] * 10, "mute": [None] * 10})
    scores = [(s.name, s.rank, s.median, s.trouble) for s in findings.rankings[0].scores]
    assert scores == [
        ("thoughtful", 1, 99, ""),
        ("quick", 2, 199, ""),
        ("mute", None, None, "no count"),
    ]
    text = " ".join(as_text(findings).split())
    assert "thoughtful has about 2x (2-2x) fewer dead ends than quick." in text
    assert "Unranked, with no count of dead ends: mute." in text


def test_a_time_out_never_looks_like_little_work():
    findings = by_work({"late": [(0,), *[0] * 9], "plodder": [0, *[500] * 9], "stuck": [(1,)] * 10})
    assert findings.rankings[0].sound == ["plodder", "late", "stuck"]
    assert findings.rankings[0].scores[2].slower is None
    text = " ".join(as_text(findings, details=False).split())
    assert "late 9/10 - >0 -" in text
    assert "not known whether plodder or late is better" in text


def test_an_unknown_measure_is_refused():
    with pytest.raises(UsageError, match="did you mean 'dead-ends'"):
        compare("easy", by="dead_ends")
