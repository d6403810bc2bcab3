"""Rank the solvers on one grid size and family of rules, or on one family of models."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import compress
from statistics import fmean, median
from typing import Any

from solvers.core.monitor import Stats
from solvers.lab.harness.scoring.ratio import Ratio, ratio_of
from solvers.lab.harness.scoring.timings import Timing, Timings, median_stats
from solvers.model.problem import Family


@dataclass(frozen=True)
class Score:
    """One solver's line in a ranking. `median` and `par2` are seconds, or else counts of work."""

    name: str
    size: int
    puzzles: int
    wrong: bool
    rank: int | None = None  # None if it does not support these grids, or never ran
    answered: int = 0
    timeouts: int = 0
    unknown: int = 0
    median: float | None = None  # None if the middle puzzle went unanswered
    par2: float | None = None
    stats: Stats = field(default_factory=Stats)  # the medians, counted likewise
    slower: Ratio | None = None  # than the baseline, which by default is the first
    spread: float | None = None  # the median, over puzzles, of slowest over fastest variant
    worst_spread: float | None = None
    rules: str = ""
    megabytes: float | None = None  # its peak in the whole comparison, libraries included
    build_seconds: float | None = None  # the medians of a time's two parts, for a model solver
    search_seconds: float | None = None
    trouble: str = ""  # in place of a figure: crashed, memory, unsupported, did not run, no count

    def to_json(self) -> dict[str, Any]:
        plain = asdict(self)
        plain.update(plain.pop("stats"))
        return plain


@dataclass(frozen=True)
class VirtualBest:
    """The solver that would always pick the fastest right one."""

    size: int
    answered: int
    par2: float
    wins: dict[str, int]  # how many variants each solver was fastest on
    rules: str = ""


@dataclass(frozen=True)
class Ranking:
    family: Family
    puzzles: list[str]
    scores: list[Score]
    virtual_best: VirtualBest | None
    baseline: str | None  # None if it was wrong, or does not take these grids
    timings: dict[str, list[Timing]]  # each solver's, in the order of the puzzles

    @property
    def ranked(self) -> list[Score]:
        return [score for score in self.scores if score.rank]

    @property
    def sound(self) -> list[str]:
        """The ranked solvers that were never wrong, the best first."""
        return [score.name for score in self.ranked if not score.wrong]

    @property
    def title(self) -> str:
        return str(self.family)

    @property
    def is_one_model(self) -> bool:
        """Then the table says all, and most plots would show one point."""
        return not self.family.side and len(self.puzzles) == 1


def rank(
    family: Family,
    puzzles: list[str],
    solvers: Sequence[str],
    timings: Timings,
    wrong: Collection[str],
    baseline: str | None,
    peaks: Mapping[str, float],
) -> Ranking:
    """By PAR-2; then those that were ever wrong; then, unranked, those that cannot take part.

    Work has no limit at which to count an unanswered puzzle, so there the most answers come first.
    """
    rows = {name: [timings[name][puzzle] for puzzle in puzzles] for name in solvers}
    scores = [_score(name, family, rows[name], name in wrong, peaks.get(name)) for name in solvers]
    ranked = [score for score in scores if score.par2 is not None]
    is_work = any(timing.is_work for row in rows.values() for timing in row)
    ranked.sort(key=lambda score: (score.wrong, -score.answered if is_work else 0, score.par2))
    sound = {score.name: rows[score.name] for score in ranked if not score.wrong}
    baseline = baseline or next((s.name for s in ranked if s.name in sound and not s.trouble), None)
    baseline = baseline if baseline in sound else None
    for place, score in enumerate(ranked):
        slower = None
        # The few puzzles that it got through would flatter one that crashed on the rest.
        if baseline and score.name in sound and score.name != baseline and not score.trouble:
            slower = ratio_of(list(zip(rows[score.name], rows[baseline], strict=True)))
        ranked[place] = replace(score, rank=place + 1, slower=slower)
    unranked = [score for score in scores if score.par2 is None]
    return Ranking(family, puzzles, ranked + unranked, _virtual_best(family, sound), baseline, rows)


def _virtual_best(family: Family, rows: dict[str, list[Timing]]) -> VirtualBest | None:
    if len(rows) < 2:
        return None
    names, wins, costs, answered = list(rows), dict.fromkeys(rows, 0), [], 0
    for timings in zip(*rows.values(), strict=True):
        best = [min(variant) for variant in zip(*(t.costs for t in timings), strict=True)]
        solved = [any(t.solved[n] for t in timings) for n in range(len(best))]
        for n in compress(range(len(best)), solved):
            places = [(not timing.solved[n], timing.costs[n]) for timing in timings]
            wins[names[places.index(min(places))]] += 1
        answered += all(solved)
        costs.append(fmean(best))
    return VirtualBest(family.side or 0, answered, fmean(costs), wins, family.name)


def median_amount(timings: Sequence[Timing]) -> float | None:
    amount = median(timing.amount_or_inf for timing in timings)
    return amount if amount < math.inf else None


def _score(
    name: str, family: Family, timings: list[Timing], wrong: bool, peak: float | None
) -> Score:
    blank = Score(name, family.side or 0, len(timings), wrong, rules=family.name, megabytes=peak)
    if not all(timing.supported for timing in timings):
        return replace(blank, trouble="unsupported")
    if not any(timing.has_loaded for timing in timings):
        return replace(blank, trouble="did not run")
    if not all(timing.has_amount for timing in timings):
        return replace(blank, trouble="no count")
    # With no answer on any variant, all count at the limit and would look alike.
    spreads = [t.spread for t in timings if len(t.costs) > 1 and any(t.solved) and not t.failed]
    builds = [t.seconds * t.building for t in timings if t.answered and t.building is not None]
    searching = median(
        t.seconds * (1 - (t.building or 0)) if t.answered else math.inf for t in timings
    )
    return replace(
        blank,
        answered=sum(timing.answered for timing in timings),
        timeouts=sum(timing.timed_out for timing in timings),
        unknown=sum(timing.gave_up for timing in timings),
        median=median_amount(timings),
        par2=fmean(timing.par2 for timing in timings),
        stats=median_stats([timing.stats for timing in timings]),
        spread=median(spreads) if spreads else None,
        worst_spread=max(spreads, default=None),
        build_seconds=median(builds) if builds else None,
        search_seconds=searching if builds and searching < math.inf else None,
        trouble="" if wrong else next((str(t.failed) for t in timings if t.failed), ""),
    )
