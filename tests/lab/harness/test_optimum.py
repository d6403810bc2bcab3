"""A comparison on problems with an objective."""

import json
import shutil
from dataclasses import replace

import pytest

from solvers import CspSolver, Model, Run, UsageError, Verdict, compare, problems, solve
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.views.feedback import feedback_page
from solvers.lab.views.terminal import as_text
from solvers.model.instance import Instance
from solvers.rules import AllDifferent
from tests.helpers import ROOT
from tests.lab.harness.rogues import CountsUp, Falters
from tests.model.test_objective import GenerateAndTest

BAG = problems.knapsack(6)
BEST = solve(BAG).objective


def test_each_ending_keeps_the_best_so_far_and_false_claims_are_wrong():
    names = ["hangs", "dies", "quits", "boasts", "overpacks"]
    comparison = compare(BAG, solvers=[Falters(name=name) for name in names], timeout=0.5)
    hangs, dies, quits, boasts, overpacks = comparison.runs
    third = CspSolver().solve(BAG).improvements[2][1]
    assert [run.objective for run in (hangs, dies, quits, boasts)] == [third] * 4
    assert [len(run.improvements) for run in (hangs, dies, quits)] == [3] * 3
    assert (hangs.verdict, hangs.cause) == ("feasible", "timeout")
    assert (quits.verdict, quits.cause, dies.verdict) == ("feasible", "unknown", "crashed")
    assert boasts.verdict == overpacks.verdict == "wrong"
    assert f"said that {third} is the best, but this solution has {BEST}" in boasts.message
    assert ("breaks the weight limit" in overpacks.message, overpacks.objective) == (True, None)


def test_the_solution_that_refutes_a_claim_counts_as_the_best():
    solvers = [Falters(name="boasts"), Falters(name="quits")]
    comparison = compare(BAG, solvers=solvers, timeout=20)
    third = comparison.runs[0].objective
    rows = [line.split()[:5] for line in str(comparison).splitlines()]
    assert ["quits", "0/1", "0/1", str(third), str(BEST - third)] in rows


def test_thousands_of_improvements_do_not_lose_the_last():
    steps = Model({"x": range(5000)}, maximize="x")

    (run,) = compare(steps, solvers=CountsUp(), timeout=20).runs
    assert (run.objective, run.improvements[0][1]) == (4999, 0)
    assert len(run.improvements) <= 1000


FUNCTION = """
from itertools import product

def solve(model):
    for values in product(*model.domains.values()):
        if not model.broken(answer := dict(zip(model.domains, values))):
            return answer
"""


def test_a_function_optimises_and_a_listing_does_not(tmp_path):
    (tmp_path / "mine.py").write_text(FUNCTION)
    (run,) = compare(BAG, solvers=str(tmp_path / "mine.py"), timeout=20).runs
    assert (run.verdict, run.objective, run.confirmed) == ("optimal", BEST, True)
    assert run.dead_ends is run.nodes is None
    (run,) = compare(BAG, solvers="csp", all_solutions=True, timeout=20).runs
    assert (run.verdict, run.objective, run.found) == ("solved", None, CspSolver().count(BAG))


def test_the_first_call_has_no_bound(tmp_path):
    once = FUNCTION.replace(
        "    for", "    if model.constraints[1:]:\n        return None\n    for"
    )
    (tmp_path / "mine.py").write_text(once)
    (run,) = compare(BAG, solvers=str(tmp_path / "mine.py"), timeout=20).runs
    assert "it said that 0 is the best" in run.message


def test_a_solver_that_counts_nothing_has_no_dead_ends_to_show():
    solvers = ["csp", GenerateAndTest(name="mute")]
    ranking = compare(Model({"x": range(3)}, maximize="x"), solvers=solvers, timeout=20).ranking
    assert {row.name: row.stats.dead_ends for row in ranking} == {"csp": 0, "mute": None}


def findings_of(**solvers):
    """Each solver with its verdict, and how far it is short of 100, on each of some knapsacks."""
    count = len(next(iter(solvers.values())))
    instances = [Instance(f"k{n}", BAG, series="k") for n in range(count)]
    runs = []
    for name, results in solvers.items():
        for instance, (verdict, short) in zip(instances, results, strict=True):
            run = Run(
                solver=name,
                puzzle=instance.name,
                variant=0,
                repeat=0,
                verdict=Verdict(verdict),
                seconds=0.5,
            )
            if short is not None:
                found = {"objective": 100 - short, "improvements": ((0.1, 100 - short),)}
                run = replace(run, solutions=(str(short),), cause="timeout", **found)
            runs.append(replace(run, confirmed=False) if verdict == "optimal" else run)
    return Findings(
        Manifest(Settings(), {name: {} for name in solvers}, instances, [{"jobs": 1, "cores": 1}]),
        runs,
    )


def verdicts(**solvers):
    return [run.verdict for run in findings_of(**{k: [v] for k, v in solvers.items()}).runs]


def test_a_claim_of_the_best_needs_a_witness_and_falls_to_any_better_solution():
    assert verdicts(a=("optimal", 0), b=("optimal", 0)) == ["optimal", "optimal"]
    assert verdicts(a=("optimal", 0), b=("feasible", 0)) == ["unconfirmed", "feasible"]
    assert verdicts(a=("optimal", 1), b=("optimal", 1), c=("feasible", 0))[:2] == ["wrong"] * 2
    assert verdicts(a=("optimal", 0), b=("optimal", 1)) == ["unconfirmed", "wrong"]
    text = as_text(findings_of(a=[("optimal", 0)], b=[("feasible", 7)]))
    assert ["b", "0/1", "0/1", "93", "7", "100", "ms"] in map(str.split, text.splitlines())


def test_without_proofs_the_better_answers_win_but_only_beyond_doubt():
    good, poor = [("feasible", 0)] * 10, [("feasible", 5 + n) for n in range(10)]
    findings = findings_of(poor=poor, none=[("timeout", None)] * 10, good=good, same=good)
    assert [line.name for line in findings.qualities[0].lines] == ["good", "same", "poor", "none"]
    pairs = [("poor", "good"), ("none", "poor"), ("good", "same")]
    assert [findings.better(*pair) for pair in pairs] == ["good", "poor", None]
    text = " ".join(as_text(findings).split())
    assert "good and same are equally good. They are better than those of poor and none." in text
    assert findings_of(good=good[:9], poor=poor[:9]).better("good", "poor") is None
    mixed = findings_of(a=good[:5] + poor[:5], b=poor[:5] + good[:5])
    assert (mixed.better("a", "b"), "too close to call" in as_text(mixed)) == (None, True)
    assert findings_of(good=good, poor=[*poor[1:], ("timeout", None)]).better("good", "poor")
    proves_one = [("optimal", 0), *poor[1:]]
    assert findings_of(good=good, poor=proves_one, too=proves_one).better("good", "poor") is None


def test_feedback_gives_no_rank_where_nobody_proved_and_shows_the_worst_answer():
    findings = findings_of(a=[("feasible", 0)] * 3, b=[("feasible", n) for n in (0, 9, 1)])
    page = feedback_page(findings, "b")
    assert "none of the ranked solvers proved the best" in page
    assert "it ranks" not in page
    assert "Its best value was 91" in page


def test_the_table_of_answers_adds_up_over_repeats():
    findings = findings_of(a=[("feasible", 0)], b=[("feasible", 3)], c=[("feasible", 1)])
    a, b, c = findings.runs
    again = [
        a,
        replace(b, objective=91, improvements=((0.1, 91),)),
        replace(c, objective=None, improvements=(), verdict=Verdict.TIMEOUT),
    ]
    runs = [*findings.runs, *findings.runs, *again]
    manifest = replace(findings.manifest, settings=Settings(repeat=3))
    rows = list(map(str.split, as_text(Findings(manifest, runs)).splitlines()))
    assert ["b", "0/1", "0/1", "95", "5", "100", "ms"] in rows
    assert ["c", "0/1", "0/1", "none", "in", "1/3", "runs", "-", "-"] in rows


HONEST = """
from solvers import GaveUp

def solve(model):
    if model.broken(answer := dict.fromkeys(model.domains, 0)):
        raise GaveUp
    return answer
"""


def test_feedback_says_how_good_the_answers_were_and_what_a_function_must_do(tmp_path):
    (tmp_path / "honest.py").write_text(HONEST)
    (tmp_path / "deaf.py").write_text("def solve(model): return dict.fromkeys(model.domains, 0)")
    added = [str(tmp_path / name) for name in ("honest.py", "deaf.py")]
    text = str(compare(BAG, solvers="csp", add=added, out=tmp_path / "out", check_unique=True))
    assert "one solution" not in text
    honest, deaf = ((tmp_path / f"out/feedback/{n}.html").read_text() for n in ("honest", "deaf"))
    assert f"its best value is 0, which is {BEST} short of the best" in honest
    assert "a better value than 0, and its answer has 0" in deaf


FORMAT_7 = {
    "solvers": "csp:first:forward,sat,min-conflicts:max_steps=20",
    "shuffle": 2,
    "timeout": 20,
}


def format_7_sources(weight=-2):
    domains = {"a": range(4), ("b", 1): range(-1, 3), "c": ["<red>", 0]}
    mine = Model(domains, [AllDifferent(domains)], "mine", minimize={"a": weight, ("b", 1): 1})
    return ["knapsack:5", mine, "golomb:4:longest=5", "11" + "." * 14, ".....1..1.43.31."]


@pytest.mark.usefixtures("with_plots")
def test_a_folder_with_objectives_opens_and_resumes(tmp_path):
    shutil.copytree(ROOT / "tests" / "stored" / "format-7", tmp_path, dirs_exist_ok=True)
    log = tmp_path / "runs.jsonl"
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(lines[:10]))
    with pytest.raises(UsageError, match="puzzle mine has changed"):
        compare(format_7_sources(weight=2), out=tmp_path, **FORMAT_7)
    runs = compare(format_7_sources(), out=tmp_path, **FORMAT_7).runs
    stored = [(each["verdict"], each["objective"]) for each in map(json.loads, lines)]
    assert [(run.verdict, run.objective) for run in runs] == stored
    assert {run.objective for run in runs if run.puzzle == "mine" and run.confirmed} == {-7}
    assert "How good the answers are" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert ">best value<" in (tmp_path / "best-value-mine.svg").read_text(encoding="utf-8")
    for name in ("ranking.md", "ranking.tex"):
        assert "mine, the answers to 1 problem, least is best" in (tmp_path / name).read_text()
