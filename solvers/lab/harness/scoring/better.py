"""What the runs allow us to say. Every rank, mark and conclusion that is shown is decided here.

A gap counts only if it is too wide for chance, and would stand however the stopped runs had ended.
"""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from enum import Enum, auto
from math import inf, sqrt
from statistics import median
from typing import Any, NamedTuple

from solvers.lab.harness.scoring.amounts import NO_ANSWER, Amount, at_least
from solvers.lab.harness.scoring.ratio import SMALLEST_SAMPLE, Ratio, ratio_of
from solvers.lab.harness.scoring.timings import Timing

MARGIN = 1.1  # two processes that do the same work can differ by some percent throughout
LATE_MARGIN = 2.0  # a machine's speed can change by as much from one hour to the next
FEWEST_AT_A_POINT = 3  # with fewer, no rank-sum test can succeed


class Outcome(Enum):
    BETTER = auto()
    WORSE = auto()
    EQUAL = auto()
    TOO_CLOSE = auto()
    NOT_KNOWN = auto()


class Doubt(Enum):
    """Why an outcome is not known."""

    TOO_FEW = auto()
    STOPPED = auto()
    NO_ANSWER = auto()
    TIMED_APART = auto()


class Judgement(NamedTuple):
    outcome: Outcome  # for the first solver
    ratio: Ratio | None = None  # the second's amount over the first's, if the outcome rests on it
    doubt: Doubt | None = None


def judge(first: Sequence[Timing], second: Sequence[Timing]) -> Judgement:
    """Two solvers, on those of the same puzzles that both take."""
    pairs = comparable(first, second)
    runs = [pair for a, b in pairs for pair in zip(a.amounts, b.amounts, strict=True)]
    if runs and all(a.is_known and a == b for a, b in runs):
        return Judgement(Outcome.EQUAL)
    if sum(a.variants for a, _ in pairs) < SMALLEST_SAMPLE:
        return Judgement(Outcome.NOT_KNOWN, doubt=Doubt.TOO_FEW)
    ratio = ratio_of([(b, a) for a, b in pairs])
    if won := _win(pairs, ratio):
        return won
    if lost := _win([(b, a) for a, b in pairs], ratio and ratio.inverse()):
        return Judgement(Outcome.WORSE, lost.ratio and ratio)
    answered = sum(a.is_known for a, _ in runs)
    is_alike = all(a.is_known == b.is_known for a, b in runs)
    if ratio and ratio.low and is_alike and 2 * answered > len(runs):
        if _margin(pairs) > MARGIN:
            return Judgement(Outcome.NOT_KNOWN, doubt=Doubt.TIMED_APART)
        return Judgement(Outcome.TOO_CLOSE, ratio)
    is_stopped = any(a.is_stopped or b.is_stopped for a, b in runs)
    return Judgement(Outcome.NOT_KNOWN, doubt=Doubt.STOPPED if is_stopped else Doubt.NO_ANSWER)


def _win(pairs: Sequence[tuple[Timing, Timing]], ratio: Ratio | None) -> Judgement | None:
    """A winner answered all that the loser did. What it left unanswered could undo any lead."""
    runs = [pair for a, b in pairs for pair in zip(a.amounts, b.amounts, strict=True)]
    if any(a.failed for a, _ in pairs) or any(b.is_known and not a.is_known for a, b in runs):
        return None
    # Runs that neither answered could go either way, so it must be ahead in most without those.
    ahead = sum(a.high < b.low for a, b in runs)
    if not all(a.is_known for a, _ in runs) and 2 * ahead <= len(runs):
        return None
    if ratio and ratio.low and ratio.low > _margin(pairs):
        return Judgement(Outcome.BETTER, ratio)
    answered_alone = sum(a.is_known and b == NO_ANSWER for a, b in runs)
    if answered_alone >= SMALLEST_SAMPLE and not (ratio and ratio.value < 1):
        return Judgement(Outcome.BETTER)
    return None


def _margin(pairs: Sequence[tuple[Timing, Timing]]) -> float:
    return LATE_MARGIN if any(a.is_late or b.is_late for a, b in pairs) else MARGIN


def comparable(first: Sequence[Timing], second: Sequence[Timing]) -> list[tuple[Timing, Timing]]:
    pairs = zip(first, second, strict=True)
    return [pair for pair in pairs if all(each.supported and each.has_amount for each in pair)]


def ranks(standings: Sequence[Any]) -> list[int]:
    """The lowest is first, and equals share a rank: 1, 1, 3."""
    ordered = sorted(standings)
    return [1 + bisect_left(ordered, standing) for standing in standings]


def lowest(amounts: Mapping[str, Amount]) -> list[str]:
    """Those that share the lowest amount. None, if a stopped run might have ended lower."""
    least = min((amount.low for amount in amounts.values()), default=inf)
    return [name for name, amount in amounts.items() if amount.is_known and amount.low == least]


class Peak(NamedTuple):
    points: list[float]  # it is at one of these; or the doubt arises there
    doubt: Doubt | None = None


def peak(samples: Mapping[float, Sequence[Amount]]) -> Peak:
    """Where along an axis the work is greatest: at any point that is not surely below the top."""
    if min(map(len, samples.values())) < FEWEST_AT_A_POINT:
        return Peak(list(samples), Doubt.TOO_FEW)
    # To give up is no sign of how much work an answer would take.
    work = {x: [at_least(0) if a == NO_ANSWER else a for a in each] for x, each in samples.items()}
    top = max(work, key=lambda x: median(amount.low for amount in work[x]))
    points = [x for x in work if not _is_greater(work[top], work[x])]
    if points[1:] and (failed := [x for x in points if NO_ANSWER in samples[x]]):
        return Peak(failed, Doubt.NO_ANSWER)
    if points[1:] and (stopped := [x for x in points if any(a.is_stopped for a in samples[x])]):
        return Peak(stopped, Doubt.STOPPED)
    return Peak(points)


def _is_greater(these: Sequence[Amount], those: Sequence[Amount]) -> bool:
    """Mann and Whitney's test, in which a pair counts only if its order is known."""
    highs = sorted(amount.high for amount in those)
    greater = sum(bisect_left(highs, amount.low) for amount in these)
    n, m = len(these), len(those)
    return greater - n * m / 2 > 1.96 * sqrt(n * m * (n + m + 1) / 12)
