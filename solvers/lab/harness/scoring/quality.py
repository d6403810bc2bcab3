"""How good each solver's answers were, proved or not.

An answer's *shortfall* is its distance from the best value that any run found. That is an amount
like any other, so the one judge of "better" decides on it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean, mean, median

from solvers.lab.harness.run import Run, Verdict
from solvers.lab.harness.scoring.amounts import NO_ANSWER, Amount, combined
from solvers.lab.harness.scoring.better import Judgement, judge
from solvers.lab.harness.scoring.timings import Timing, Timings
from solvers.model.problem import Family


@dataclass(frozen=True)
class Answers:
    """One solver's line. The means are None unless it has a solution to every problem."""

    name: str
    rules: str  # the family
    wrong: bool
    solved: int  # problems on which it found a solution,
    reached: int  # the best that is known,
    proved: int  # and a proof that is confirmed
    value: float | None
    shortfall: float | None
    seconds: float | None  # until it had found its own best


@dataclass(frozen=True)
class Quality:
    family: Family
    puzzles: list[str]
    lines: list[Answers]  # the best first
    shortfalls: dict[str, list[Timing]]  # each solver's, in the order of the puzzles

    def judge(self, first: str, second: str) -> Judgement:
        return judge(self.shortfalls[first], self.shortfalls[second])


def quality_of(
    family: Family,
    best: Mapping[str, int],
    runs: Sequence[Run],
    timings: Timings,
    wrong: Collection[str],
) -> Quality:
    """`best` has the family's problems. Solvers that cannot take them all have no line."""
    grouped = defaultdict(list)
    for run in runs:
        grouped[run.solver, run.puzzle].append(run)
    lines, shortfalls = [], {}
    for solver, times in timings.items():
        row = [_shortfall(times[name], grouped[solver, name], best[name]) for name in best]
        shortfalls[solver] = row
        if not all(each.supported and each.has_loaded for each in row):
            continue
        own = [run for name in best for run in grouped[solver, name]]
        found = [run.improvements[-1] for run in own if run.improvements]
        is_whole = bool(found) and all(each.answered for each in row)
        line = Answers(
            solver,
            family.name,
            solver in wrong,
            solved=sum(each.answered for each in row),
            reached=sum(each.amount.high == 0 for each in row),
            proved=sum(times[name].answered for name in best),
            value=mean(value for _, value in found) if is_whole else None,
            shortfall=mean(each.amount.high for each in row) if is_whole else None,
            seconds=fmean(seconds for seconds, _ in found) if is_whole else None,
        )
        lines.append(line)
    lines.sort(key=lambda a: (a.wrong, -a.solved, a.shortfall or 0, -a.proved, a.seconds or inf))
    return Quality(family, list(best), lines, shortfalls)


def _shortfall(timing: Timing, runs: Sequence[Run], best: int) -> Timing:
    """The median over its repeats, as for a time."""
    repeats = defaultdict(list)
    for run in runs:
        is_valid = run.objective is not None and run.verdict is not Verdict.WRONG
        gap = abs((run.objective or 0) - best)
        repeats[run.variant].append(Amount(gap, gap) if is_valid else NO_ANSWER)
    amounts = [combined(median, repeats[variant]) for variant in sorted(repeats)]
    amount = combined(mean, amounts)
    return timing._replace(amounts=amounts, amount=amount, answered=amount.is_known, shift=1)
