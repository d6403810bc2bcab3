"""The kinds of constraint.

Solvers see five: `AllDifferent`, `Table`, `Linear`, `AtMost` and `Automaton`. Each of the others
is a handier way to state one of those. A constraint's `cells` are its variables, and its `name` is
for messages.
"""

import reprlib
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, fields
from functools import cache, cached_property
from itertools import accumulate, islice
from typing import Any, ClassVar, NamedTuple, Self

from solvers.errors import PuzzleError
from solvers.model.gaps import Gaps
from solvers.model.pacing import Check, no_limit

Domains = Sequence[set[int]]
Rows = tuple[tuple[int, ...], ...]  # a table's, as solvers get them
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


class Choice(NamedTuple):
    """Each cell holds a value that is allowed there, and between them they hold all the needed."""

    allowed: Sequence[Collection[int]]
    needed: Collection[int]


@dataclass(eq=False)
class Choices:
    """Rules of one shape share these, and a solver may keep what it has made of them."""

    rows: Sequence[Choice]


class OneOf(NamedTuple):
    """The cells are as one of the choices says: a renban of three is 1 to 3, or 2 to 4..."""

    cells: tuple[int, ...]
    choices: Choices


@dataclass(eq=False)
class Constraint:
    cells: Sequence[Any]
    name: str = field(default="", kw_only=True)
    # A rule may also state itself whole. That says more at once, so a solver that knows `OneOf`
    # takes it in place of all its parts.
    part_of: OneOf | None = field(default=None, kw_only=True, repr=False)
    all_differ: ClassVar[bool] = False

    def __post_init__(self) -> None:
        # A generator could be read only once.
        if not isinstance(self.cells, _LISTS):
            if not isinstance(self.cells, Iterable):
                raise PuzzleError(f"{self.usage()}, not {reprlib.repr(self.cells)}")
            self.cells = list(self.cells)

    @classmethod
    def usage(cls) -> str:
        arguments = ", ".join(each.name for each in fields(cls) if not each.kw_only)
        return f"the variables come first, as in {cls.__name__}({arguments})"

    def snapshot(self) -> Self:
        """A copy that stays as it is if the author goes on to change the lists in this one."""
        twin = copy(self)
        vars(twin).update({k: v.copy() for k, v in vars(self).items() if isinstance(v, list | set)})
        return twin

    @abstractmethod
    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        """Check the values by the definition. No solver uses this, so it can judge them."""


class AllDifferent(Constraint):
    """No two of the variables have the same value."""

    all_differ = True

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return len(set(values)) == len(values)


class Relation(Constraint):
    """A table, a sum or an automaton. It is no ABC, which would make `isinstance` slow."""

    @abstractmethod
    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        """For each variable, the values that can still be part of a way to meet it."""


@dataclass(eq=False)
class Lookup:
    """What a run works out about some rows. Tables with the same rows share it."""

    rows: Collection[Sequence[Any]]

    @cached_property
    def members(self) -> set[Sequence[int]]:
        return set(self.rows)

    @cached_property
    def partners(self) -> list[dict[int, set[int]]]:
        """For each of two columns, the values of the other that go with each of its own."""
        forward, backward = defaultdict(set), defaultdict(set)
        for a, b in self.rows:
            forward[a].add(b)
            backward[b].add(a)
        return [forward, backward]


@dataclass(eq=False)
class Table(Relation):
    """The variables' values are one of the rows."""

    rows: Collection[Sequence[Any]]
    # If only the difference of two values matters: where it may not lie. The model fills it in.
    gaps: Gaps | None = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.rows, (tuple, list, Collection)):
            self.rows = list(self.rows)

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        if values not in self._found and values in map(tuple, self.rows):
            self._found.add(values)
        return values in self._found

    @cached_property
    def lookup(self) -> Lookup:
        return Lookup(self.rows)

    @cached_property
    def _found(self) -> set[tuple[Any, ...]]:
        """Many solutions share a row, and each would scan the table for it."""
        return set()

    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        check()
        if len(domains) == 2:  # there is no need to scan those
            return [
                {value for value in own if not others.isdisjoint(partners[value])}
                for own, others, partners in zip(
                    domains, domains[::-1], self.lookup.partners, strict=True
                )
            ]
        rows = [row for row in self.rows if all(map(set.__contains__, domains, row))]
        return [set(column) for column in zip(*rows, strict=True)] or [set() for _ in domains]


@dataclass(eq=False)
class WeightedSum(Constraint):
    """Compares the values, each times its weight (1 if none is given), with a total."""

    total: int
    weights: Sequence[int] = ()
    sign: ClassVar[str]  # as most languages write that comparison

    def __post_init__(self) -> None:
        super().__post_init__()
        cells = list(self.cells)
        weights = list(self.weights) or [1] * len(cells)
        if len(weights) != len(cells):
            kind = type(self).__name__
            raise PuzzleError(f"{kind} has {len(cells)} variables, but {len(weights)} weights")
        if len(set(cells)) < len(cells):  # a variable that is named twice counts twice
            merged = dict.fromkeys(cells, 0)
            for cell, weight in zip(cells, weights, strict=True):
                merged[cell] += weight
            cells, weights = list(merged), list(merged.values())
        self.cells, self.weights = cells, weights

    def sum_of(self, values: tuple[Any, ...]) -> int:
        # As Python's own integers, since NumPy's would overflow.
        terms = zip(self.weights, values, strict=True)
        return sum(int(weight.real) * int(value.real) for weight, value in terms)

    def terms(self, domains: Sequence[Collection[int]]) -> tuple[list[dict[int, int]], int]:
        """What each value adds above the least that its variable can, and the total likewise."""
        terms, target = [], self.total
        for weight, domain in zip(self.weights, domains, strict=True):
            least = weight * (min if weight > 0 else max)(domain, default=0)
            terms.append({value: weight * value - least for value in domain})
            target -= least
        return terms, target

    def as_automaton(self, domains: Sequence[Collection[int]]) -> "Automaton":
        return self.adding(*self.terms(domains))

    def adding(self, terms: list[dict[int, int]], target: int) -> "Automaton":
        """Its state is how many terms it has read, and what they leave of the target."""
        most = most_from(terms)

        def step(state: tuple[int, int], value: int) -> tuple[int, int] | None:
            read, left = state[0] + 1, state[1] - terms[state[0]][value]
            if self.sign == "<=":  # more room than the rest could fill makes no difference
                left = min(left, most[read])
            return (read, left) if 0 <= left <= most[read] else None

        return Automaton(self.cells, (0, target), step, (len(terms), 0), name=self.name)


def most_from(terms: list[dict[int, int]]) -> list[int]:
    """For each place, and for the end, the most that the terms from there on can add."""
    highest = (max(term.values(), default=0) for term in reversed(terms))
    return list(accumulate(highest, initial=0))[::-1]


class AtMost(WeightedSum, Relation):
    """The sum is no more than the total."""

    sign = "<="

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return self.sum_of(values) <= self.total

    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        """A value fits if it does when all the other variables add the least that they can."""
        check()
        terms, room = self.terms(domains)
        return [{value for value, step in term.items() if step <= room} for term in terms]


class AtLeast(WeightedSum):
    """The sum is no less than the total. With all signs turned round, that is an `AtMost`."""

    sign = ">="

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return self.sum_of(values) >= self.total


@dataclass(eq=False)
class Linear(WeightedSum, Relation):
    """The sum is the total."""

    sign = "="
    # If the values must also differ: the sets of them that have this total. The model fills it in.
    choices: Sequence[frozenset[int]] | None = field(default=None, kw_only=True)

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return self.sum_of(values) == self.total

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
    # The count that it stands for, if any, which a library may take as it is.
    count: "Count | None" = field(default=None, kw_only=True, repr=False)

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        state = self.start
        for value in values:
            if (state := self.step(state, value)) is None:
                return False
        return state == self.end

    def supported(self, domains: Domains, check: Check = no_limit) -> list[set[int]]:
        return [{value for _, value, _ in layer} for layer in moves_of(self, domains, check)]

    @cached_property
    def _step(self) -> Callable[[Any, int], Hashable | None]:
        return cache(self.step)


def moves_of(
    automaton: Automaton, domains: Sequence[Collection[int]], check: Check
) -> list[list[Move]]:
    """For each variable, the moves that lie on a path from the start to the end."""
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
    """`holds(*values)` is true of the variables' values."""

    holds: Callable[..., object]

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        return bool(self.holds(*values))


@dataclass(eq=False)
class Count(Constraint):
    """At least `least` of the variables have the value, and at most `most` if that is given."""

    value: Any
    least: int = 0
    most: int | None = None

    def is_met_by(self, values: tuple[Any, ...]) -> bool:
        held = values.count(self.value)
        return held >= self.least and (self.most is None or held <= self.most)

    @property
    def bounds(self) -> tuple[int, int]:
        """The least and the most."""
        return self.least, len(self.cells) if self.most is None else self.most

    def as_automaton(self) -> Automaton:
        """Its state is how many variables it has read, and how many of them have the value."""
        counted, size, (least, most) = self.value, len(self.cells), self.bounds

        def step(state: tuple[int, int], value: Any) -> tuple[int, int] | None:
            read, held = state[0] + 1, state[1] + [value].count(counted)
            if held > most or held + size - read < least:
                return None
            is_settled = held >= least and held + size - read <= most
            return (read, least) if is_settled else (read, held)  # all settled counts are alike

        return Automaton(self.cells, (0, 0), step, (size, least), count=self)
