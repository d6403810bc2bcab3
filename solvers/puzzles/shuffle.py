"""Disguise a puzzle without changing its logic."""

from random import Random
from typing import NamedTuple

from solvers.grid import Box, Grid, trusted_grid


class Shuffle(NamedTuple):
    sources: list[int]  # for each new cell, the old cell that moves there
    digits: list[int]  # for each old digit, its new label

    def __call__(self, grid: Grid) -> Grid:
        return trusted_grid(tuple(self.digits[grid.cells[old]] for old in self.sources), grid.box)


def random_shuffle(box: Box, random: Random) -> Shuffle:
    """Relabel digits; permute rows, columns, bands and stacks; transpose if boxes are square."""
    height, width = box
    size = height * width

    def lines(per_group: int) -> list[int]:
        groups = random.sample(range(0, size, per_group), size // per_group)
        return [first + i for first in groups for i in random.sample(range(per_group), per_group)]

    rows, columns = lines(height), lines(width)
    if height == width and random.random() < 0.5:
        sources = [row * size + column for column in columns for row in rows]
    else:
        sources = [row * size + column for row in rows for column in columns]
    return Shuffle(sources, [0, *random.sample(range(1, size + 1), size)])
