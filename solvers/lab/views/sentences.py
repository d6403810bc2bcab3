"""Numbers and findings in plain words, the same in every view."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from solvers.core.monitor import Stats
from solvers.lab.harness.run import RIGHT, Run, Verdict
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.ratio import FEWEST_PUZZLES, MARGIN, Ratio
from solvers.lab.harness.scoring.scores import Ranking, Score, VirtualBest
from solvers.lab.harness.scoring.timings import Timing
from solvers.lab.views.text import duration, figure, plural, printable
from solvers.sudoku.shapes import in_words

# The measures of work, the best first, each with its mark in a table and what that means.
WORK = {
    "dead_ends": ("", "Dead ends: median."),
    "conflicts": ("*", "* Conflicts, as the library counts them."),
    "nodes": ("**", "** Nodes, where dead ends were not counted."),
}


def measure(findings: Findings) -> str:
    """What the comparison is about: time, dead ends, nodes or checks."""
    return findings.by.replace("-", " ")


def count(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else figure(value, 2) or "0"


def amount(findings: Findings, value: float) -> str:
    return count(value) if findings.counter else duration(value)


def mean(findings: Findings, score: Score) -> str:
    """What a solver is ranked by. Work that was cut short is not known, so it gets no figure."""
    if score.wrong or score.trouble or score.par2 is None:
        return "wrong" if score.wrong else score.trouble
    if score.unknown and (not findings.counter or score.unknown >= score.timeouts):
        return "gave up"
    if score.answered < score.puzzles and (findings.counter or not score.answered):
        return "time-out"
    return amount(findings, score.par2)


def work_measure(*counted: Stats) -> str | None:
    """The best measure of work in the first of these that has any."""
    names = (name for stats in counted for name in WORK if getattr(stats, name) is not None)
    return next(names, None)


def work(stats: Stats) -> str:
    """For a table cell."""
    name = work_measure(stats)
    return f"{getattr(stats, name):,.0f}{WORK[name][0]}" if name else "-"


def legend(findings: Findings, *, wide: bool = False) -> str:
    used = {work_measure(score.stats) for score in findings.scores}
    base = printable(findings.baseline or "the best")
    if findings.counter:
        return (
            f"The median and the mean are of {measure(findings)}. Solvers that answered more come "
            f"first, and then the lower mean. Ratio: geometric mean of the ratios to {base}, with "
            f"1 added to each count; a time-out counts as the most that any run did on that "
            f"{findings.noun}. Virtual best: the least work on each."
        )
    sentences = [
        "PAR-2: mean time, an unanswered run costing twice the limit.",
        f"Slower: geometric mean of the ratios to {base}, puzzle by puzzle.",
    ]
    if any(score.unknown for score in findings.scores):
        sentences.append("Puzzles on which either gave up are left out of it.")
    sentences.append("Virtual best: the fastest on each puzzle.")
    sentences += [meaning for name, (_, meaning) in WORK.items() if name in used]
    if wide:
        sentences.append("Memory: the peak of its process, including Python and its libraries.")
    return " ".join(sentences)


def unanswered(timings: Sequence[Timing]) -> str:
    """What stands in place of a time."""
    if any(timing.failed for timing in timings):
        return "-"
    gave_up, late = (sum(getattr(t, how) for t in timings) for how in ("gave_up", "timed_out"))
    return "gave up" if gave_up > late else "time-out"


def times(ratio: Ratio) -> str:
    """For a table cell."""
    sign = "~" if ratio.both_timed_out else {"at least": ">", "at most": "<", "": ""}[ratio.bound]
    return f"{sign}{figure(ratio.value, 2)}x"


def interval(ratio: Ratio) -> str:
    if ratio.low is None or ratio.high is None:
        return ""
    return f"{figure(ratio.low, 2)}-{figure(ratio.high, 2)}x"


def scope(findings: Findings) -> str:
    manifest, settings = findings.manifest, findings.settings
    solvers = plural(len(manifest.solvers), "solver")
    parts = [solvers, plural(len(manifest.instances), findings.noun)]
    if settings.shuffle:
        parts.append(f"{plural(settings.shuffle, 'shuffled variant')} (seed {settings.seed})")
    if settings.repeat > 1:
        parts.append(plural(settings.repeat, "repeat"))
    parts.append(f"{duration(settings.timeout)} limit")
    if settings.check_unique:
        parts.append("checking uniqueness")
    return ", ".join(parts)


def left_out(findings: Findings) -> str:
    """Every table says this, since it changes what the table is about."""
    if not findings.unconfirmed:
        return ""
    return (
        f"Left out of the ranking for everyone: {plural(len(findings.unconfirmed), 'puzzle')} "
        "with an unconfirmed claim of no solution, or of only one. Neither the reference solver "
        "nor another built-in solver could settle it."
    )


def agreement(findings: Findings) -> str:
    total = plural(len(findings.instances), findings.noun)
    share = f"{findings.cross_checked} of {total} cross-checked."
    if findings.wrong:
        wrong = sum(run.verdict is Verdict.WRONG for run in findings.failures)
        names = ", ".join(name for name in findings.manifest.solvers if name in findings.wrong)
        return f"The solvers do not agree: {plural(wrong, 'wrong answer')} from {names}; {share}"
    if failed := {run.solver for run in findings.failures}:
        names = in_words([name for name in findings.manifest.solvers if name in failed])
        runs = plural(len(findings.failures), "run")
        return f"{runs} of {names} failed. No answer was wrong; {share}"
    if not findings.cross_checked:
        return "No answer was wrong, but no puzzle was cross-checked: none had two solvers answer."
    return f"All solvers agree: no wrong answer, {share}"


def winner(findings: Findings, ranking: Ranking, *, details: bool = True) -> str:
    """How the first two in the ranking compare; empty if there is no such pair."""
    if len(ranking.sound) < 2:
        return ""
    first, second = ranking.sound[:2]
    if any(score.trouble for score in ranking.scores[:2]):
        return ""
    ahead, behind = ranking.scores[:2]
    if findings.counter and behind.answered < behind.puzzles:  # so its work is not known
        return f"{first} answered more than {second}." if ahead.answered > behind.answered else ""
    if not (ratio := findings.ratio(second, first, ranking.puzzles)):
        return ""
    noun = findings.noun
    if ratio.low is None or ratio.high is None:
        if findings.has_families:  # it would be said of one after another
            return ""
        return f"Too few {noun}s to name a winner: that takes {FEWEST_PUZZLES}."
    if not ratio.decisive:
        return f"{first} and {second} are too close to call: the gap may be 10% or less."
    lead = ""
    if ratio.value < 1:  # PAR-2 is a mean, so a few slow puzzles can outweigh many fast ones
        score = "mean" if findings.counter else "PAR-2" if details else "mean time"
        lead = f"{first} has the best {score}, but on a typical {noun} "
        first, second, ratio = second, first, ratio.inverse()
    caveat = {
        "at least": f" That counts what {second} left unanswered at the limit: the gap is wider.",
        "at most": f" That counts what {first} left unanswered at the limit: it may have no lead.",
        "": "",
    }[ratio.bound]
    if ratio.both_timed_out:
        caveat = " Both left some unanswered, counted at the limit."
    if ratio.puzzles < len(ranking.puzzles):
        caveat += f" That is on the {ratio.puzzles:,} {noun}s where neither gave up or failed."
    typically = "" if details or lead else f" on a typical {noun}"
    factor = f"about {figure(ratio.value, 2)}x" + (f" ({interval(ratio)})" if details else "")
    claim = f"{'looks' if ratio.bound == 'at most' else 'is'} {factor} faster"
    if findings.counter:
        claim = f"has {factor} fewer {measure(findings)}"
    return f"{lead}{first} {claim} than {second}{typically}.{caveat}"


def order_differs(findings: Findings) -> str:
    """The two solvers that change places most clearly from one family to another, if any do."""
    if not findings.has_families:
        return ""
    shift = 1 if findings.counter else 0  # a count may be 0
    leads: dict[tuple[str, str], tuple[float, str]] = {}  # the widest of each over each, and where
    for ranking in findings.rankings:
        sound = [score for score in ranking.ranked if not (score.wrong or score.trouble)]
        for ahead, behind in combinations(sound, 2):
            if ahead.answered == ahead.puzzles:
                pair = ahead.name, behind.name
                lead = ((behind.par2 or 0) + shift) / ((ahead.par2 or 0) + shift), ranking.title
                leads[pair] = max(lead, leads.get(pair, lead))
    swaps = [(min(leads[a, b], leads[b, a])[0], a, b) for a, b in leads if (b, a) in leads]
    gap, a, b = max(swaps, default=(1, "", ""))
    if gap <= MARGIN:
        return ""
    return (
        f"The order differs between families: {a} beats {b} on {leads[a, b][1]}, "
        f"and loses to it on {leads[b, a][1]}."
    )


def search_time(score: Score) -> float | None:
    """A solver that builds no model searches all the time."""
    return score.median if score.build_seconds is None else score.search_seconds


def by_search(findings: Findings, ranking: Ranking) -> str:
    """The order without the building of models, if that is another."""
    if findings.counter:
        return ""
    timed = [s for s in ranking.scores if s.median and not s.wrong and search_time(s) is not None]
    order = sorted(timed, key=lambda score: search_time(score) or 0)
    if order == sorted(timed, key=lambda score: score.median or 0):
        return ""
    return f"By the search alone, the order would differ: {', '.join(s.name for s in order)}."


def conclusion(findings: Findings, ratio: Ratio) -> str:
    """What a ratio allows one to say of the solver on top."""
    if ratio.low is None:
        return "too few puzzles"
    if not ratio.decisive:
        return "too close to call"
    # A time-out counts at the limit, which flatters whoever had it.
    flattered = "at most" if ratio.value > 1 else "at least"
    if ratio.both_timed_out or ratio.bound == flattered:
        return "unsure: time-outs"
    if findings.counter:
        return "more" if ratio.value > 1 else "less"
    return "slower" if ratio.value > 1 else "faster"


def picks(findings: Findings, best: VirtualBest) -> str:
    unit = "shuffled variant" if findings.settings.shuffle > 1 else findings.noun
    shares = ", ".join(f"{name} on {wins:,}" for name, wins in best.wins.items() if wins)
    if not shares:
        return ""
    first = "best" if findings.counter else "fastest"
    answered = plural(sum(best.wins.values()), unit)
    return f"Of the {answered} that any solver answered, the {first} was {shares}."


def tally(runs: Sequence[Run]) -> str:
    counts = Counter(run.verdict for run in runs if run.verdict not in RIGHT)
    said = {Verdict.TIMEOUT: "timed out", Verdict.MEMORY: "out of memory"}
    rest = ", ".join(f"{n:,} {said.get(verdict, verdict)}" for verdict, n in counts.most_common())
    right = f"Right in {len(runs) - counts.total():,} of {plural(len(runs), 'run')}."
    return f"{right} The rest: {rest}." if rest else right
