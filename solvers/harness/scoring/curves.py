"""Puzzles along an axis, their count of clues or their size, and the typical value at each."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from solvers.harness.scoring.findings import Findings
from solvers.harness.scoring.scores import Ranking

Axis = dict[int, list[str]]  # the puzzles at each point, in order


class Band(NamedTuple):
    """Quartiles. Each is endless if it falls on, or next to, an unanswered puzzle."""

    low: float
    middle: float
    high: float


def band(values: Iterable[float]) -> Band:
    ordered = sorted(values)
    places = (share * (len(ordered) - 1) for share in (0.25, 0.5, 0.75))
    return Band(*((ordered[math.floor(at)] + ordered[math.ceil(at)]) / 2 for at in places))


def by_clues(findings: Findings, ranking: Ranking) -> Axis | None:
    """None for one count; or, beside other rankings, for a few puzzles that happen to differ."""
    axis = defaultdict(list)
    for name in ranking.puzzles:
        cells = findings.puzzles[name].grid.cells
        axis[len(cells) - cells.count(0)].append(name)
    is_chance = findings.rankings[1:] and len(ranking.puzzles) < 2 * len(axis)
    return dict(sorted(axis.items())) if len(axis) > 1 and not is_chance else None


def by_size(findings: Findings) -> Iterator[tuple[str, Axis]]:
    """For each family of rules that comes in several sizes."""
    axes: dict[str, Axis] = defaultdict(dict)
    for ranking in findings.rankings:
        axes[ranking.rules][ranking.size] = ranking.puzzles
    return ((rules, axis) for rules, axis in axes.items() if len(axis) > 1)
