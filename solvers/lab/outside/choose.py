"""Step 2: choose how to call an outside solver, from what a trial shows.

A false `wrong` would be a false grade. So a way that gives no right answer is chosen only on
evidence that it reached the solver itself, and that the solver understood the puzzle.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from textwrap import indent

from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.spec import Claim, failure_to_load
from solvers.lab.outside.find.starts import Start
from solvers.lab.outside.run.models import CONTRACTS
from solvers.lab.outside.several import runs_several, separate_solvers, with_others
from solvers.lab.outside.trial import Attempt, Evidence, Trial
from solvers.lab.outside.ways import Way

MOST_LISTED = 6
NOT_CONNECTED = "not connected"
WRAPPER = """\
def solve(board):  # nine lists of nine numbers; 0 is a blank
    answer = your_solver(board)  # add any other arguments, and convert the board if need be
    return answer  # nine lists of nine numbers, or None if there is no solution"""


def choose(starts: Sequence[Start], trial: Trial) -> Way | Claim:
    """The way to call it; or why there is none."""
    attempts: list[Attempt] = []
    for start in starts:
        if trial.has_time() and not any(_rules_out(found, start) for found in attempts):
            attempts.append(found := trial.best_attempt(start, is_last=start is starts[-1]))
            if found.works:
                _try_its_neighbours(found, starts, attempts, trial)
                return _quickest(found, attempts, trial)
    faulty = [found for found in attempts if found.evidence and _reached_the_solver(found)]
    if any(found.way.kind == "program" and found.has_answered for found in attempts):
        # It can run to its end, so it crashed only for being given the puzzle in a wrong way.
        faulty = [found for found in faulty if found.claim.places or not _is_crashed_program(found)]
    if not faulty:
        claim = Claim(Verdict.CRASHED, message=_what_was_tried(starts, attempts))
        was_denied = any(found.claim.was_denied for found in attempts)
        return failure_to_load(replace(claim, cause=NOT_CONNECTED, was_denied=was_denied))
    best = max(faulty, key=lambda found: found.weight)
    return best.claim if best.claim.stage == "loading" else with_others(best, attempts)


def _reached_the_solver(found: Attempt) -> bool:
    """A file that is run as a program has no name to go by, so it must have read the puzzle."""
    is_file_as_program = found.way.kind == "program" and found.way.file
    return found.start.is_the_solver and not (is_file_as_program and found.weight is Evidence.HUNG)


def _is_crashed_program(found: Attempt) -> bool:
    return found.way.kind == "program" and bool(found.claim.exit_status)


def _rules_out(failed: Attempt, start: Start) -> bool:
    """Whether to pass over a start, since the solver has been found already, and is faulty."""
    solver = failed.start
    if solver.is_same(start) and failed.evidence is Evidence.SOLVED_ONE:
        return True  # it is known how this function takes a puzzle
    if start.rank.merit <= solver.rank.merit or not _reached_the_solver(failed):
        return False  # the start may just as well be the real solver
    if solver.name in start.reaches:
        return False  # it calls the faulty one, and may prepare what that needs
    if start.name in solver.reaches:  # a sound helper is no excuse for a faulty solver
        return failed.evidence >= (Evidence.REACTED if solver.is_usual else Evidence.FILLED)
    if solver.is_beside(start) and start.is_named_as_a_solver:
        return False  # the file holds several solvers
    # Beside a function with the usual name, one that has nothing to do with it is a leftover.
    is_leftover = start.name and not solver.way.make and start.way.file == solver.way.file
    is_faulty = failed.evidence >= Evidence.REACTED or bool(is_leftover)
    return solver.is_usual and is_faulty and failed.evidence < Evidence.SOLVED_ONE


def _try_its_neighbours(
    first: Attempt, starts: Sequence[Start], attempts: list[Attempt], trial: Trial
) -> None:
    """Add an attempt for each other function in the file of the `first` that works."""
    trial.renew_budget()
    for start in filter(first.start.is_beside, starts):
        is_settled = any(
            found.start is start
            or (found.start.is_same(start) and found.evidence >= Evidence.FILLED)
            or (not found.works and _rules_out(found, start))
            for found in attempts
        )
        if trial.has_time() and not is_settled:
            # One author's solvers mostly take the puzzle in one form.
            found = trial.attempt(start, max(start.ways(), key=lambda w: w.form == first.way.form))
            if start.is_whole and found.evidence in (Evidence.NONE, Evidence.REACTED):
                found = trial.best_attempt(start)
            attempts.append(found)


def _quickest(first: Attempt, attempts: list[Attempt], trial: Trial) -> Way:
    working = [found.start for found in attempts if found.works]
    separate = separate_solvers(working)
    racers = [found for found in attempts if found.start in separate]
    if len(racers) < 2:
        return with_others(first, attempts)
    seconds = [trial.race(found.way) for found in racers]
    for found, time in zip(racers, seconds, strict=True):
        if time == math.inf:  # it does not work after all
            attempts[attempts.index(found)] = found._replace(evidence=Evidence.SOLVED_ONE)
    # A `solve` that calls the others may need them all, as when one is a fallback.
    is_authors_choice = first.start.is_usual and runs_several(first.start, working)
    if is_authors_choice and trial.race(first.way) < min(2 * min(seconds), trial.race_limit):
        return with_others(first, attempts)
    return with_others(racers[seconds.index(min(seconds))], attempts)


def _what_was_tried(starts: Sequence[Start], attempts: list[Attempt]) -> str:
    """For the author of a solver that could not be connected, with advice on what to do."""
    cause = "no way of calling it solved a nearly full puzzle"
    lines = [f"it could not be connected: {cause if starts else 'it has no evident entry point'}."]
    for _, start, way, claim in attempts[:MOST_LISTED]:
        forms = f"{len(start.forms)} forms, such as " if len(start.forms) > 1 else ""
        given = "" if way.is_model else f" with {forms}{way.intake}"
        lines.append(f"Tried {way.start}{given}: {_what_happened(claim)}")
    if left_out := len(starts) - len(attempts[:MOST_LISTED]):
        lines.append(f"There are {left_out} more places to start, not listed here.")
    if models := {start.way.kind for start in starts if start.way.is_model}:
        lines += [CONTRACTS[kind] for kind in sorted(models)]
    elif any(start.way.file or start.way.entry for start in starts) or not starts:
        lines += ["Add a function like this to a Python file:", indent(WRAPPER, "  ")]
    else:
        lines.append("It should take the puzzle as one line, and print the solution.")
    return "\n".join(lines)


def _what_happened(claim: Claim) -> str:
    if claim.verdict is Verdict.SOLVED and not claim.message:
        return "it gave a grid that has nothing to do with the puzzle"
    said = claim.message.splitlines()[:2]
    said += claim.output.splitlines()[-1:] if claim.exit_status else []
    silent = "it did not end" if claim.verdict is Verdict.TIMEOUT else "it gave no answer"
    return "; ".join(line.strip()[:160] for line in said) or silent
