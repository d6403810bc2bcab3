"""The four kinds of constraint that every rule turns into. Solvers see only these.

Their `cells` are indexes, and their `name` is for messages: by default that of the rule.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import combinations, product
from math import comb
from typing import Any, ClassVar

Domains = Sequence[set[int]]


@dataclass(eq=False)
class Constraint:
    cells: Sequence[int]
    name: str = field(default="", kw_only=True)
    all_differ: ClassVar[bool] = False


class AllDifferent(Constraint):
    all_differ = True


class Relation(Constraint, ABC):
    """Any other constraint."""

    @abstractmethod
    def supported(self, domains: Domains) -> list[set[int]]:
        """For each of its cells, the digits that can still be part of a way to meet it."""


@dataclass(eq=False)
class Table(Relation):
    """The cells' digits are one of the rows."""

    rows: Collection[tuple[int, ...]]

    def __post_init__(self) -> None:
        if len(set(self.cells)) < len(self.cells):  # a line may come back to a cell
            cells, first = list(dict.fromkeys(self.cells)), list(map(self.cells.index, self.cells))
            rows = [
                row
                for row in self.rows
                if all(row[n] == d for n, d in zip(first, row, strict=True))
            ]
            self.rows = [tuple(row[self.cells.index(cell)] for cell in cells) for row in rows]
            self.cells = cells

    def supported(self, domains: Domains) -> list[set[int]]:
        rows = [row for row in self.rows if all(map(set.__contains__, domains, row))]
        return [set(column) for column in zip(*rows, strict=True)] or [set() for _ in domains]


def rows_where(size: int, width: int, holds: Callable[..., bool]) -> list[tuple[int, ...]]:
    return [row for row in product(range(1, size + 1), repeat=width) if holds(*row)]


@dataclass(eq=False)
class Linear(Relation):
    """The digits, each times its weight (1 if none is given), add up to the total."""

    total: int
    weights: Sequence[int] = ()
    # If the digits must also differ: the sets of them that have this total. Filled in for solvers.
    choices: Sequence[frozenset[int]] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        merged = dict.fromkeys(self.cells, 0)
        for cell, weight in zip(self.cells, self.weights or [1] * len(self.cells), strict=True):
            merged[cell] += weight
        self.cells, self.weights = list(merged), list(merged.values())

    def supported(self, domains: Domains) -> list[set[int]]:
        if self.choices is not None:
            present = set().union(*domains)
            open_ = [
                c for c in self.choices if c <= present and not any(map(c.isdisjoint, domains))
            ]
            usable = set().union(*open_)
            domains = [domain & usable for domain in domains]
        # Bit s stands for the sum s, counted from the least that the terms so far can make.
        terms, target = [], self.total
        for weight, domain in zip(self.weights, domains, strict=True):
            least = min((weight * digit for digit in domain), default=0)
            terms.append({digit: weight * digit - least for digit in domain})
            target -= least
        reached = [1]
        for term in terms:
            sums = 0
            for step in term.values():
                sums |= reached[-1] << step
            reached.append(sums)
        needed = reached.pop() & 1 << target if 0 <= target < reached[-1].bit_length() else 0
        kept = []
        for term, before in zip(reversed(terms), reversed(reached), strict=False):
            kept.append({digit for digit, step in term.items() if needed >> step & before})
            after, needed = needed, 0
            for digit in kept[-1]:
                needed |= after >> term[digit]
        return kept[::-1]


@cache
def sets_of_digits(size: int, count: int, total: int) -> list[frozenset[int]] | None:
    """The ways to make a total from different digits; None if there are too many to list."""
    if comb(size, count) > 20_000:
        return None
    found = [
        frozenset(each) for each in combinations(range(1, size + 1), count) if sum(each) == total
    ]
    return found if len(found) <= 100 else None


@dataclass(eq=False)
class Automaton(Relation):
    """Reading the digits in order leads from `start` to `end`. `step` gives None to refuse one."""

    start: Hashable
    step: Callable[[Any, int], Hashable | None]
    end: Hashable

    def moves(self, domains: Domains) -> list[list[tuple[Hashable, int, Hashable]]]:
        """For each cell, the (state, digit, next state) that lie on a path from start to end."""
        layers, states = [], {self.start: None}
        for domain in domains:
            layers.append(
                [(s, d, t) for s in states for d in domain if (t := self._step(s, d)) is not None]
            )
            states = dict.fromkeys(target for _, _, target in layers[-1])
        alive = {self.end}
        for layer in reversed(layers):
            layer[:] = [move for move in layer if move[2] in alive]
            alive = {state for state, _, _ in layer}
        return layers

    def supported(self, domains: Domains) -> list[set[int]]:
        return [{digit for _, digit, _ in layer} for layer in self.moves(domains)]

    @cached_property
    def _step(self) -> Callable[[Any, int], Hashable | None]:
        return cache(self.step)
