"""Turn a solver's claim into a verdict.

A solution proves itself. "No solution" and "only one" cannot, so each stands until a verified
solution refutes it: a stored one, another run's, or the reference solver's.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import Any

from solvers.lab.harness.run import RIGHT, Run, Verdict
from solvers.lab.harness.workers.spec import Claim
from solvers.model.instance import Instance
from solvers.model.problem import Fault, Problem

UNCONFIRMED = "unconfirmed: the reference solver could not settle it"


class Judge:
    """Judges the answers to one problem. `reference(problem, wanted)` is asked at most once."""

    def __init__(
        self, instance: Instance, timeout: float, reference: Callable[[Problem[Any], int], Claim]
    ) -> None:
        self.problem, self.timeout, self.reference = instance.problem, timeout, reference
        self.clash = self.problem.clash()
        self.verified: list[str] = []
        self.all_found: bool | None = None  # None until the reference is asked
        if instance.solution:
            self._verify(instance.solution.line())

    def decide(self, claim: Claim, wanted: int) -> dict[str, Any]:
        """The fields of the run that say how it went."""
        is_unfinished = claim.verdict is Verdict.UNSOLVABLE and claim.solutions
        if is_unfinished or (claim.verdict is Verdict.CRASHED and claim.exhausted):
            # To leave blanks, or to raise on purpose, is right if there is indeed no solution.
            denial = Claim(Verdict.UNSOLVABLE, claim.seconds, exhausted=True)
            decision = self.decide(denial, wanted)
            if decision["verdict"] in RIGHT:
                return decision | {"solutions": ()}
        if self.clash and claim.solutions:
            message = f"it gave an answer, but the givens clash: {self.clash.message}"
            return wrong(Fault("ignored clash", message, self.clash.cells))
        for solution in claim.solutions:
            if fault := self._verify(solution):
                return wrong(fault, claim.message)
        if len(set(claim.solutions)) < len(claim.solutions):
            return wrong(Fault("same twice", "it gave the same solution twice"))
        if claim.verdict not in RIGHT:
            return {key: getattr(claim, key) for key in ("verdict", "message", "cause", "cells")}
        if claim.seconds > self.timeout:
            return {"verdict": Verdict.TIMEOUT}
        if self.clash:
            message = claim.message if claim.verdict is Verdict.INVALID else ""
            return {"verdict": Verdict.INVALID, "message": message or self.clash.message}
        if claim.verdict is Verdict.INVALID and self.problem.sees_every_clash():
            return wrong(Fault("false clash", "it said that the givens clash, but they do not"))
        if claim.solutions and not claim.exhausted:
            unique = False if claim.solutions[1:] else None
            return {"verdict": Verdict.SOLVED, "unique": unique, "message": claim.message}
        return self._decide_on_no_more(claim, wanted)

    def lost_by(self, claim: Claim) -> str | None:
        """A solution that it has not given."""
        return next((line for line in self.verified if line not in claim.solutions), None)

    def enough_to_refute(self, wanted: int) -> int:
        """How many solutions to ask the reference solver for."""
        return wanted

    def fault_in(self, line: str) -> Fault | None:
        return self.problem.fault(self.problem.values_in(line))

    def refutation(self, claim: Claim, lost: str) -> Fault:
        other = self.problem.as_text(self.problem.values_in(lost))
        return _refutation(
            claim.found, f"this is {'another' if claim.found > 1 else 'one'}: {other}"
        )

    def close(self) -> None:
        """It holds nothing that needs closing."""

    def _decide_on_no_more(self, claim: Claim, wanted: int) -> dict[str, Any]:
        if self.all_found is None and not self.lost_by(claim):
            advice = self.reference(self.problem, self.enough_to_refute(wanted))
            sound = not [solution for solution in advice.solutions if self._verify(solution)]
            self.all_found = sound and advice.verdict in RIGHT and advice.exhausted
        if lost := self.lost_by(claim):
            return wrong(self.refutation(claim, lost), claim.message) | {"lost": lost}
        return {
            "verdict": Verdict.SOLVED if claim.found else Verdict.UNSOLVABLE,
            "unique": claim.found == 1 if claim.found else None,
            "confirmed": self.all_found,
            "message": "" if self.all_found else UNCONFIRMED,
        }

    def _verify(self, solution: str) -> Fault | None:
        if solution in self.verified:
            return None
        if not (fault := self.fault_in(solution)):
            self.verified.append(solution)
        return fault


def cross_examine(runs: Sequence[Run]) -> list[Run]:
    """Overturn the claims that a later run refuted. Unless it is wrong, its solutions passed."""
    doubted = {run.puzzle for run in runs if run.confirmed is not None}
    verified: dict[tuple[str, int], set[str]] = defaultdict(set)
    most: dict[str, int] = defaultdict(int)  # distinct solutions of any one variant
    for run in runs:
        if run.puzzle in doubted and run.verdict is not Verdict.WRONG:
            (known := verified[run.puzzle, run.variant]).update(run.solutions)
            most[run.puzzle] = max(most[run.puzzle], len(known), run.found)
    return [
        replace(run, **wrong(_refutation(run.found, "another run found one")))
        if run.confirmed is not None and run.objective is None and most[run.puzzle] > run.found
        else run
        for run in runs
    ]


def corroborate(runs: Sequence[Run], built_in: Collection[str]) -> list[Run]:
    """A claim that the reference could not settle is right only if another built-in solver agrees.

    Any other solver will do for a list of several solutions, since two faults seldom lose the same
    ones. Shuffling keeps the number of solutions, so a proof for one variant holds for all.
    """
    proved = {(run.puzzle, run.found, run.objective) for run in runs if run.confirmed}
    witnesses = defaultdict(set)
    for run in runs:
        if run.confirmed is False and (run.solver in built_in or run.found > 1):
            witnesses[run.puzzle, run.found, run.objective].add(run.solver)

    def settled(run: Run) -> Run:
        claim = run.puzzle, run.found, run.objective
        others = witnesses[claim] - {run.solver}
        has_ours = not witnesses[claim].isdisjoint(built_in)
        if claim in proved or (others and has_ours):
            return replace(run, confirmed=True, message="")
        return replace(run, verdict=Verdict.UNCONFIRMED, unique=None)

    return [settled(run) if run.confirmed is False else run for run in runs]


def _refutation(count: int, evidence: str) -> Fault:
    if count > 1:
        return Fault("lost solution", f"it listed {count:,} solutions as all, but {evidence}")
    missed = "second solution" if count else "solution"
    return Fault(f"missed {missed}", f"it said there is no {missed}, but {evidence}")


def wrong(fault: Fault, remark: str = "") -> dict[str, Any]:
    message = "; ".join(filter(None, [fault.message, remark]))
    facts = {"message": message, "cause": fault.cause, "cells": fault.cells}
    return {"verdict": Verdict.WRONG, "unique": None, "confirmed": None, **facts}
