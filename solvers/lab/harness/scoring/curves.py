"""Puzzles along an axis, such as their count of clues, and the typical value at each."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.scores import Ranking

Axis = dict[float, list[str]]  # the puzzles at each point, in order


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
    """None unless the clues really vary: by design, or widely and not through a few odd grids."""
    grids = {name: findings.grids[name] for name in ranking.puzzles if name in findings.grids}
    if not (clues := {name: sum(map(bool, grid.cells)) for name, grid in grids.items()}):
        return None
    low, _, high = band(clues.values())
    # `generate --clues` gives each puzzle such a level.
    is_study = all(findings.instances[name].level == f"{n}-clues" for name, n in clues.items())
    axis: Axis = defaultdict(list)
    reach = 1.5 * (high - low)
    for name, count in clues.items():
        if is_study or low - reach <= count <= high + reach:
            axis[count].append(name)
    is_wide = high - low >= ranking.family.cells / 10 and len(clues) >= 2 * len(axis)
    return dict(sorted(axis.items())) if len(axis) > 1 and (is_study or is_wide) else None


def by_parameter(findings: Findings, ranking: Ranking) -> tuple[str, Axis] | None:
    """For a family in which one parameter varies, the seed aside."""
    axes: dict[str, Axis] = defaultdict(lambda: defaultdict(list))
    for name in ranking.puzzles:
        for parameter, value in findings.instances[name].parameters:
            axes[parameter][value].append(name)
    swept = [key for key, axis in axes.items() if key != "seed" and len(axis) > 1]
    return (swept[0], dict(sorted(axes[swept[0]].items()))) if len(swept) == 1 else None


def by_size(findings: Findings) -> Iterator[tuple[str, dict[int, Ranking]]]:
    """Each kind of rules that comes in several sizes of grid, with the ranking at each."""
    sizes: dict[str, dict[int, Ranking]] = defaultdict(dict)
    for ranking in findings.rankings:
        if side := ranking.family.side:
            sizes[ranking.family.name][side] = ranking
    return ((rules, rankings) for rules, rankings in sizes.items() if len(rankings) > 1)
