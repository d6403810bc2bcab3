"""How many times slower one solver is than another, and how sure that is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from solvers.lab.harness.scoring.timings import Timing

RESAMPLES = 2000
FEWEST_PUZZLES = 10
MARGIN = 1.1


@dataclass(frozen=True)
class Ratio:
    """A geometric mean of paired ratios, a time-out counting at the limit."""

    value: float
    puzzles: int
    low: float | None  # the 95% interval; None with too few puzzles
    high: float | None
    bound: str  # "at least", "at most", or "" when neither or both timed out
    both_timed_out: bool

    @property
    def estimate(self) -> float:
        return self.value

    @property
    def decisive(self) -> bool:
        if self.low is None or self.high is None:
            return False
        return self.low > MARGIN or self.high < 1 / MARGIN

    def inverse(self) -> "Ratio":
        low, high = (None if end is None else 1 / end for end in (self.high, self.low))
        bound = {"at least": "at most", "at most": "at least", "": ""}[self.bound]
        return replace(self, value=1 / self.value, low=low, high=high, bound=bound)


def ratio_of(pairs: Sequence[tuple[Timing, Timing]]) -> Ratio | None:
    """The first of each pair over the second. To fail or to give up is not to be slow, so a puzzle
    on which either did is left out."""
    pairs = [pair for pair in pairs if all(map(_is_comparable, pair))]
    if not any(top.answered or bottom.answered for top, bottom in pairs):
        return None
    shift = 1 if pairs[0][0].is_work else 0  # a count may be 0
    logs = np.log([(top.amount + shift) / (bottom.amount + shift) for top, bottom in pairs])
    low = high = None
    if len(logs) >= FEWEST_PUZZLES:
        random = np.random.default_rng(0)  # the same runs always give the same report
        parts = min(RESAMPLES, 1 + len(logs) // 500)  # to save memory
        sizes = map(len, np.array_split(range(RESAMPLES), parts))
        means = np.hstack([random.choice(logs, (size, len(logs))).mean(1) for size in sizes])
        low, high = np.exp(np.percentile(means, [2.5, 97.5])).tolist()
    top_cut, bottom_cut = (any(pair[side].timed_out for pair in pairs) for side in (0, 1))
    if pairs[0][0].is_work:  # nobody knows how much work the rest would have been
        top_cut = bottom_cut = top_cut or bottom_cut
    bound = "" if top_cut == bottom_cut else "at least" if top_cut else "at most"
    return Ratio(float(np.exp(logs.mean())), len(logs), low, high, bound, top_cut and bottom_cut)


def _is_comparable(timing: Timing) -> bool:
    return timing.supported and timing.has_amount and not (timing.failed or timing.gave_up)
