"""Numbers and findings in plain words, the same in every view."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from solvers.harness.judging.checks import fault
from solvers.harness.judging.judge import UNCONFIRMED
from solvers.harness.run import RIGHT, Run, Verdict
from solvers.harness.scoring.findings import Findings
from solvers.harness.scoring.ratio import FEWEST_PUZZLES, Ratio
from solvers.harness.scoring.scores import Ranking, VirtualBest
from solvers.harness.scoring.timings import Timing
from solvers.monitor import Stats
from solvers.puzzles.shuffle import can_shuffle
from solvers.views.text import DIFFERS, NOT_UNIQUE, doubt_about, duration, figure, plural, printable

MOST_DOUBTS = 10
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
    used = {work_measure(score.stats) for ranking in findings.rankings for score in ranking.scores}
    base = printable(findings.baseline or "the best")
    return " ".join(
        [
            "PAR-2: mean time, an unanswered run costing twice the limit.",
            f"Slower: geometric mean of the ratios to {base}, puzzle by puzzle.",
            "Virtual best: the fastest on each puzzle.",
            *(meaning for name, (_, meaning) in WORK.items() if name in used),
            *["Memory: the peak of its process, including Python and its libraries."] * wide,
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
    sign = {"at least": ">", "at most": "<", "": "~" * ratio.both_timed_out}[ratio.bound]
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


def agreement(findings: Findings) -> str:
    total, checked = len(findings.puzzles), findings.cross_checked
    if findings.wrong:
        count = sum(run.verdict is Verdict.WRONG for run in findings.failures)
        names = ", ".join(name for name in findings.manifest.solvers if name in findings.wrong)
        return (
            f"The solvers do not agree: {plural(count, 'wrong answer')} from {names}; "
            f"{checked} of {plural(total, 'puzzle')} cross-checked."
        )
    if not checked:
        return "No answer was wrong, but no puzzle was cross-checked: none had two solvers answer."
    return (
        f"All solvers agree: no wrong answer, {checked} of {plural(total, 'puzzle')} cross-checked."
    )


def winner(findings: Findings, ranking: Ranking) -> str:
    """How the first two in the ranking compare; empty if there is no such pair."""
    if len(ranking.sound) < 2:
        return ""
    first, second = ranking.sound[:2]
    if not (ratio := findings.ratio(second, first, ranking.puzzles)):
        return ""
    if ratio.low is None or ratio.high is None:
        return f"Too few puzzles to name a winner: that takes {FEWEST_PUZZLES}."
    if not ratio.decisive:
        return f"{first} and {second} are too close to call ({interval(ratio)})."
    lead = ""
    if ratio.value < 1:  # PAR-2 is a mean, so a few slow puzzles can outweigh many fast ones
        lead = f"{first} has the best PAR-2, but on a typical puzzle "
        first, second, ratio = second, first, ratio.inverse()
    caveat = {
        "at least": f" That counts what {second} left unanswered at the limit: the gap is wider.",
        "at most": f" That counts what {first} left unanswered at the limit: it may have no lead.",
        "": " Both left some unanswered, counted at the limit." * ratio.both_timed_out,
    }[ratio.bound]
    verb = "looks" if ratio.bound == "at most" else "is"
    amount = f"about {figure(ratio.value, 2)}x ({interval(ratio)})"
    return f"{lead}{first} {verb} {amount} faster than {second}.{caveat}"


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
    rest = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common())
    right = f"Right in {len(runs) - counts.total():,} of {plural(len(runs), 'run')}."
    return f"{right} The rest: {rest}." if rest else right


def remarks(findings: Findings) -> dict[str, str]:
    """For each solver, the first misbehaviour that was not a failure."""
    found: dict[str, str] = {}
    for run in findings.runs:
        noted = run.message not in ("", UNCONFIRMED)
        if noted and run.verdict in (Verdict.SOLVED, Verdict.TIMEOUT):
            found.setdefault(run.solver, run.message)
    return found


def doubts(findings: Findings) -> dict[str, str]:
    """For each setter's puzzle that may have a rule which was not read, why that seems so."""
    found = {}
    for run in findings.runs:
        puzzle = findings.puzzles[run.puzzle]
        if (
            run.verdict in RIGHT
            and (puzzle.grid.rules or puzzle.rules_text)
            and run.puzzle not in found
        ):
            if puzzle.solution and fault(puzzle.grid.line(), puzzle.solution.line(), puzzle.grid):
                found[run.puzzle] = doubt_about(run.puzzle, DIFFERS, puzzle.rules_text)
            elif puzzle.rules_text and (not run.solutions or run.unique is False):
                found[run.puzzle] = doubt_about(run.puzzle, NOT_UNIQUE, puzzle.rules_text)
            elif (
                puzzle.solution
                and not findings.settings.shuffle
                and puzzle.solution.line() not in run.solutions
            ):
                found[run.puzzle] = doubt_about(run.puzzle, DIFFERS, puzzle.rules_text)
    return found


def cautions(findings: Findings) -> list[str]:
    """What a reader should know before trusting the table."""
    runs, notes = findings.runs, []
    if len(runs) < (planned := findings.manifest.planned_runs):
        notes.append(
            f"Unfinished: {len(runs):,} of {planned:,} runs. "
            f"The ranking covers the {plural(len(findings.finished), 'puzzle')} that all have had."
        )
    if len(machines := sorted({run.machine for run in runs})) > 1:
        notes.append(
            f"Machines differ: these runs come from {', '.join(machines)}. "
            "Ratios pair runs on the same puzzle, but medians and PAR-2 mix the machines."
        )
    for key in ("processor", "python", "packages", "jobs"):
        if len({str(where.get(key)) for where in findings.manifest.environments}) > 1:
            notes.append(f"Conditions differ: not all runs had the same {key}.")
    if len({run.timing for run in runs}) > 1:
        notes.append(
            "These runs were timed in two ways: some on cold caches, by an earlier release, which "
            "makes a quick solver look slower. Use a new --out folder for times that compare."
        )
    if groups := max(
        (where.get("groups", 0) for where in findings.manifest.environments), default=0
    ):
        notes.append(
            f"The solvers ran in {groups} groups, one after another, to stay within the limit on "
            "open files. With a higher ulimit -n, all would take turns."
        )
    if any(where["jobs"] > where["cores"] for where in findings.manifest.environments):
        notes.append("There were more jobs than cores, so the times include waiting for one.")
    scores = [score for ranking in findings.rankings for score in ranking.scores]
    if any(score.slower and score.slower.both_timed_out for score in scores):
        notes.append("A ratio marked ~ is rough: both left puzzles unanswered. Raise --timeout.")
    if findings.baseline and (lost := [r.title for r in findings.rankings if not r.baseline]):
        cause = "gave a wrong answer" if findings.baseline in findings.wrong else "is unsupported"
        notes.append(f"No ratios for {', '.join(lost)}: the baseline {findings.baseline} {cause}.")
    if programs := findings.manifest.of_kind("program"):
        notes.append(f"Times include process start for {', '.join(programs)}.")
    if findings.settings.check_unique and (
        plain := findings.manifest.of_kind("function", "program")
    ):
        notes.append(f"Asked for one solution only, which is less work: {', '.join(plain)}.")
    notes += [f"{solver}: {remark}." for solver, remark in remarks(findings).items()]
    if clashing := len(findings.finished) - sum(len(r.puzzles) for r in findings.rankings):
        notes.append(f"Judged but not scored: {plural(clashing, 'grid')} whose givens clash.")
    for verdict, what in ((Verdict.CRASHED, "Crashed"), (Verdict.MEMORY, "Out of memory")):
        if names := [run.solver for run in findings.failures if run.verdict is verdict]:
            notes.append(f"{what}: {plural(len(names), 'run')} of {', '.join(sorted(set(names)))}.")
    if names := [run.solver for run in runs if run.verdict is Verdict.UNKNOWN]:
        notes.append(
            f"Gave up, which counts like a time-out: {plural(len(names), 'run')} of "
            f"{', '.join(sorted(set(names)))}."
        )
    if unconfirmed := sum(run.confirmed is False for run in runs):
        notes.append(
            f"Unconfirmed: {plural(unconfirmed, 'claim')} of no solution, or of only one, "
            "that the reference solver could not settle."
        )
    if findings.settings.shuffle and (
        fixed := sum(not can_shuffle(p.grid) for p in findings.puzzles.values())
    ):
        notes.append(f"Not shuffled: {plural(fixed, 'puzzle')} whose rules keep no symmetry.")
    refused: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        if run.verdict is Verdict.UNSUPPORTED and (
            rule := re.search(r"the (.+) rule$", run.message)
        ):
            refused[run.solver].add(rule[1])
    notes += [
        f"Rules that {solver} does not take: {', '.join(sorted(kinds))}."
        for solver, kinds in refused.items()
    ]
    notes += list(doubts(findings).values())[:MOST_DOUBTS]
    if findings.settings.check_unique:
        several = len({run.puzzle for run in runs if run.unique is False})
        one = len({run.puzzle for run in runs if run.unique})
        notes.append(f"Uniqueness: {plural(one, 'puzzle')} with one solution, {several} with more.")
    return notes
