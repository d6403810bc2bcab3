"""What a plot shows and what it hides, in a sentence."""

import math
from collections import defaultdict

from solvers.lab.harness.scoring.curves import Axis, band
from solvers.lab.views.charts import Data
from solvers.lab.views.text import printable
from solvers.sudoku.shapes import in_words

MOST_NAMED = 12  # solvers


def coinciding(data: Data) -> str:
    """Solvers with equal work are drawn on top of each other."""
    alike = defaultdict(list)
    for solver in data.solvers:
        if any(counts := tuple(timing.stats.dead_ends for timing in data.timings(solver))):
            alike[counts].append(printable(solver))
    groups = [names for names in alike.values() if 1 < len(names) <= MOST_NAMED]
    return "".join(f" The dead ends of {in_words(names)} coincide." for names in groups)


def peak(data: Data, axis: Axis, cells: int) -> str:
    """Where each solver's median work is greatest. An unanswered puzzle counts as endless."""
    peaks = defaultdict(list)
    for solver in data.solvers[:MOST_NAMED]:
        if measure := data.measure(solver, {}):
            hardness = {}
            for clues, puzzles in axis.items():
                counts = [getattr(each.stats, measure) for each in data.timings(solver, puzzles)]
                work = band(math.inf if count is None else count for count in counts)
                hardness[clues] = work.middle, counts.count(None) / len(counts), work.high
            if len(set(hardness.values())) > 1:
                peaks[max(hardness, key=hardness.__getitem__)].append(printable(solver))
    parts = [f"at {n} clues ({n / cells:.0%}) for {in_words(names)}" for n, names in peaks.items()]
    return f"The work peaks {'; '.join(parts)}." if parts else "The work has no peak."
