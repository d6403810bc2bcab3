"""What a plot shows and what it hides, in a sentence."""

from collections import defaultdict
from collections.abc import Callable

from solvers.lab.harness.scoring import better
from solvers.lab.harness.scoring.amounts import Amount
from solvers.lab.harness.scoring.curves import Axis
from solvers.lab.harness.scoring.timings import Timing
from solvers.lab.views import conclusions
from solvers.lab.views.charts import Data
from solvers.lab.views.text import printable
from solvers.sudoku.shapes import in_words

MOST_NAMED = 12  # solvers


def coinciding(data: Data) -> str:
    """Solvers with equal work are drawn on top of each other."""
    alike, counter = defaultdict(list), data.findings.counter or "dead_ends"
    for solver in data.solvers:
        if any(counts := tuple(getattr(t.stats, counter) for t in data.timings(solver))):
            alike[counts].append(printable(solver))
    groups = [names for names in alike.values() if 1 < len(names) <= MOST_NAMED]
    return "".join(f" The {data.work} of {in_words(names)} coincide." for names in groups)


def peak(data: Data, axis: Axis, named: Callable[[float], str]) -> str:
    """Where the work of each solver that was never wrong is greatest."""
    uses_variants = min(map(len, axis.values())) < better.FEWEST_AT_A_POINT
    found = {}
    for solver in [score.name for score in data.scores if not score.wrong][:MOST_NAMED]:
        counter = data.measure(solver, {}) or data.findings.counter or "dead_ends"
        rows = {x: data.timings(solver, puzzles, counter) for x, puzzles in axis.items()}
        if all(timing.supported for row in rows.values() for timing in row):
            samples = {x: _sample(row, uses_variants) for x, row in rows.items()}
            found[printable(solver)] = better.peak(samples)
    said = conclusions.peaks(found, list(axis), named)
    if uses_variants and any(each.doubt is None for each in found.values()):
        said += " That rests on shuffled variants, and is about these problems alone."
    return said or "No solver has counts that could show a peak."


def _sample(timings: list[Timing], uses_variants: bool) -> list[Amount]:
    if uses_variants:
        return [amount for timing in timings for amount in timing.amounts[: timing.variants]]
    return [timing.amount for timing in timings]
