"""The kinds of constraint. Solvers see only the first four, as a `Predicate` becomes a `Table`.

A constraint's `cells` are its variables, and its `name` is for messages.
"""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice
from typing import Any, ClassVar, Self

from solvers.errors import PuzzleError
from solvers.model.pacing import Check, no_limit

Domains = Sequence[set[int]]
Move = tuple[Hashable, int, Hashable]  # a state, a value, and the next state

_LISTS = (tuple, list, Sequence)  # the first two are far quicker to test for

STATES_BETWEEN_CHECKS = 200
WIDEST_SUM = 1 << 17  # with more possible totals than this, a sum looks only at its bounds


def whole(value: Any) -> int | None:
    """The whole number that a value equals, whatever its type: 2 for 2.0, and 1 for True."""
    if type(value) is int:
        return value
    with suppress(TypeError, ValueError, ArithmeticError):
        if (number := int(getattr(value, "real", value))) == value:
            return number
    return None


@dataclass(eq=False)
class Constraint:
    cells: Sequence[Any]
    name: str = field(default="", kw_only=True)
    all_differ: ClassVar[bool] = False

    def __post_init__(self) -> None:
        # A generator could be read only once.
        if not isinstance(self.cells, _LISTS):
            self.cells = list(self.cells)

    def snapshot(self) -> Self:
        """A copy that stays as it is if the author goes on to change the lists in this one."""
        twin = copy(self)
        vars(twin).update({k: v.copy() for k, v in vars(self).items() if isinstance(v, list | set)})
        return twin

    @abstractmethod
    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        """Check the cells' values by the definition. No solver uses this, so it can judge them."""


class AllDifferent(Constraint):
    """No two of the cells hold the same value."""

    all_differ = True

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return len(set(values)) == len(values)


class Relation(Constraint):
    """A table, a sum or an automaton. It is no ABC, which would make `isinstance` slow."""

    @abstractmethod
    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        """For each of its cells, the values that can still be part of a way to meet it."""


@dataclass(eq=False)
class Table(Relation):
    """The cells' values are one of the rows."""

    rows: Collection[Sequence[Any]]

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.rows, (tuple, list, Collection)):
            self.rows = list(self.rows)

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return values in map(tuple, self.rows)

    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        check()
        rows = [row for row in self.rows if all(map(set.__contains__, domains, row))]
        return [set(column) for column in zip(*rows, strict=True)] or [set() for _ in domains]


@dataclass(eq=False)
class Linear(Relation):
    """The values, each times its weight (1 if none is given), add up to the total."""

    total: int
    weights: Sequence[int] = ()
    # If the values must also differ: the sets of them that have this total. The model fills it in.
    choices: Sequence[frozenset[int]] | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        cells, weights = list(self.cells), list(self.weights) or [1] * len(self.cells)
        if len(weights) != len(cells):
            raise PuzzleError(f"a Linear has {len(cells)} cells, but {len(weights)} weights")
        if len(set(cells)) < len(cells):  # a cell that is named twice counts twice
            merged = dict.fromkeys(cells, 0)
            for cell, weight in zip(cells, weights, strict=True):
                merged[cell] += weight
            cells, weights = list(merged), list(merged.values())
        self.cells, self.weights = cells, weights

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        # As Python's own integers, since NumPy's would overflow.
        terms = zip(self.weights, values, strict=True)
        return sum(int(weight.real) * int(value.real) for weight, value in terms) == self.total

    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        check()
        if self.choices is not None:
            present = set().union(*domains)
            open_ = [
                c for c in self.choices if c <= present and not any(map(c.isdisjoint, domains))
            ]
            usable = set().union(*open_)
            domains = [domain & usable for domain in domains]
        terms, target = self.terms(domains)
        highest = [max(term.values(), default=0) for term in terms]
        if (spare := sum(highest) - target) + target <= WIDEST_SUM:
            return _on_a_way_to(target, terms)
        return [
            {value for value, step in term.items() if most - spare <= step <= target}
            for term, most in zip(terms, highest, strict=True)
        ]

    def terms(self, domains: Sequence[Collection[int]]) -> tuple[list[dict[int, int]], int]:
        """What each value adds above the least that its cell can add, and the total likewise."""
        terms, target = [], self.total
        for weight, domain in zip(self.weights, domains, strict=True):
            least = weight * (min if weight > 0 else max)(domain, default=0)
            terms.append({value: weight * value - least for value in domain})
            target -= least
        return terms, target


def _on_a_way_to(target: int, terms: list[dict[int, int]]) -> list[set[int]]:
    """Find the sums that can be reached from the left, and then those needed from the right.

    A set of sums is one integer, whose bit s stands for the sum s.
    """
    reached = [1]
    for term in terms:
        sums = 0
        for step in term.values():
            sums |= reached[-1] << step
        reached.append(sums)
    needed = reached.pop() & 1 << target if 0 <= target < reached[-1].bit_length() else 0
    kept = []
    for term, before in zip(reversed(terms), reversed(reached), strict=False):
        kept.append({value for value, step in term.items() if needed >> step & before})
        after, needed = needed, 0
        for value in kept[-1]:
            needed |= after >> term[value]
    return kept[::-1]


@dataclass(eq=False)
class Automaton(Relation):
    """Reading the values in order leads from `start` to `end`. `step` gives None to refuse one."""

    start: Hashable
    step: Callable[[Any, Any], Hashable | None]
    end: Hashable

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        state = self.start
        for value in values:
            if (state := self.step(state, value)) is None:
                return False
        return state == self.end

    def moves(self, domains: Domains) -> list[list[Move]]:
        """For each cell, the (state, value, next state) that lie on a path from start to end."""
        return moves_of(self, domains, lambda: None)

    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        return [{value for _, value, _ in layer} for layer in moves_of(self, domains, check)]

    @cached_property
    def _step(self) -> Callable[[Any, int], Hashable | None]:
        return cache(self.step)


def moves_of(
    automaton: Automaton, domains: Sequence[Collection[int]], check: Callable[[], None]
) -> list[list[Move]]:
    """`Automaton.moves`, with a time limit: the states may multiply at each cell."""
    layers: list[list[Move]] = []
    states, step = {automaton.start: None}, automaton._step
    for domain in domains:
        layers.append(layer := [])
        waiting = iter(states)
        while some := list(islice(waiting, STATES_BETWEEN_CHECKS)):
            check()
            layer += [(s, v, t) for s in some for v in domain if (t := step(s, v)) is not None]
        states = dict.fromkeys(after for _, _, after in layer)
    alive = {automaton.end}
    for layer in reversed(layers):
        layer[:] = [move for move in layer if move[2] in alive]
        alive = {state for state, _, _ in layer}
    return layers


@dataclass(eq=False)
class Predicate(Constraint):
    """`holds(*values)` is true of the cells' values."""

    holds: Callable[..., object]

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return bool(self.holds(*values))
