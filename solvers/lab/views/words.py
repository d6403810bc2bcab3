"""Numbers and findings in plain words, the same in every view."""

from collections import Counter
from collections.abc import Sequence

from solvers.core.monitor import Stats
from solvers.lab.harness.run import RIGHT, Run, Verdict
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.ratio import FEWEST_PUZZLES, Ratio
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


def work_measure(stats: Stats) -> str | None:
    return next((name for name in WORK if getattr(stats, name) is not None), None)


def work(stats: Stats) -> str:
    """For a table cell."""
    name = work_measure(stats)
    return f"{getattr(stats, name):,.0f}{WORK[name][0]}" if name else "-"


def legend(findings: Findings, *, wide: bool = False) -> str:
    scores = [score for ranking in findings.rankings for score in ranking.scores]
    used = {work_measure(score.stats) for score in scores}
    base = printable(findings.baseline or "the best")
    return " ".join(
        [
            "PAR-2: mean time, an unanswered run costing twice the limit.",
            f"Slower: geometric mean of the ratios to {base}, puzzle by puzzle.",
            *(
                ["Puzzles on which either gave up are left out of it."]
                if (any(s.unknown for s in scores))
                else []
            ),
            "Virtual best: the fastest on each puzzle.",
            *(meaning for name, (_, meaning) in WORK.items() if name in used),
            *(
                ["Memory: the peak of its process, including Python and its libraries."]
                if (wide)
                else []
            ),
        ]
    )


def unanswered(timings: Sequence[Timing]) -> str:
    """What stands in place of a time."""
    if any(timing.failed for timing in timings):
        return "-"
    gave_up, late = (sum(getattr(t, how) for t in timings) for how in ("gave_up", "timed_out"))
    return "gave up" if gave_up > late else "time-out"


def times(ratio: Ratio) -> str:
    """For a table cell."""
    sign = {"at least": ">", "at most": "<", "": ("~" if (ratio.both_timed_out) else "")}[
        ratio.bound
    ]
    return f"{sign}{figure(ratio.value, 2)}x"


def interval(ratio: Ratio) -> str:
    if ratio.low is None or ratio.high is None:
        return ""
    return f"{figure(ratio.low, 2)}-{figure(ratio.high, 2)}x"


def scope(findings: Findings) -> str:
    manifest, settings = findings.manifest, findings.settings
    parts = [plural(len(manifest.solvers), "solver"), plural(len(manifest.puzzles), "puzzle")]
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
        "with an unconfirmed claim of no solution, or of only one. Neither the referee nor another "
        "built-in solver could settle it."
    )


def agreement(findings: Findings) -> str:
    share = f"{findings.cross_checked} of {plural(len(findings.puzzles), 'puzzle')} cross-checked."
    if findings.wrong:
        count = sum(run.verdict is Verdict.WRONG for run in findings.failures)
        names = ", ".join(name for name in findings.manifest.solvers if name in findings.wrong)
        return f"The solvers do not agree: {plural(count, 'wrong answer')} from {names}; {share}"
    if failed := {run.solver for run in findings.failures}:
        names = in_words([name for name in findings.manifest.solvers if name in failed])
        count = len(findings.failures)
        return f"{plural(count, 'run')} of {names} failed. No answer was wrong; {share}"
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
    if not (ratio := findings.ratio(second, first, ranking.puzzles)):
        return ""
    if ratio.low is None or ratio.high is None:
        return f"Too few puzzles to name a winner: that takes {FEWEST_PUZZLES}."
    if not ratio.decisive:
        return f"{first} and {second} are too close to call: the gap may be 10% or less."
    lead = ""
    if ratio.value < 1:  # PAR-2 is a mean, so a few slow puzzles can outweigh many fast ones
        lead = (
            f"{first} has the best {'PAR-2' if details else 'mean time'}, but on a typical puzzle "
        )
        first, second, ratio = second, first, ratio.inverse()
    caveat = {
        "at least": f" That counts what {second} left unanswered at the limit: the gap is wider.",
        "at most": f" That counts what {first} left unanswered at the limit: it may have no lead.",
        "": (" Both left some unanswered, counted at the limit." if (ratio.both_timed_out) else ""),
    }[ratio.bound]
    if ratio.puzzles < len(ranking.puzzles):
        caveat += f" That is on the {ratio.puzzles:,} puzzles where neither gave up or failed."
    typically = " on a typical puzzle" if (not details and not lead) else ""
    verb = "looks" if ratio.bound == "at most" else "is"
    amount = f"about {figure(ratio.value, 2)}x" + (f" ({interval(ratio)})" if (details) else "")
    return f"{lead}{first} {verb} {amount} faster than {second}{typically}.{caveat}"


def search_time(score: Score) -> float | None:
    """A solver that builds no model searches all the time."""
    return score.median if score.build_seconds is None else score.search_seconds


def by_search(ranking: Ranking) -> str:
    """The order without the building of models, if that is another."""
    timed = [s for s in ranking.scores if s.median and not s.wrong and search_time(s) is not None]
    order = sorted(timed, key=lambda score: search_time(score) or 0)
    if order == sorted(timed, key=lambda score: score.median or 0):
        return ""
    return f"By the search alone, the order would differ: {', '.join(s.name for s in order)}."


def call(ratio: Ratio) -> str:
    """What a ratio of times allows one to say of the solver on top."""
    if ratio.low is None:
        return "too few puzzles"
    if not ratio.decisive:
        return "too close to call"
    # A time-out counts at the limit, which flatters whoever had it.
    flattered = "at most" if ratio.value > 1 else "at least"
    if ratio.both_timed_out or ratio.bound == flattered:
        return "unsure: time-outs"
    return "slower" if ratio.value > 1 else "faster"


def picks(findings: Findings, best: VirtualBest) -> str:
    unit = "shuffled variant" if findings.settings.shuffle > 1 else "puzzle"
    shares = ", ".join(f"{name} on {wins:,}" for name, wins in best.wins.items() if wins)
    answered = plural(sum(best.wins.values()), unit)
    return (
        f"Of the {answered} that any solver answered, the fastest was {shares}." if shares else ""
    )


def tally(runs: Sequence[Run]) -> str:
    counts = Counter(run.verdict for run in runs if run.verdict not in RIGHT)
    said = {Verdict.TIMEOUT: "timed out", Verdict.MEMORY: "out of memory"}
    rest = ", ".join(
        f"{count:,} {said.get(verdict, verdict)}" for verdict, count in counts.most_common()
    )
    right = f"Right in {len(runs) - counts.total():,} of {plural(len(runs), 'run')}."
    return f"{right} The rest: {rest}." if rest else right
