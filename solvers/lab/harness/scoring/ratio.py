"""How many times slower one solver is than another, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import dist, exp, inf, log, sqrt
from statistics import fmean

from solvers.lab.harness.scoring.amounts import NO_ANSWER
from solvers.lab.harness.scoring.timings import Timing

SMALLEST_SAMPLE = 10


@dataclass(frozen=True)
class Ratio:
    """A geometric mean of paired ratios, a stopped run counting as far as it got."""

    value: float
    puzzles: int
    low: float | None  # the 95% interval; None with too small a sample
    high: float | None  # after a stopped run, it is open on that side: from 0, or to infinity
    bound: str  # "at least", "at most", or "" when neither or both timed out
    both_timed_out: bool
    variants: int = 0  # how many were the sample, if the puzzles were too few for that

    @property
    def estimate(self) -> float:
        return self.value

    def inverse(self) -> "Ratio":
        low = high = None
        if self.low is not None and self.high is not None:
            low, high = 1 / self.high, 1 / self.low if self.low else inf
        bound = {"at least": "at most", "at most": "at least", "": ""}[self.bound]
        return replace(self, value=1 / self.value, low=low, high=high, bound=bound)


def ratio_of(pairs: Sequence[tuple[Timing, Timing]]) -> Ratio | None:
    """The first of each pair over the second.

    To fail or to give up is not to be slow, and two lower bounds have no ratio, so such runs are
    left out.
    """
    by_puzzle, by_variant = [], []
    top_cut = bottom_cut = False
    for top, bottom in pairs:
        logs = []
        for a, b in zip(top.amounts, bottom.amounts, strict=True):
            if NO_ANSWER not in (a, b) and (a.is_known or b.is_known):
                logs.append(log((a.low + top.shift) / (b.low + top.shift)))
                top_cut, bottom_cut = top_cut or a.is_stopped, bottom_cut or b.is_stopped
        if logs:
            by_puzzle.append(fmean(logs))
            by_variant += logs if top.variants > 1 else by_puzzle[-1:]
    if not by_puzzle:
        return None
    uses_variants = len(by_puzzle) < SMALLEST_SAMPLE <= len(by_variant)
    sample = by_variant if uses_variants else by_puzzle
    low = high = None
    if len(sample) >= SMALLEST_SAMPLE:
        low, high = _interval(sample)
        low, high = 0.0 if bottom_cut else low, inf if top_cut else high
    bound = "" if top_cut == bottom_cut else "at least" if top_cut else "at most"
    variants = len(sample) if uses_variants else 0
    value = exp(fmean(sample))
    return Ratio(value, len(by_puzzle), low, high, bound, top_cut and bottom_cut, variants)


def _interval(logs: Sequence[float]) -> tuple[float, float]:
    """Student's t interval. Resampling gives too narrow a one when the sample is small."""
    size, mean = len(logs), fmean(logs)
    freedom = size - 1
    standard_error = dist(logs, [mean] * size) / sqrt(freedom * size)
    t = 1.96 + 2.372 / freedom + 3.13 / freedom**2  # within 0.001 of the tables, from 9 on
    return exp(mean - t * standard_error), exp(mean + t * standard_error)
