"""Disguise a puzzle without changing its logic."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product
from random import Random
from typing import NamedTuple

from solvers.model.constraints import AllDifferent, Constraint, Linear, Table
from solvers.sudoku.shapes import Box


class Shuffle(NamedTuple):
    sources: list[int]  # for each new cell, the old cell that moves there
    digits: list[int]  # for each old digit, its new label

    def __call__(self, cells: Sequence[int]) -> tuple[int, ...]:
        return tuple(self.digits[cells[old]] for old in self.sources)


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


def shuffle_keeping(size: int, constraints: Sequence[Constraint], random: Random) -> Shuffle:
    """A random one of those that leave a grid's constraints as they are."""
    shuffle = random.choice(symmetries(size, constraints))
    if all(each.all_differ for each in constraints):  # then any labels will do
        return shuffle._replace(digits=[0, *random.sample(range(1, size + 1), size)])
    return shuffle


def symmetries(n: int, constraints: Sequence[Constraint]) -> list[Shuffle]:
    """The turns and flips, with the digits in order or reversed, that leave every rule as it is.

    They are found from the constraints, so a new rule needs no word on its symmetries.
    """
    ways = (range(n), range(n - 1, -1, -1))
    shuffles = [
        Shuffle([r * n + c if upright else c * n + r for r in rows for c in columns], digits)
        for upright, rows, columns in product((True, False), ways, ways)
        for digits in (list(range(n + 1)), [0, *range(n, 0, -1)])
    ]
    as_given = set(_moved(constraints, shuffles[0]))
    return [each for each in shuffles if as_given.issuperset(_moved(constraints, each))]


def _moved(constraints: Sequence[Constraint], shuffle: Shuffle) -> Iterator[Hashable]:
    """Each constraint after a shuffle, in a form that equal constraints share."""
    at, digits = shuffle
    for each in constraints:
        cells = [at[cell] for cell in each.cells]
        if isinstance(each, Table):
            yield (
                frozenset(
                    frozenset(zip(cells, (digits[d] for d in row), strict=True))
                    for row in each.rows
                ),
                *sorted(cells),
            )
        elif isinstance(each, Linear):
            total = each.total if digits[1] == 1 else len(digits) * sum(each.weights) - each.total
            yield frozenset(zip(cells, each.weights, strict=True)), total
        elif isinstance(each, AllDifferent):
            yield frozenset(cells)
        else:  # an automaton's meaning cannot be seen, so only leaving it alone is sure to be safe
            yield each, *cells, *digits
