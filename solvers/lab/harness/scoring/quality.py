"""How good each solver's answers were, proved or not.

An answer's *shortfall* is its distance from the best value that any run found. That is an amount
like any other, so the one judge of "better" decides on it.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from statistics import mean, median

from solvers.lab.harness.run import Run
from solvers.lab.harness.scoring.amounts import Amount, at_least, combined
from solvers.lab.harness.scoring.better import Judgement, judge
from solvers.lab.harness.scoring.timings import Timing, Timings
from solvers.model.problem import Family


@dataclass(frozen=True)
class Answers:
    """One solver's line. The means are over its runs that found a solution, if any did."""

    name: str
    rules: str  # the family
    wrong: bool
    runs: int
    empty: int  # runs that found none
    reached: int  # problems on which it found the best that is known
    proved: int  # and those on which its proof is confirmed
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
    grouped, worst = defaultdict(list), dict.fromkeys(best, 0)
    for run in (run for run in runs if run.puzzle in best):
        grouped[run.solver, run.puzzle].append(run)
        worst[run.puzzle] = max(worst[run.puzzle], shortfall(run, best) or 0)
    lines, shortfalls = [], {}
    for solver, times in timings.items():
        row = [_timing(times[name], grouped[solver, name], best, worst[name]) for name in best]
        shortfalls[solver] = row
        if not all(each.supported and each.has_loaded for each in row):
            continue
        own = [run for name in best for run in grouped[solver, name]]
        found = [run for run in own if run.improvements]
        line = Answers(
            solver,
            family.name,
            solver in wrong,
            runs=len(own),
            empty=len(own) - len(found),
            reached=sum(each.amount.high == 0 for each in row),
            proved=sum(times[name].answered for name in best),
            value=mean(run.improvements[-1][1] for run in found) if found else None,
            shortfall=mean(shortfall(run, best) or 0 for run in found) if found else None,
            seconds=mean(run.improvements[-1][0] for run in found) if found else None,
        )
        lines.append(line)
    lines.sort(key=lambda a: (a.wrong, a.empty, a.shortfall or 0, -a.proved, a.seconds or inf))
    return Quality(family, list(best), lines, shortfalls)


def shortfall(run: Run, best: Mapping[str, int]) -> int | None:
    return None if run.objective is None else abs(run.objective - best[run.puzzle])


def _timing(timing: Timing, runs: Sequence[Run], best: Mapping[str, int], worst: int) -> Timing:
    """With shortfalls as its amounts. To find no solution is at least twice as bad as the worst."""
    repeats = defaultdict(list)
    for run in runs:
        gap = shortfall(run, best)
        repeats[run.variant].append(at_least(2 * worst + 1) if gap is None else Amount(gap, gap))
    amounts = [combined(median, repeats[variant]) for variant in sorted(repeats)]
    return timing._replace(amounts=amounts, amount=combined(mean, amounts), shift=1)
