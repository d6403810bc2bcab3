"""Puzzles along an axis, such as their count of clues, and the typical value at each."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.scores import Ranking
from solvers.sudoku.grid import Grid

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
    puzzles = [findings.puzzles[name] for name in ranking.puzzles]
    grids = {each.name: each.grid for each in puzzles if isinstance(each.grid, Grid)}
    if not (clues := {name: sum(map(bool, grid.cells)) for name, grid in grids.items()}):
        return None
    low, _, high = band(clues.values())
    # `generate --clues` gives each puzzle such a level.
    is_study = all(each.level == f"{clues[each.name]}-clues" for each in puzzles)
    axis: Axis = defaultdict(list)
    reach = 1.5 * (high - low)
    for name, count in clues.items():
        if is_study or low - reach <= count <= high + reach:
            axis[count].append(name)
    is_wide = high - low >= ranking.size**2 / 10 and len(puzzles) >= 2 * len(axis)
    return dict(sorted(axis.items())) if len(axis) > 1 and (is_study or is_wide) else None


def by_parameter(findings: Findings, ranking: Ranking) -> tuple[str, Axis] | None:
    """For a family of models whose levels sweep one parameter, such as `n=8` and `n=16`."""
    axes: dict[str, Axis] = defaultdict(lambda: defaultdict(list))
    for name in ranking.puzzles:
        level = re.fullmatch(r"(\w+)=(\d+\.?\d*)", str(findings.puzzles[name].level))
        if ranking.size or not level:
            return None
        axes[level[1]][float(level[2])].append(name)
    (parameter, axis), *others = axes.items()
    return (parameter, dict(sorted(axis.items()))) if len(axis) > 1 and not others else None


def by_size(findings: Findings) -> Iterator[tuple[str, Axis]]:
    """For each family of rules that comes in several sizes."""
    axes: dict[str, Axis] = defaultdict(dict)
    for ranking in (each for each in findings.rankings if each.size):
        axes[ranking.rules][ranking.size] = ranking.puzzles
    return ((rules, axis) for rules, axis in axes.items() if len(axis) > 1)
