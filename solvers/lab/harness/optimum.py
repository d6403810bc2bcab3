"""Judge answers to a problem with an objective. Each value is worked out here, from its solution.

"This is the best" cannot prove itself any more than "no solution" can. So it stands until a
verified solution is better, and it is confirmed in the same way.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from solvers.lab.harness.judge import Judge, wrong
from solvers.lab.harness.run import UNANSWERED, Run, Verdict
from solvers.lab.harness.workers.spec import Claim
from solvers.model.objective import Objective
from solvers.model.problem import Fault, Problem


class OptimumJudge(Judge):
    @property
    def objective(self) -> Objective:
        return cast(Objective, self.problem.objective)

    def decide(self, claim: Claim, wanted: int) -> dict[str, Any]:
        """However the run ended, it keeps the best that it had found within the time limit."""
        improvements: list[tuple[float, int]] = []
        best, solutions = None, list[str]()
        for seconds, line in [*claim.improvements, *((claim.seconds, s) for s in claim.solutions)]:
            if fault := self._verify(line):
                return wrong(fault) | {"solutions": (line,)}
            value = self._value(line)
            if seconds <= self.timeout and self.objective.is_better(value, than=best):
                best, solutions = value, [line]
                improvements.append((seconds, value))
        decision = super().decide(claim, wanted)
        if decision["verdict"] is Verdict.SOLVED:
            decision["verdict"] = Verdict.OPTIMAL if claim.exhausted else Verdict.UNKNOWN
        if decision["verdict"] in UNANSWERED and solutions:
            decision |= {"verdict": Verdict.FEASIBLE, "cause": decision["verdict"].value}
        if "lost" in decision:
            decision["lost_objective"] = self._value(decision["lost"])
        found = {"objective": best, "improvements": tuple(improvements), "unique": None}
        return decision | found | {"solutions": tuple(solutions)}

    def lost_by(self, claim: Claim) -> str | None:
        """The best solution that is known, if it is better than its own."""
        known = [*claim.solutions, *self.verified]
        best = min(known, key=lambda line: self.objective.cost(self._value(line)), default=None)
        return None if best in claim.solutions else best

    def refutation(self, claim: Claim, lost: str) -> Fault:
        if not claim.solutions:
            return super().refutation(claim, lost)
        better = self.problem.as_text(self.problem.values_in(lost))
        evidence = f"this solution has {self._value(lost):,}: {better}"
        return _not_the_best(self._value(claim.solutions[-1]), evidence)

    def _value(self, line: str) -> int:
        return self.objective.value(self.problem.values_in(line))


def judge_of(problem: Problem[Any]) -> type[Judge]:
    return OptimumJudge if problem.objective else Judge


def best_values(runs: Sequence[Run], objectives: Mapping[str, Objective]) -> dict[str, int]:
    """For each problem, the best that is known. A shuffle leaves each solution's value as it is."""
    best: dict[str, int] = {}
    for run in runs:
        name = run.puzzle
        for value in (run.objective, run.lost_objective):  # the reference may have found that
            if value is not None and objectives[name].is_better(value, than=best.get(name)):
                best[name] = value
    return best


def overturned(runs: Sequence[Run], best: Mapping[str, int]) -> list[Run]:
    """With each claim of the best made wrong, if another run did better."""

    def settled(run: Run) -> Run:
        if run.objective is None or run.objective == best[run.puzzle]:
            return run
        evidence = f"another run found {best[run.puzzle]:,}"
        return replace(run, **wrong(_not_the_best(run.objective, evidence)))

    return [settled(run) if run.verdict is Verdict.OPTIMAL else run for run in runs]


def _not_the_best(claimed: int, evidence: str) -> Fault:
    return Fault("not the best", f"it said that {claimed:,} is the best, but {evidence}")
