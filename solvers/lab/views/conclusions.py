"""The judge's decisions in plain words. Nothing here decides anything."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, pairwise
from math import inf

from solvers.lab.harness.scoring.better import (
    FEWEST_AT_A_POINT,
    MARGIN,
    Doubt,
    Judgement,
    Outcome,
    Peak,
    judge,
)
from solvers.lab.harness.scoring.ratio import SMALLEST_SAMPLE, Ratio
from solvers.lab.harness.scoring.scores import Measure, Ranking, Score
from solvers.lab.views.text import count, duration, figure, first_few, plural
from solvers.sudoku.shapes import in_words

BESIDE = {
    Outcome.BETTER: "It is better than {}.",
    Outcome.WORSE: "It is worse than {}.",
    Outcome.TOO_CLOSE: "Its gap to {} is too close to call.",
    Outcome.NOT_KNOWN: "These runs cannot tell it from {}.",
}


def amount(measure: Measure, value: float) -> str:
    return count(value) if measure.counter else duration(value)


def mean(ranking: Ranking, score: Score) -> str:
    """For a table cell: the mean of what was measured, or why there is none."""
    if score.trouble:
        return score.trouble
    average = ranking.mean(score.name)
    if average.low == inf:
        return "gave up"
    if not _answered_any(ranking, score):
        return "time-out"
    text = ">" * average.is_stopped + amount(ranking.measure, average.low)
    return f"({text})" if score.wrong else text


def _answered_any(ranking: Ranking, score: Score) -> bool:
    return any(each.is_known for timing in ranking.timings[score.name] for each in timing.amounts)


def marks_explained(rankings: Sequence[Ranking]) -> list[str]:
    """What `mean` has added to any of its figures."""
    ranked = [(each, score) for each in rankings for score in each.ranked if not score.trouble]
    shown = [(ranking, score) for ranking, score in ranked if _answered_any(ranking, score)]
    notes = []
    if any(ranking.mean(score.name).is_stopped for ranking, score in shown):
        order = "an unanswered run counts as twice the limit"
        if rankings[0].measure.counter:
            order = "those that answered more come first"
        notes.append(f"> marks a lower bound, as some runs were stopped. In the order, {order}.")
    if any(score.wrong for _, score in shown):
        notes.append("( ) marks a solver that was wrong in another family, and so comes last.")
    return notes


def times(ratio: Ratio) -> str:
    """For a table cell."""
    sign = "~" if ratio.both_timed_out else {"at least": ">", "at most": "<", "": ""}[ratio.bound]
    return f"{sign}{figure(ratio.value, 2)}x"


def interval(ratio: Ratio) -> str:
    if ratio.low is None or ratio.high is None or ratio.both_timed_out:
        return ""
    low, high = figure(ratio.low, 2), figure(ratio.high, 2)
    return {"at least": f">{low}x", "at most": f"<{high}x", "": f"{low}-{high}x"}[ratio.bound]


def in_short(ranking: Ranking, first: str, second: str) -> str:
    """What the first is, beside the second."""
    judgement, is_work = ranking.judge(first, second), bool(ranking.measure.counter)
    better, worse = ("less work", "more work") if is_work else ("faster", "slower")
    words = {
        Outcome.BETTER: better if judgement.ratio else "better: answers more",
        Outcome.WORSE: worse if judgement.ratio else "worse: answers less",
        Outcome.EQUAL: "equal",
        Outcome.TOO_CLOSE: "too close to call",
        Doubt.TOO_FEW: f"too few {ranking.measure.noun}s",
        Doubt.STOPPED: "unsure: time-outs",
        Doubt.NO_ANSWER: "unsure: no answer",
        Doubt.TIMED_APART: "unsure: timed apart",
    }
    return words[judgement.doubt or judgement.outcome]


def winner(ranking: Ranking, *, details: bool = True) -> str:
    """How the first two in the ranking compare; empty if there is no such pair."""
    if len(ranking.sound) < 2:
        return ""
    first, second = ranking.sound[:2]
    judgement, measure = ranking.judge(first, second), ranking.measure
    task = " at proving the best" * measure.is_of_proofs
    if judgement.outcome is Outcome.EQUAL:
        equal = [s for s in ranking.sound if ranking.judge(first, s).outcome is Outcome.EQUAL]
        where = f"every {measure.noun}" if ranking.puzzles[1:] else f"this {measure.noun}"
        return f"{first_few(equal)} are equal in {measure} on {where}."
    if judgement.outcome is Outcome.TOO_CLOSE and judgement.ratio:
        gap = "the gap is 10% or less" if _is_narrow(judgement.ratio) else "the gap may be chance"
        sample = _sample(ranking, judgement.ratio)
        return f"{first} and {second} are too close to call: {gap}.{sample}"
    if judgement.doubt is Doubt.TOO_FEW:
        return f"Too few {measure.noun}s to name a winner: that takes {SMALLEST_SAMPLE}."
    if judgement.doubt:
        left = in_words([*_unanswered(ranking, first), *_unanswered(ranking, second)])
        if judgement.doubt is Doubt.TIMED_APART:
            left = "they were not timed in turns"
        return f"It is not known whether {first} or {second} is better{task}, as {left}."
    lead = ""
    if judgement.outcome is Outcome.WORSE:  # a few slow puzzles can outweigh many in a mean
        if ranking.scores[0].rank != ranking.scores[1].rank:
            lead = f"{first} ranks first by the mean, but "
        first, second = second, first
        judgement = ranking.judge(first, second)
    if not (ratio := judgement.ratio):
        return f"{lead}{first} is better than {second}{task}, as {_unanswered(ranking, second)[0]}."
    factor = f"about {figure(ratio.value, 2)}x" + (f" ({interval(ratio)})" if details else "")
    claim = f"has {factor} fewer {measure}" if measure.counter else f"is {factor} faster"
    unit = "variant" if ratio.variants else measure.noun
    typically = f" on a typical {unit}" if lead or not details else ""
    wider = f" That counts the stopped runs of {second} as far as they got: the gap is wider."
    has_zeros = any(each.low == 0 for timing in ranking.timings[first] for each in timing.amounts)
    shifted = " The ratio adds 1 to each count, since some are 0."
    caveats = shifted * has_zeros + wider * bool(ratio.bound) + _sample(ranking, ratio)
    return f"{lead}{first} {claim} than {second}{task}{typically}.{caveats}"


def _is_narrow(ratio: Ratio) -> bool:
    return (ratio.low or 0) >= 1 / MARGIN and (ratio.high or inf) <= MARGIN


def _sample(ranking: Ranking, ratio: Ratio) -> str:
    """What a ratio is about, if not the whole family."""
    puzzles, said = plural(ratio.puzzles, ranking.measure.noun), ""
    if ratio.puzzles < len(ranking.puzzles):
        said = f" That is on {puzzles}: on the rest, both were stopped, or one gave up or failed."
    if ratio.variants:
        these = f"these {puzzles}" if ratio.puzzles > 1 else f"this {ranking.measure.noun}"
        said += f" It rests on {ratio.variants:,} shuffled variants, and is about {these} alone."
    return said


def _unanswered(ranking: Ranking, solver: str) -> list[str]:
    timings = ranking.timings[solver]
    counts = {
        "failed": sum(bool(timing.failed) for timing in timings),
        "gave up": sum(timing.gave_up for timing in timings),
        "was stopped": sum(timing.timed_out for timing in timings),
    }
    return [
        f"{solver} {how} on {plural(n, ranking.measure.noun)}" for how, n in counts.items() if n
    ]


def _remedy(ranking: Ranking) -> str:
    """What would settle it between the first two, if anything would."""
    if len(ranking.sound) < 2:
        return ""
    judgement, noun = ranking.judge(*ranking.sound[:2]), ranking.measure.noun
    if judgement.doubt is Doubt.TOO_FEW:
        timings = ranking.timings[ranking.sound[0]]
        if all(timing.variants == 1 < len(timing.amounts) for timing in timings):
            return f"Give more {noun}s, since a shuffle leaves these as they are."
        return f"Give more {noun}s of a family, or --shuffle 20 for a verdict on these alone."
    if judgement.doubt is Doubt.TIMED_APART:
        return "A new --out folder would time them together."
    if judgement.doubt is Doubt.STOPPED:
        return "A longer --timeout may settle it."
    if judgement.outcome is Outcome.TOO_CLOSE and judgement.ratio:
        more = "A larger --shuffle" if judgement.ratio.variants else f"More {noun}s"
        return "" if _is_narrow(judgement.ratio) else f"{more} may settle it."
    return ""


def of(rankings: Sequence[Ranking], overall: Ranking | None, *, details: bool = True) -> list[str]:
    """A paragraph across the families, and one for each. Those that are alike share theirs."""
    titles = defaultdict(list)
    for ranking in [*rankings, overall] if overall else rankings:
        if said := f"{winner(ranking, details=details)} {_remedy(ranking)}".strip():
            titles[said].append(ranking.title)
    if len(rankings) < 2:
        return list(titles)
    paragraphs = [f"{first_few(each)}: {said}" for said, each in titles.items()]
    return list(filter(None, [_across_families(rankings), *paragraphs]))


def _across_families(rankings: Sequence[Ranking]) -> str:
    """Two solvers that surely change places; or else the order, if all families have the same."""
    leads: dict[tuple[str, str], tuple[float, str]] = {}  # the widest of each over each, and where
    for ranking in rankings:
        for a, b in combinations(ranking.sound, 2):
            if (judgement := ranking.judge(a, b)).outcome in (Outcome.BETTER, Outcome.WORSE):
                pair = (a, b) if judgement.outcome is Outcome.BETTER else (b, a)
                lead = _width(judgement), ranking.title
                leads[pair] = max(lead, leads.get(pair, lead))
    if swaps := [(min(leads[a, b], leads[b, a])[0], a, b) for a, b in leads if (b, a) in leads]:
        _, a, b = max(swaps)
        return (
            f"The order differs between families: {a} beats {b} on {leads[a, b][1]}, "
            f"and loses to it on {leads[b, a][1]}."
        )
    order = rankings[0].sound
    if not (order[1:] and all(each.sound == order and each.is_in_order for each in rankings)):
        return ""
    steps = (each.judge(a, b).outcome for each in rankings for a, b in pairwise(order))
    if all(outcome is Outcome.BETTER for outcome in steps):
        return f"The families agree on the order: {first_few(order)}."
    return f"The families' means agree on the order, though not beyond doubt: {first_few(order)}."


def _width(judgement: Judgement) -> float:
    return max(judgement.ratio.value, 1 / judgement.ratio.value) if judgement.ratio else inf


def by_search(ranking: Ranking) -> str:
    """A solver that would surely pass the one above it, without the building of models."""
    if ranking.measure.counter:
        return ""
    alone = {name: [t.search_alone() for t in ranking.timings[name]] for name in ranking.sound}
    passes = [
        f"{below} is faster than {above}"
        for above, below in pairwise(ranking.sound)
        if judge(alone[below], alone[above]).outcome is Outcome.BETTER
        and ranking.judge(below, above).outcome is not Outcome.BETTER
    ]
    return f"By the search alone, the order would differ: {first_few(passes)}." if passes else ""


def place(ranking: Ranking, score: Score) -> str:
    """Where one solver stands, without naming any other."""
    measure, ranked = ranking.measure, ranking.ranked
    if not any(_answered_any(ranking, each) for each in ranked):
        deed = "proved the best" if measure.is_of_proofs else "answered"
        return f"On {ranking.title} none of the ranked solvers {deed}."
    task = " at proving the best" * measure.is_of_proofs
    said = f"On {ranking.title} it ranks {score.rank} of {len(ranked)}{task}"
    if equals := sum(each.rank == score.rank for each in ranked) - 1:
        said += f", together with {plural(equals, 'other')}"
    average = ranking.mean(score.name)
    if average.low < inf and _answered_any(ranking, score) and not score.trouble:
        value = "at least " * average.is_stopped + amount(measure, average.low)
        said += (
            f", with a mean of {value} {measure}"
            if measure.counter
            else f", with a mean time of {value}"
        )
    sentences = [f"{said}."]
    if score.wrong:
        return sentences[0]
    if score.answered < score.puzzles:
        cost = "counts against it" if measure.counter else "costs twice the limit"
        sentences.append(f"In the ranking, an unanswered run {cost}.")
    index = ranking.sound.index(score.name)
    for other, where in ((index - 1, "above"), (index + 1, "below")):
        if 0 <= other < len(ranking.sound):
            outcome = ranking.judge(score.name, ranking.sound[other]).outcome
            if outcome is not Outcome.EQUAL:  # which its rank has said
                sentences.append(BESIDE[outcome].format(f"the solver listed just {where} it"))
    return " ".join(sentences)


def picks(ranking: Ranking, unit: str) -> str:
    """Who was the best how often, for the virtual best."""
    if not (best := ranking.virtual_best):
        return ""
    first = "the best" if ranking.measure.counter else "the fastest"
    shares = [f"{name} alone was {first} on {n:,}" for name, n in best.wins.items() if n]
    shares += [f"several tied on {best.ties:,}"] * bool(best.ties)
    shares += [f"a stopped run leaves it open on {best.not_known:,}"] * bool(best.not_known)
    answered = plural(sum(best.wins.values()) + best.ties + best.not_known, unit)
    return f"Of the {answered} that any solver answered, {in_words(shares)}." if shares else ""


def peaks(found: Mapping[str, Peak], axis: Sequence[float], named: Callable[[float], str]) -> str:
    """Where along an axis each solver's work is greatest."""
    solvers = defaultdict(list)
    for solver, (points, doubt) in found.items():
        where = f"at {named(points[0])}"
        if points[1:]:
            where = f"between {named(points[0])} and {named(points[-1])}"
        said = f"The work peaks {where} for {{}}."
        if doubt is Doubt.TOO_FEW:
            said = f"To find a peak takes at least {FEWEST_AT_A_POINT} problems at each point."
        elif doubt is Doubt.STOPPED:
            said = f"The peak is not known for {{}}, as runs {where} were stopped: raise --timeout."
        elif doubt:
            said = f"The peak is not known for {{}}, as runs {where} gave up or failed."
        elif axis[0] in points and axis[-1] in points:
            said = "The work has no clear peak for {}."
        elif axis[0] in points or axis[-1] in points:
            said = f"The work is greatest {where} for {{}}, so it may peak outside the range."
        solvers[said].append(solver)
    return " ".join(said.replace("{}", first_few(names)) for said, names in solvers.items())
