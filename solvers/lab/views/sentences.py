"""What a comparison was, and how to read its figures: the same in every view."""

from collections import Counter
from collections.abc import Sequence

from solvers.core.monitor import Stats
from solvers.lab.harness.run import RIGHT, Run, Verdict
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.timings import Timing
from solvers.lab.views import conclusions
from solvers.lab.views.text import duration, plural, printable
from solvers.sudoku.shapes import in_words

# The measures of work, the best first, each with its mark in a table and what that means.
WORK = {
    "dead_ends": ("", "Dead ends: median."),
    "conflicts": ("*", "* Conflicts, as the library counts them."),
    "nodes": ("**", "** Nodes, where dead ends were not counted."),
}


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
    base = printable(findings.baseline or "the first")
    bounds = "> means at least, and < at most, since some runs were stopped."
    bounds *= any(score.timeouts for score in findings.scores)
    if findings.counter:
        return (
            f"The median and the mean are of {findings.measure}. Solvers that answered more come "
            f"first, and then the lower mean. Ratio: geometric mean of the ratios to {base}, with "
            f"1 added to each count. Virtual best: the least work on each. {bounds}"
        ).strip()
    sentences = [
        "PAR-2: mean time, an unanswered run costing twice the limit.",
        f"Slower: geometric mean of the ratios to {base}, puzzle by puzzle.",
    ]
    if any(score.unknown for score in findings.scores):
        sentences.append("Puzzles on which either gave up are left out of it.")
    sentences += ["Virtual best: the fastest on each puzzle.", bounds]
    sentences += [meaning for name, (_, meaning) in WORK.items() if name in used]
    if wide:
        sentences.append("Memory: the peak of its process, including Python and its libraries.")
    return " ".join(filter(None, sentences))


def family_legend(findings: Findings) -> str:
    """Of the table that sets the families side by side."""
    if not findings.has_families:
        return ""
    notes = conclusions.marks_explained(findings.rankings)
    if any(ranking.leaders for ranking in findings.rankings):
        notes.insert(0, "[ ] marks a family's lowest mean, with ? if that lead may be chance.")
    return " ".join(notes)


def unanswered(timings: Sequence[Timing]) -> str:
    """What stands in place of a time."""
    if any(timing.failed for timing in timings):
        return "-"
    gave_up, late = (sum(getattr(t, how) for t in timings) for how in ("gave_up", "timed_out"))
    return "gave up" if gave_up > late else "time-out"


def scope(findings: Findings) -> str:
    manifest, settings = findings.manifest, findings.settings
    solvers = plural(len(manifest.solvers), "solver")
    parts = [solvers, plural(len(manifest.instances), findings.noun)]
    if settings.shuffle:
        parts.append(f"{plural(settings.shuffle, 'shuffled variant')} (seed {settings.seed})")
    if settings.repeat > 1:
        parts.append(plural(settings.repeat, "repeat"))
    parts.append(f"{duration(settings.timeout)} limit")
    if settings.all_solutions:
        parts.append("listing all solutions")
    elif settings.check_unique and not findings.only_optimises:
        parts.append("checking uniqueness")
    return ", ".join(parts)


def left_out(findings: Findings) -> str:
    """Every table says this, since it changes what the table is about."""
    if not findings.unconfirmed:
        return ""
    return (
        f"Left out of the ranking for everyone: {plural(len(findings.unconfirmed), 'puzzle')} "
        "with an unconfirmed claim of no solution, no other or no better. Neither the reference "
        "solver nor another built-in solver could settle it."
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


def tally(runs: Sequence[Run]) -> str:
    if not (runs := [run for run in runs if run.verdict is not Verdict.UNSUPPORTED]):
        return "It was not run."
    counts = Counter(run.verdict for run in runs if run.verdict not in RIGHT)
    said = {Verdict.TIMEOUT: "timed out", Verdict.MEMORY: "out of memory"}
    said[Verdict.FEASIBLE] = "with a solution, but no proof that it is the best"
    rest = ", ".join(f"{n:,} {said.get(verdict, verdict)}" for verdict, n in counts.most_common())
    right = f"Right in {len(runs) - counts.total():,} of {plural(len(runs), 'run')}."
    return f"{right} The rest: {rest}." if rest else right
