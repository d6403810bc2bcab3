"""Rank the solvers on the puzzles of one grid size."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from statistics import fmean, median

from solvers.harness.ratio import Ratio, ratio_of
from solvers.harness.timings import Timing, Timings


@dataclass(frozen=True)
class Score:
    """One solver's line in a ranking. Counts are of puzzles, and times are seconds."""

    name: str
    size: int
    puzzles: int
    wrong: bool
    rank: int | None = None  # None if it does not support these grids
    answered: int = 0
    timeouts: int = 0
    median: float | None = None  # None if the middle puzzle went unanswered
    par2: float | None = None
    nodes: float | None = None  # the median, by the same rule
    slower: Ratio | None = None  # than the first in the ranking


@dataclass(frozen=True)
class Ranking:
    size: int
    puzzles: list[str]
    scores: list[Score]


def rank(
    size: int, puzzles: list[str], solvers: Sequence[str], timings: Timings, wrong: Collection[str]
) -> Ranking:
    """By PAR-2; then those that were ever wrong; then, unranked, those that cannot take part."""
    rows = {name: [timings[name][puzzle] for puzzle in puzzles] for name in solvers}
    scores = [_score(name, size, rows[name], name in wrong) for name in solvers]
    ranked = [score for score in scores if score.par2 is not None]
    ranked.sort(key=lambda score: (score.wrong, score.par2))
    for place, score in enumerate(ranked):
        pairs = list(zip(rows[score.name], rows[ranked[0].name], strict=True))
        slower = ratio_of(pairs) if place and not score.wrong else None
        ranked[place] = replace(score, rank=place + 1, slower=slower)
    return Ranking(size, puzzles, ranked + [score for score in scores if score.par2 is None])


def median_time(timings: Sequence[Timing]) -> float | None:
    return _finite(median(timing.or_never for timing in timings))


def _score(name: str, size: int, timings: list[Timing], wrong: bool) -> Score:
    if not all(timing.supported for timing in timings):
        return Score(name, size, len(timings), wrong)
    return Score(
        name,
        size,
        len(timings),
        wrong,
        answered=sum(timing.answered for timing in timings),
        timeouts=sum(timing.timed_out for timing in timings),
        median=median_time(timings),
        par2=fmean(timing.par2 for timing in timings),
        nodes=_finite(median(math.inf if t.nodes is None else t.nodes for t in timings)),
    )


def _finite(value: float) -> float | None:
    return None if value == math.inf else value
