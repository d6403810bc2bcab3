"""How good the answers were, for problems with an objective: a table, and what follows from it."""

from collections import defaultdict

from solvers.lab.harness.scoring.better import Doubt, Outcome
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.quality import Answers, Quality
from solvers.lab.harness.scoring.ratio import SMALLEST_SAMPLE
from solvers.lab.views.tables import Table
from solvers.lab.views.text import duration, first_few, plural, printable

LEGEND = (
    "A solver that is stopped keeps its best solution. Best: on how many problems no better "
    "value is known. The value, how far it is short of the best, and when it was found are means."
)
BESIDE = {
    Outcome.BETTER: "They are better than those of {}.",
    Outcome.WORSE: "On a typical problem, they are worse than those of {}.",
    Outcome.TOO_CLOSE: "Their gap to those of {} is too close to call.",
    Outcome.NOT_KNOWN: "These runs cannot tell them from those of {}.",
    Doubt.TOO_FEW: f"To call them better than those of {{}} takes {SMALLEST_SAMPLE} problems.",
}


def table(findings: Findings, quality: Quality) -> Table:
    total = len(quality.puzzles)
    senses = {findings.objectives[name].sense for name in quality.puzzles}
    aim = {"minimize": ", least is best", "maximize": ", most is best"}[senses.pop()] * (not senses)
    title = f"{printable(quality.family.name)}, the answers to {plural(total, 'problem')}{aim}"
    header = ["solver", "proved", "best", "value", "short by", "found after"]
    return Table(title, header, [_row(line, total) for line in quality.lines])


def _row(line: Answers, total: int) -> list[str]:
    counts = [printable(line.name), f"{line.proved}/{total}", f"{line.reached}/{total}"]
    if line.wrong:
        return [*counts, "wrong", "-", "-"]
    if line.value is None or line.shortfall is None or line.seconds is None:
        return [*counts, "none", "-", "-"]
    if line.empty:  # the mean of the rest would flatter it
        return [*counts, f"none in {line.empty}/{line.runs} runs", "-", "-"]
    return [*counts, _mean(line.value), _mean(line.shortfall), duration(line.seconds)]


def standing(quality: Quality, solver: str) -> str:
    """How good one solver's answers were, without naming any other."""
    line = next((each for each in quality.lines if each.name == solver and not each.wrong), None)
    if not line:
        return ""
    if line.value is None or line.shortfall is None or line.empty:
        runs = f"{line.empty:,} of {plural(line.runs, 'run')}"
        return f"On {quality.family} it found no solution in {runs}."
    gap = f"{_mean(line.shortfall)} short of the best" if line.shortfall else "the best"
    average = " on average" if line.runs > 1 else ""
    value = f"its best value is {_mean(line.value)}{average}"
    return f"On {quality.family} {value}, which is {gap} that any solver found."


def _mean(number: float) -> str:
    """With every digit of a whole number, since the last may be all that differs."""
    return f"{int(number):,}" if number == int(number) else f"{number:,.2f}".removesuffix("0")


def conclusions(findings: Findings) -> list[str]:
    """With the family's name, for where the table is not beside them."""
    return [f"{each.family}: {said}" for each in findings.qualities if (said := conclusion(each))]


def conclusion(quality: Quality) -> str:
    """The first in the table against each of the others."""
    names = [line.name for line in quality.lines if not line.wrong]
    if len(names) < 2:
        return ""
    groups = defaultdict(list)
    for other in names[1:]:
        outcome, _, doubt = quality.judge(names[0], other)
        groups[doubt if doubt is Doubt.TOO_FEW else outcome].append(other)
    opening = f"The answers of {names[0]} come first."
    if equals := groups.pop(Outcome.EQUAL, []):
        opening = f"The answers of {first_few([names[0], *equals])} are equally good."
    return " ".join([opening, *(BESIDE[key].format(first_few(n)) for key, n in groups.items())])
