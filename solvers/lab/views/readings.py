"""What a plot shows and what it hides, in a sentence."""

import math
from collections import defaultdict
from collections.abc import Callable

from solvers.lab.harness.scoring.curves import Axis, band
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
    """Where each solver's median work is greatest. An unanswered puzzle counts as endless."""
    peaks = defaultdict(list)
    for solver in data.solvers[:MOST_NAMED]:
        if measure := data.measure(solver, {}):
            hardness = {}
            for point, puzzles in axis.items():
                counts = [each.count_or_inf(measure) for each in data.timings(solver, puzzles)]
                work = band(counts)
                hardness[point] = work.middle, counts.count(math.inf) / len(counts), work.high
            if len(set(hardness.values())) > 1:
                peaks[max(hardness, key=hardness.__getitem__)].append(printable(solver))
    parts = [f"at {named(point)} for {in_words(names)}" for point, names in peaks.items()]
    return f"The work peaks {'; '.join(parts)}." if parts else "The work has no peak."
