"""Rank the solvers on one grid size and family of rules, or on one family of models."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from statistics import fmean, median
from typing import Any

from solvers.core.monitor import Stats
from solvers.lab.harness.scoring.amounts import Amount, combined
from solvers.lab.harness.scoring.better import (
    Doubt,
    Judgement,
    Outcome,
    comparable,
    judge,
    lowest,
    ranks,
)
from solvers.lab.harness.scoring.ratio import Ratio, ratio_of
from solvers.lab.harness.scoring.timings import Timing, Timings, averaged
from solvers.model.problem import Family


@dataclass(frozen=True)
class Score:
    """One solver's line in a ranking. `median` and `par2` are seconds, or else counts of work."""

    name: str
    size: int
    puzzles: int
    wrong: bool  # here or in another family; never where it did not run
    rank: int | None = None  # None if it does not support these grids, or never ran
    answered: int = 0
    timeouts: int = 0
    unknown: int = 0
    median: float | None = None  # None if the middle puzzle went unanswered
    par2: float | None = None  # of work, None unless it answered all
    stats: Stats = field(default_factory=Stats)  # the medians, counted likewise
    slower: Ratio | None = None  # than the baseline, which by default is the first
    spread: float | None = None  # the median, over puzzles, of slowest over fastest variant
    worst_spread: float | None = None
    rules: str = ""
    megabytes: float | None = None  # its peak in the whole comparison, libraries included
    build_seconds: float | None = None  # the medians of a time's two parts, for a model solver
    search_seconds: float | None = None
    trouble: str = ""  # what stands in place of a figure in this family, such as "crashed"

    def to_json(self) -> dict[str, Any]:
        plain = asdict(self)
        plain.update(plain.pop("stats"))
        if self.slower and self.slower.high == math.inf:  # which JSON cannot hold
            plain["slower"]["high"] = None
        return plain


@dataclass(frozen=True)
class VirtualBest:
    """The solver that would always pick the fastest right one."""

    size: int
    answered: int
    par2: float | None
    wins: dict[str, int]  # on how many variants each solver alone was the best
    ties: int
    not_known: int  # a stopped run might have been the best
    rules: str = ""


@dataclass(frozen=True)
class Measure:
    """What a comparison is about."""

    limit: float  # seconds
    counter: str | None = None  # None for time
    noun: str = "puzzle"
    is_of_proofs: bool = False  # each problem has an objective, so only a proof is an answer

    def __str__(self) -> str:
        return (self.counter or "time").replace("_", " ")

    def par2(self, amounts: Sequence[Amount]) -> float | None:
        """The mean, an unanswered run costing twice the limit. Work has no limit to charge."""
        if self.counter and not all(amount.is_known for amount in amounts):
            return None
        return fmean(amount.low if amount.is_known else 2 * self.limit for amount in amounts)


@dataclass(frozen=True)
class Ranking:
    family: Family
    measure: Measure
    puzzles: list[str]
    scores: list[Score]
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

    @property
    def is_in_order(self) -> bool:
        """Whether the mean of each sound solver is lower than the next, however that had ended."""
        return all(a.high < b.low for a, b in pairwise(map(self.mean, self.sound)))

    @property
    def has_too_few(self) -> bool:
        """Too few solvers or puzzles to name a winner."""
        return len(self.sound) < 2 or self.judge(*self.sound[:2]).doubt is Doubt.TOO_FEW

    def mean(self, solver: str) -> Amount:
        return combined(fmean, _amounts(self.timings[solver]))

    def judge(self, first: str, second: str) -> Judgement:
        return judge(self.timings[first], self.timings[second])

    @cached_property
    def leaders(self) -> dict[str, bool]:
        """Those with the lowest mean, and whether each one's lead is beyond doubt."""
        steady = [score.name for score in self.ranked if not (score.wrong or score.trouble)]
        leaders = lowest({name: self.mean(name) for name in steady}) if steady[1:] else []
        sure = (Outcome.BETTER, Outcome.EQUAL)
        return {a: all(self.judge(a, b).outcome in sure for b in steady) for a in leaders}

    @cached_property
    def virtual_best(self) -> VirtualBest | None:
        if len(names := self.sound) < 2:
            return None
        wins, ties, not_known = dict.fromkeys(names, 0), 0, 0
        answered, least = 0, []
        for timings in zip(*(self.timings[name] for name in names), strict=True):
            variants = list(zip(*(timing.amounts for timing in timings), strict=True))
            least += [combined(min, amounts) for amounts in variants]
            solved = [each for each in variants if any(amount.is_known for amount in each)]
            answered += solved == variants
            for amounts in solved:
                best = lowest(dict(zip(names, amounts, strict=True)))
                if len(best) == 1:
                    wins[best[0]] += 1
                ties += len(best) > 1
                not_known += not best
        size, par2 = self.family.side or 0, self.measure.par2(least)
        return VirtualBest(size, answered, par2, wins, ties, not_known, self.family.name)


def rank(
    family: Family,
    measure: Measure,
    puzzles: list[str],
    timings: Timings,
    wrong: Mapping[str, Collection[Family]],
    baseline: str | None,
    peaks: Mapping[str, float],
) -> Ranking:
    """By PAR-2; then those that were ever wrong; then, unranked, those that cannot take part."""
    rows = {name: [timings[name][puzzle] for puzzle in puzzles] for name in timings}
    ranked, unranked = [], []
    for name, row in rows.items():
        size, peak = family.side or 0, peaks.get(name)
        score = Score(name, size, len(row), name in wrong, rules=family.name, megabytes=peak)
        if family in wrong.get(name, ()):
            score = replace(score, trouble="wrong")
        if obstacle := _obstacle(row):
            is_wrong, answered = bool(score.trouble), sum(timing.answered for timing in row)
            trouble = score.trouble or obstacle
            unranked.append(replace(score, wrong=is_wrong, answered=answered, trouble=trouble))
        else:
            ranked.append(_with_figures(score, row, measure))

    def standing(score: Score) -> tuple[bool, int, float]:
        """Where work is not known, all that tells two solvers apart is how much they answered."""
        return score.wrong, -score.answered if measure.counter else 0, score.par2 or 0

    ranked.sort(key=standing)
    sound = [score for score in ranked if not score.wrong]
    baseline = baseline or next((score.name for score in sound if not score.trouble), None)
    baseline = baseline if baseline in [score.name for score in sound] else None
    scores = []
    for score, place in zip(ranked, ranks(list(map(standing, ranked))), strict=True):
        slower = None
        # The few puzzles that it got through would flatter one that crashed on the rest.
        if baseline and score.name != baseline and not (score.wrong or score.trouble):
            slower = ratio_of(comparable(rows[score.name], rows[baseline]))
        if slower and measure.counter and score.timeouts and slower.value < 1:
            slower = None  # it was stopped too soon to tell, and would look like little work
        scores.append(replace(score, rank=place, slower=slower))
    return Ranking(family, measure, puzzles, scores + unranked, baseline, rows)


def _amounts(timings: Sequence[Timing]) -> list[Amount]:
    return [amount for timing in timings for amount in timing.amounts]


def _obstacle(timings: Sequence[Timing]) -> str:
    """Why a solver can have no rank."""
    if not all(timing.supported for timing in timings):
        taken = sum(timing.supported for timing in timings)
        return f"takes {taken:,} of {len(timings):,}" if taken else "unsupported"
    if not any(timing.has_loaded for timing in timings):
        return "did not run"
    return "" if all(timing.has_amount for timing in timings) else "no count"


def _with_figures(score: Score, timings: Sequence[Timing], measure: Measure) -> Score:
    """In a median, an unanswered puzzle counts as endless, so that it never flatters."""
    middle = median(timing.amount.high for timing in timings)
    varied = (each for each in timings if each.amounts[1:] and not each.failed)
    spreads = [each.spread for each in varied if any(a.is_known for a in each.amounts)]
    builds = [t.seconds.high * t.building for t in timings if t.answered and t.building is not None]
    searching = median(
        t.seconds.high * (1 - (t.building or 0)) if t.answered else math.inf for t in timings
    )
    return replace(
        score,
        answered=sum(timing.answered for timing in timings),
        timeouts=sum(timing.timed_out for timing in timings),
        unknown=sum(timing.gave_up for timing in timings),
        median=float(middle) if middle < math.inf else None,
        par2=measure.par2(_amounts(timings)),
        stats=averaged(median, [timing.stats for timing in timings]),
        spread=median(spreads) if spreads else None,
        worst_spread=max(spreads, default=None),
        build_seconds=median(builds) if builds else None,
        search_seconds=searching if builds and searching < math.inf else None,
        trouble=score.trouble or next((str(t.failed) for t in timings if t.failed), ""),
    )
