"""Step 2, for models. There is one contract, so the only question is where the solver starts."""

from collections.abc import Sequence

from solvers.core.solver import Refusal
from solvers.lab.harness.handing import SMALL_MODEL
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.spec import Claim, failure_to_load, unsupported
from solvers.lab.outside.choose import NOT_CONNECTED
from solvers.lab.outside.find.starts import Start
from solvers.lab.outside.run.general import CONTRACT
from solvers.lab.outside.run.modules import NotASolver
from solvers.lab.outside.several import with_others
from solvers.lab.outside.trial import Attempt, Evidence, Trial
from solvers.lab.outside.ways import Way


def attempts_on_a_model(starts: Sequence[Start], trial: Trial) -> list[Attempt]:
    """At the starts that may be the solver, the likeliest first. No helper stands in for one."""
    attempts: list[Attempt] = []
    for start in starts:
        is_outranked = any(f.evidence and f.start.rank.merit < start.rank.merit for f in attempts)
        if is_outranked or not (start.way_for_models and trial.has_time()):
            continue
        way, claim = trial.call(start.way_for_models, SMALL_MODEL)
        is_evident = way.kind == "class" or start.is_usual
        is_outermost = start.is_whole or not start.rank.merit.is_a_helper
        is_likely = claim.places and start.is_the_solver and is_outermost
        if claim.cause == NotASolver.__name__:
            continue
        if any(not SMALL_MODEL.fault(SMALL_MODEL.values_in(line)) for line in claim.solutions):
            attempts.append(Attempt(Evidence.SOLVED_BOTH, start, way, claim))
        elif is_evident or is_likely or claim.stage == "loading":
            is_reached = claim.stage == "solving" and claim.verdict is not Verdict.UNSUPPORTED
            evidence = Evidence.REACTED if is_reached else Evidence.NONE
            attempts.append(Attempt(evidence, start, way, claim))
    return attempts


def choose_for_models(starts: Sequence[Start], attempts: Sequence[Attempt]) -> Way | Claim:
    if attempts:
        best = max(attempts, key=lambda found: found.evidence)
        return best.claim if best.claim.stage == "loading" else with_others(best, attempts)
    if starts and all(
        each.way.is_model or not (each.way.file or each.way.entry) for each in starts
    ):
        return unsupported(Refusal())  # a program, or a Sudoku model in another language
    cause = "nothing in it takes a Model" if starts else "it has no evident entry point"
    message = f"it could not be connected: {cause}.\n{CONTRACT}"
    return failure_to_load(Claim(Verdict.CRASHED, message=message, cause=NOT_CONNECTED))
