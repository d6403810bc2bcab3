"""Reduce runs to one timing for each solver and puzzle: median over repeats, then variants.

A comparison is about time, or about one count of work. An *amount* is of whichever it is about.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from statistics import fmean, geometric_mean, median
from typing import Any, NamedTuple

from solvers.core.monitor import COUNTERS, Stats
from solvers.lab.harness.run import FAILED, RIGHT, Run, Verdict
from solvers.lab.harness.scoring.amounts import NO_ANSWER, Amount, at_least, combined

CLOCK_TICK = 1e-7  # a ratio needs times above zero
MEASURES = ("time", "dead-ends", "nodes", "checks")


class Timing(NamedTuple):
    amounts: list[Amount]  # one for each variant
    amount: Amount  # their geometric mean
    seconds: Amount  # likewise
    variants: int  # how many of them differ: some puzzles cannot be shuffled
    answered: bool  # on every variant
    gave_up: bool
    failed: str  # the verdict of a run that was wrong, crashed or ran out of memory, if any
    supported: bool
    stats: Stats  # the medians over its right runs; all None unless it is answered
    means: Stats  # likewise
    building: float | None  # the share of `seconds` before the search began, if it says
    has_loaded: bool
    has_amount: bool  # not if the solver keeps no such count
    shift: int  # a count may be 0, so ratios and geometric means are of each count plus 1
    is_late: bool = False  # it was timed after the other solvers, and not in turns with them

    @property
    def timed_out(self) -> bool:
        return any(amount.is_stopped for amount in self.amounts)

    @property
    def spread(self) -> float:
        """The most on any variant over the least. A lower bound, unless it is answered."""
        most = max(amount.low for amount in self.amounts if amount != NO_ANSWER)
        least = min(amount.high for amount in self.amounts)
        return (most + self.shift) / (least + self.shift)

    def search_alone(self) -> "Timing":
        """Without the time to build a model, which may be all the time of a stopped run."""
        share = 1 - (self.building or 0)
        times = (max(each.low * share, CLOCK_TICK) for each in self.amounts)
        amounts = [Amount(t, t) if self.answered else at_least(CLOCK_TICK) for t in times]
        return self._replace(amounts=amounts)


Timings = dict[str, dict[str, Timing]]  # by solver, then by puzzle


def timings_of(
    runs: Sequence[Run], limit: float, counter: str | None = None, silent: Collection[str] = ()
) -> Timings:
    """With a `counter`, the amounts are its counts. Those of a `silent` solver mean nothing."""
    grouped: dict[tuple[str, str], list[Run]] = defaultdict(list)
    for run in runs:
        grouped[run.solver, run.puzzle].append(_without_zeros(run) if run.solver in silent else run)
    # One that never answered has failed or was stopped, and is shown as that.
    searched = RIGHT - {Verdict.INVALID}
    answering = {run.solver for run in runs if run.verdict in searched}
    counting = {run.solver for run in runs if counter and getattr(run, counter) is not None}
    uncounted = answering - counting.difference(silent)
    timings: Timings = defaultdict(dict)
    for (solver, puzzle), group in grouped.items():
        timing = _timing(group, limit, counter)
        if counter and solver in uncounted:
            timing = timing._replace(has_amount=False)
        timings[solver][puzzle] = timing
    return timings


def is_silent(runs: Sequence[Run]) -> bool:
    """A search that never calls `place`, or never `undo`, only seems to have done no work."""
    if not any(getattr(run, name) for run in runs for name in COUNTERS):
        return True
    never_back = (run for run in runs if run.grid and run.backtracks == 0)
    return any((run.nodes or 0) > run.grid.count(".") for run in never_back)


def _without_zeros(run: Run) -> Run:
    counts: dict[str, Any] = {name: getattr(run, name) or None for name in COUNTERS}
    return replace(run, **counts)


def _timing(runs: Sequence[Run], limit: float, counter: str | None) -> Timing:
    repeats = defaultdict(list)
    for run in runs:
        repeats[run.variant].append(run)
    variants = [repeats[variant] for variant in sorted(repeats)]
    times = [_over_repeats(each, limit, None) for each in variants]
    amounts = [_over_repeats(each, limit, counter) for each in variants] if counter else times
    verdicts = {run.ending for run in runs}
    right = [run for run in runs if run.verdict in RIGHT]
    answered = all(seconds.is_known for seconds in times)
    built = [run for run in right if run.build_seconds is not None]
    shares = [(run.build_seconds or 0) / max(run.seconds, CLOCK_TICK) for run in built]
    stats = averaged(median, right) if answered else Stats()
    return Timing(
        amounts=amounts,
        amount=combined(_typical_count if counter else geometric_mean, amounts),
        seconds=combined(geometric_mean, times),
        variants=len({run.grid or run.variant for run in runs}),
        answered=answered,
        gave_up=not answered and Verdict.UNKNOWN in verdicts,
        failed=min(verdicts & FAILED, default=""),
        supported=Verdict.UNSUPPORTED not in verdicts,
        stats=stats,
        means=averaged(fmean, right) if answered and variants[1:] else stats,
        building=median(shares) if shares else None,
        has_loaded=any(run.stage == "solving" for run in runs),
        has_amount=not counter or all(getattr(run, counter) is not None for run in right),
        shift=1 if counter else 0,
    )


def _over_repeats(runs: Sequence[Run], limit: float, counter: str | None) -> Amount:
    if any(run.verdict is Verdict.WRONG for run in runs):
        return NO_ANSWER
    amount = combined(median, (_amount(run, limit, counter) for run in runs))
    # Where most repeats were answered, the few that were stopped count as the longest.
    return Amount(amount.high, amount.high) if amount.high < math.inf else amount


def _amount(run: Run, limit: float, counter: str | None) -> Amount:
    spent = max(getattr(run, counter) or 0, 0) if counter else max(run.seconds, CLOCK_TICK)
    if run.ending == Verdict.TIMEOUT:
        return at_least(spent if counter else limit)
    return Amount(spent, spent) if run.verdict in RIGHT else NO_ANSWER


def _typical_count(counts: Sequence[float]) -> float:
    return round(geometric_mean([count + 1 for count in counts]) - 1, 3)


def averaged(average: Callable[[list[float]], float], counted: Sequence[Stats]) -> Stats:
    """Each counter's median or mean. A missing count is endless, so giving up never flatters it."""
    averages: dict[str, Any] = {
        name: average([math.inf if (n := getattr(each, name)) is None else n for each in counted])
        for name in COUNTERS
    }
    return Stats(**{name: count for name, count in averages.items() if count < math.inf})
