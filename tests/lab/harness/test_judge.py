from functools import partial

import pytest

from solvers import Grid, PropagationSolver, Run, Verdict, parse
from solvers.lab.harness.judge import Judge, cross_examine
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.harness.workers.spec import Claim, SolverAdapter
from solvers.lab.views.exports import markdown, ranking_csv, runs_csv
from solvers.lab.views.feedback import feedback_page
from solvers.lab.views.latex import latex
from solvers.lab.views.terminal import as_text
from solvers.model.instance import Instance
from solvers.sudoku.rules.stored import StoredRule
from tests.helpers import CASES, CLASHING, UNSOLVABLE, WORKED, WORKED_SOLUTION, fault

SOLUTION = WORKED_SOLUTION.line()
NONE = Claim(Verdict.UNSOLVABLE, exhausted=True)
# As a worker reports it: with fewer solutions than were wanted, so "exhausted".
LATE = SolverAdapter(PropagationSolver()).claim(WORKED, 0, 1)


def judge(grid=WORKED, stored=None, advice=None):
    advice = advice or LATE
    return Judge(Instance("p:1", grid, stored), 1.0, lambda grid, wanted: advice)


@pytest.mark.parametrize(
    ("answer", "box", "expected"),
    [
        ("1234341221434321", (2, 2), None),
        ("1234234134124123", (2, 2), "r1c2 and r2c1 both hold 2 in box 1"),
        ("1234341212343412", (2, 2), "r1c1 and r3c1 both hold 1 in column 1"),
        ("1134341221434321", (2, 2), "r1c1 and r1c2 both hold 1 in row 1"),
        ("5234345225434325", (2, 2), "r1c1 holds 5, which is not a digit of this grid"),
        ("145263631452256341324516413625562134", (3, 2), None),
        ("145263631452256341324516413625562134", (2, 3), "r1c1 and r2c3 both hold 1 in box 1"),
    ],
)
def test_rules(answer, box, expected):
    found = fault("." * len(answer), answer, Grid([0] * len(answer), box=box))
    assert (found and found.message) == expected


def test_a_stored_solution_refutes():
    assert judge(stored=WORKED_SOLUTION).decide(NONE, 1)["verdict"] == "wrong"


def test_a_reference_that_lies_confirms_nothing():
    advice = Claim(Verdict.SOLVED, solutions=["1" * 81], exhausted=True)
    decision = judge(advice=advice).decide(NONE, 1)
    assert (decision["verdict"], decision["confirmed"]) == ("unsolvable", False)


def test_an_unconfirmed_claim_is_marked_then_overturned_by_a_later_run():
    common = {"puzzle": "p:1", "variant": 0, "repeat": 0, "seconds": 0.1, "grid": WORKED.line()}
    claim = Run(solver="a", **common, **judge().decide(NONE, 1))
    proof = Run(solver="b", verdict=Verdict.SOLVED, solutions=(SOLUTION,), **common)
    forgery = Run(solver="c", verdict=Verdict.WRONG, solutions=("1" * 81,), **common)
    assert "unconfirmed" in claim.message
    assert cross_examine([claim, forgery]) == [claim, forgery]
    assert [run.verdict for run in cross_examine([claim, proof])] == ["wrong", "solved"]


def test_a_late_answer_is_a_timeout_unless_it_is_wrong():
    assert judge().decide(Claim(Verdict.SOLVED, 1.01, [SOLUTION]), 1)["verdict"] == "timeout"
    assert judge().decide(Claim(Verdict.SOLVED, 1.01, [SOLUTION[::-1]]), 1)["verdict"] == "wrong"


def test_clashes():
    assert judge().decide(Claim(Verdict.INVALID), 1)["verdict"] == "wrong"
    assert judge(CLASHING).decide(NONE, 1)["verdict"] == "invalid"


def test_a_reference_that_timed_out_confirms_nothing():
    assert (LATE.verdict, LATE.exhausted) == ("timeout", True)
    assert judge(advice=LATE).decide(NONE, 1)["confirmed"] is False


def test_results_overturn_a_refuted_claim():
    common = {"puzzle": "p:1", "variant": 0, "repeat": 0, "seconds": 0.1, "grid": WORKED.line()}
    claim = Run(solver="a", verdict=Verdict.UNSOLVABLE, confirmed=False, **common)
    proof = Run(solver="b", verdict=Verdict.SOLVED, solutions=(SOLUTION,), **common)
    manifest = Manifest(Settings(), {"a": {}, "b": {}}, [Instance("p:1", WORKED)])
    findings = Findings(manifest, [claim, proof])
    assert list(findings.wrong) == ["a"]
    assert findings.runs[0].message == "it said there is no solution, but another run found one"


def test_one_solution_under_two_shuffles_is_not_two():
    puzzle = Instance("p:1", WORKED, WORKED_SOLUTION)
    common = {"solver": "a", "puzzle": "p:1", "repeat": 0, "seconds": 0.1, "confirmed": True}
    runs = [
        Run(
            variant=number,
            verdict=Verdict.SOLVED,
            grid=variant.problem.line(),
            solutions=(variant.solution.line(),),
            **common,
        )
        for number, variant in enumerate(Settings(shuffle=2).variants(puzzle))
    ]
    assert runs[0].solutions != runs[1].solutions
    assert cross_examine(runs) == runs


TWO = parse(CASES[10]["cells"])
FIRST, SECOND = (solution.line() for solution in PropagationSolver().solutions(TWO))


def found(*solutions, exhausted=False):
    return Claim(Verdict.SOLVED, 1.0, list(solutions), exhausted=exhausted)


@pytest.mark.parametrize(
    ("grid", "claim", "advice", "expected"),
    [
        (TWO, found(FIRST), None, {"verdict": "solved", "unique": None}),
        (TWO, found(FIRST, SECOND), None, {"verdict": "solved", "unique": False}),
        (TWO, found(FIRST, FIRST), None, {"message": "it gave the same solution twice"}),
        (
            TWO,
            found(FIRST, exhausted=True),
            found(FIRST, SECOND),
            {"message": f"it said there is no second solution, but this is one: {SECOND}"},
        ),
        (
            WORKED,
            found(SOLUTION, exhausted=True),
            found(SOLUTION, exhausted=True),
            {"verdict": "solved", "unique": True, "confirmed": True, "message": ""},
        ),
        (UNSOLVABLE, NONE, NONE, {"verdict": "unsolvable", "unique": None, "confirmed": True}),
        (CLASHING, NONE, None, {"message": "r1c1 and r1c2 both hold 1 in row 1"}),
        (CLASHING, found(SOLUTION), None, {"verdict": "wrong"}),
        (
            WORKED,
            found(WORKED.line()),
            None,
            {"message": "r1c1 is still blank (58 blanks are left)"},
        ),
    ],
)
def test_rulings(grid, claim, advice, expected):
    assert judge(grid, advice=advice).decide(claim, 2).items() >= expected.items()


def test_the_reference_is_asked_once_and_only_when_needed():
    asked = []
    for puzzle in (Instance("p:1", UNSOLVABLE), Instance("p:2", WORKED, WORKED_SOLUTION)):
        strict = Judge(puzzle, 1.0, lambda *question: asked.append(question) or NONE)
        strict.decide(NONE, 2)
        strict.decide(NONE, 2)
    assert asked == [(UNSOLVABLE, 2)]


def test_two_runs_with_different_solutions_refute_only_one():
    common = {"puzzle": "p:1", "variant": 0, "repeat": 0, "seconds": 0.1, "grid": TWO.line()}
    runs = [
        Run(solver=line, verdict=Verdict.SOLVED, solutions=(line,), confirmed=False, **common)
        for line in (FIRST, SECOND)
    ]
    messages = {run.message for run in cross_examine(runs)}
    assert messages == {"it said there is no second solution, but another run found one"}


def test_only_a_deliberate_stop_can_mean_that_there_is_no_solution():
    for on_purpose, verdict in ((False, "crashed"), (True, "unsolvable")):
        claim = Claim(Verdict.CRASHED, exhausted=on_purpose)
        assert judge(UNSOLVABLE, advice=NONE).decide(claim, 1)["verdict"] == verdict


def test_a_wrong_answer_refutes_nothing_under_a_rule_that_cannot_be_checked_again():
    grid = Grid(WORKED.cells, rules=[StoredRule({"kind": "own"})])
    common = {"puzzle": "p:1", "variant": 0, "repeat": 0, "seconds": 0.1, "grid": grid.line()}
    claim = Run(solver="a", verdict=Verdict.UNSOLVABLE, confirmed=False, **common)
    for verdict, expected in ((Verdict.WRONG, "unsolvable"), (Verdict.SOLVED, "wrong")):
        other = Run(solver="b", verdict=verdict, solutions=(SOLUTION,), **common)
        assert cross_examine([claim, other])[0].verdict == expected


def test_a_wrong_answer_carries_its_cells_and_cause():
    decision = judge().decide(found(SOLUTION[1] + SOLUTION[1:]), 1)
    assert (decision["cause"], decision["cells"]) == ("repeat in a row", (0, 1))


def denials(*solvers):
    """Each says that a hard puzzle has no solution, and the referee could not settle that."""
    settings = {
        name: {"class": name} if name in ("sat", "csp") else {"kind": "function"}
        for name in solvers
    }
    puzzles = [Instance("easy:1", WORKED), Instance("hard:1", UNSOLVABLE)]
    common = {"variant": 0, "repeat": 0, "seconds": 0.1}
    solved = {"verdict": Verdict.SOLVED, "solutions": (SOLUTION,), "grid": WORKED.line()}
    denied = judge(UNSOLVABLE).decide(NONE, 1) | {"grid": UNSOLVABLE.line()}
    runs = [Run(solver=name, puzzle="easy:1", **solved, **common) for name in solvers]
    runs += [Run(solver=name, puzzle="hard:1", **denied, **common) for name in solvers]
    return Findings(Manifest(Settings(), settings, puzzles), runs)


@pytest.mark.parametrize("solvers", [("ann",), ("ann", "bob"), ("sat",)])
def test_a_claim_that_nobody_confirms_is_not_right(solvers):
    findings = denials(*solvers)
    assert {run.verdict for run in findings.runs if run.puzzle == "hard:1"} == {"unconfirmed"}
    assert [ranking.puzzles for ranking in findings.rankings] == [["easy:1"]]
    views = [ranking_csv, runs_csv, markdown, latex, as_text, partial(as_text, details=False)]
    for view in (*views, partial(feedback_page, solver=solvers[0])):
        assert "unconfirmed" in view(findings)
    assert "2/2" not in as_text(findings, details=False)
    alone = Findings(findings.manifest, findings.runs[len(solvers) :])
    assert all("unconfirmed" in view(alone) for view in views)


def test_another_built_in_solver_confirms_a_claim():
    findings = denials("ann", "sat", "csp")
    assert {(run.verdict, run.confirmed) for run in findings.runs[3:]} == {("unsolvable", True)}
    assert [ranking.puzzles for ranking in findings.rankings] == [["easy:1", "hard:1"]]
    assert "unconfirmed" not in as_text(findings)


def test_a_mistyped_puzzle_is_pointed_out(cli):
    out = " ".join(cli("compare", UNSOLVABLE.line(), "--solvers", "csp,best-cell").out.split())
    assert "inline:1 has no solution: `sudoku-solvers diagnose` says why" in out
