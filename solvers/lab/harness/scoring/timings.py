"""Reduce runs to one timing for each solver and puzzle: median over repeats, then variants.

A comparison is about time, or about one count of work. An *amount* is of whichever it is about.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean, geometric_mean, median
from typing import Any, NamedTuple

from solvers.core.monitor import COUNTERS, Stats
from solvers.lab.harness.run import FAILED, RIGHT, Run, Verdict

CLOCK_TICK = 1e-7  # a ratio needs times above zero
MEASURES = ("time", "dead-ends", "nodes", "checks")


class Timing(NamedTuple):
    answered: bool  # on every variant
    timed_out: bool
    gave_up: bool
    failed: str  # the verdict of a run that was wrong, crashed or ran out of memory, if any
    supported: bool
    seconds: float  # geometric mean over variants; an unanswered one counts at the limit
    amount: float  # likewise
    costs: tuple[float, ...]  # an amount for each variant; an unanswered one costs twice the limit
    solved: tuple[bool, ...]  # for each variant
    stats: Stats  # the medians over its right runs; all None unless it is answered
    spread: float  # the slowest variant over the fastest, counted likewise
    building: float | None = None  # the share of `seconds` before the search began, if it says
    has_loaded: bool = True
    is_work: bool = False  # whether the amounts are counts
    has_amount: bool = True  # not if the solver keeps no such count

    @property
    def cut_short(self) -> bool:
        """Its true time is unknown, and counts at the limit."""
        return self.timed_out or self.gave_up

    @property
    def par2(self) -> float:
        return fmean(self.costs)

    @property
    def amount_or_inf(self) -> float:
        """The amount, or infinity if unanswered, so that giving up never flatters a median."""
        return self.amount if self.answered else math.inf

    @property
    def seconds_or_inf(self) -> float:
        return self.seconds if self.answered else math.inf

    def count_or_inf(self, counter: str) -> float:
        count: float | None = getattr(self.stats, counter)
        return math.inf if count is None else count


Timings = dict[str, dict[str, Timing]]  # by solver, then by puzzle


def timings_of(runs: Sequence[Run], timeout: float, counter: str | None = None) -> Timings:
    """With a `counter`, the amounts are its counts."""
    grouped: dict[tuple[str, str], list[Run]] = defaultdict(list)
    most: dict[str, float] = defaultdict(float)  # the most work that any run did on each puzzle
    counting = set()
    for run in runs:
        grouped[run.solver, run.puzzle].append(run)
        if counter and (count := getattr(run, counter)) is not None:
            most[run.puzzle] = max(most[run.puzzle], count)
            counting.add(run.solver)
    timings: Timings = defaultdict(dict)
    for (solver, puzzle), group in grouped.items():
        timing = _timing(group, timeout)
        if counter:
            timing = _as_work(timing, group, counter, most[puzzle], solver in counting)
        timings[solver][puzzle] = timing
    return timings


def _as_work(
    timing: Timing, runs: Sequence[Run], counter: str, limit: float, counts: bool
) -> Timing:
    """A run that was stopped early has a small count, so it is charged the `limit` instead."""
    repeats = defaultdict(list)
    for run in (run for run in runs if run.verdict in RIGHT):
        repeats[run.variant].append(getattr(run, counter))
    if not counts or any(None in each for each in repeats.values()):
        return timing._replace(has_amount=False)
    variants = zip(sorted({run.variant for run in runs}), timing.solved, strict=True)
    amounts = [max(0, median(repeats[n])) if solved else limit for n, solved in variants]
    costs = [n if solved else 2 * n for n, solved in zip(amounts, timing.solved, strict=True)]
    # A count may be 0, so means and ratios are of each count plus one.
    return timing._replace(
        amount=round(geometric_mean(n + 1 for n in amounts) - 1, 3),
        costs=tuple(costs),
        spread=(max(amounts) + 1) / (min(amounts) + 1),
        is_work=True,
    )


def _timing(runs: Sequence[Run], timeout: float) -> Timing:
    repeats: dict[int, list[float]] = defaultdict(list)
    for run in runs:
        right = run.verdict in RIGHT
        repeats[run.variant].append(max(run.seconds, CLOCK_TICK) if right else math.inf)
    medians = [median(repeats[variant]) for variant in sorted(repeats)]
    verdicts = {run.verdict for run in runs}
    answered = math.inf not in medians and Verdict.WRONG not in verdicts
    capped = [min(seconds, timeout) for seconds in medians]
    built = [run for run in runs if run.verdict in RIGHT and run.build_seconds is not None]
    shares = [(run.build_seconds or 0) / max(run.seconds, CLOCK_TICK) for run in built]
    return Timing(
        answered=answered,
        timed_out=math.inf in medians and Verdict.TIMEOUT in verdicts,
        gave_up=math.inf in medians and Verdict.UNKNOWN in verdicts,
        failed=min(verdicts & FAILED, default=""),
        supported=Verdict.UNSUPPORTED not in verdicts,
        seconds=geometric_mean(capped),
        amount=geometric_mean(capped),
        costs=tuple(2 * timeout if seconds == math.inf else seconds for seconds in medians),
        solved=tuple(seconds < math.inf for seconds in medians),
        stats=median_stats([run for run in runs if run.verdict in RIGHT]) if answered else Stats(),
        spread=max(capped) / min(capped),
        building=median(shares) if shares else None,
        has_loaded=any(run.stage == "solving" for run in runs),
    )


def median_stats(counted: Sequence[Stats]) -> Stats:
    """Each counter's median. A missing count is endless, so that giving up never flatters it."""
    medians: dict[str, Any] = {
        name: median(math.inf if (n := getattr(each, name)) is None else n for each in counted)
        for name in COUNTERS
    }
    return Stats(**{name: count for name, count in medians.items() if count < math.inf})
