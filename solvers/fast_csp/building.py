"""From a model to flat arrays. This runs in Python, and on an easy puzzle is most of the time."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, combinations, product, repeat
from operator import getitem
from typing import cast

from solvers.errors import Unsupported
from solvers.fast_csp import layout
from solvers.model.constraints import AtMost, Automaton, Constraint, Linear, Table
from solvers.model.numbered import NumberedModel, groups_on

LARGEST = 2**60  # so that no sum overflows
Rows = tuple[tuple[int, ...], ...]
Numbering = tuple[int, ...]  # the value of each bit


def word(mask: int) -> int:
    """As a signed 64-bit number, in which the highest bit is the sign."""
    return mask - (mask >> 63 << 64)


# The cheap steps go first, and those that seldom strike anything last.
TURN_OF = {layout.PAIR: 1, layout.LINEAR: 2, layout.AT_MOST: 2, layout.TABLE: 2}
TURN_OF |= {layout.ALL_DIFFERENT: 3, layout.AUTOMATON: 3}


class Program:
    def __init__(self, model: NumberedModel, check: Callable[[], None]) -> None:
        model.check_numbers(LARGEST, "fast-csp")
        self.model, self.check, self.words = model, check, [0] * layout.PROGRAM
        self.widest = self.marks = self.places_in_lists = 0  # the room that the search needs
        self.constraints: list[int] = []  # where each stands
        self.groups: list[int] = []  # likewise, each AllDifferent
        self.shared: dict[Hashable, int] = {}  # where each table and the like already stands
        self.numberings = _numberings(model)
        tables = {each: self.put_list(each) + 1 for each in dict.fromkeys(self.numberings)}
        self.values = list(map(tables.__getitem__, self.numberings))
        self.has_one_numbering = len(tables) == 1
        for constraint in model.constraints:
            check()
            if isinstance(constraint, Linear):
                self.linear(constraint)
            elif isinstance(constraint, AtMost):
                self.add(layout.AT_MOST, constraint.cells, constraint.total, *constraint.weights)
            elif isinstance(constraint, Table):
                self.table(constraint.cells, cast(Rows, constraint.rows))
            elif isinstance(constraint, Automaton):
                self.automaton(constraint)
            elif self.is_uniform(constraint):
                self.all_different(constraint.cells)
            else:
                self.as_pairs(constraint)

    def put(self, words: Sequence[int]) -> int:
        self.words += words
        return len(self.words) - len(words)

    def put_list(self, items: Sequence[int]) -> int:
        return self.put([len(items), *items])

    def add(self, kind: int, cells: Sequence[int], *more: int) -> None:
        self.constraints.append(len(self.words))
        self.words += kind, TURN_OF[kind], 0, len(cells), *cells, *more
        self.places_in_lists += len(cells)
        if len(cells) > self.widest:
            self.widest = len(cells)

    def masks(self, domains: Sequence[tuple[int, ...]]) -> list[int]:
        return list(map(_mask, domains, self.numberings))

    def is_uniform(self, constraint: Constraint) -> bool:
        """Whether a bit means the same value in each of its variables."""
        return self.has_one_numbering or len({self.values[x] for x in constraint.cells}) == 1

    def all_different(self, cells: Sequence[int]) -> None:
        self.add(layout.ALL_DIFFERENT, cells)
        # To strike a lone value from its groups is all that two cells need.
        self.groups.append(self.constraints[-1] if len(cells) > 2 else self.constraints.pop())

    @cached_property
    def groups_on(self) -> list[list[frozenset[int]]]:
        return groups_on(filter(self.is_uniform, self.model.constraints), len(self.values))

    def as_pairs(self, constraint: Constraint) -> None:
        for x, y in combinations(constraint.cells, 2):
            self.check()
            pairs = product(self.model.domains[x], self.model.domains[y])
            self.pair(x, y, tuple([(a, b) for a, b in pairs if a != b]))

    def linear(self, linear: Linear) -> None:
        cells, total = linear.cells, linear.total
        if linear.choices is not None and self.is_uniform(linear):
            sets = list(map(_mask, linear.choices, repeat(self.numberings[cells[0]])))
            self.add(layout.LINEAR, cells, total, *linear.weights, len(sets), *sets, 1, len(cells))
            return
        groups = list(self.groups_in(linear))
        cells = [x for _, group in groups for x in group]
        weights = [weight for weight, group in groups for _ in group]
        ends = accumulate([len(group) for _, group in groups])
        self.add(layout.LINEAR, cells, total, *weights, -1, len(groups), *ends)

    def groups_in(self, linear: Linear) -> Iterator[tuple[int, list[int]]]:
        """Its cells, in groups that have one weight and all differ. The largest is taken first."""
        by_weight: dict[int, set[int]] = {}
        for weight, x in zip(linear.weights, linear.cells, strict=True):
            by_weight.setdefault(weight, set()).add(x)
        for weight, left in by_weight.items():
            near = [group for x in left for group in self.groups_on[x]] if len(left) > 1 else ()
            parts = [part for group in dict.fromkeys(near) if len(part := left & group) > 1]
            while parts:
                self.check()
                yield weight, sorted(taken := max(parts, key=len))
                left -= taken
                parts = [rest for part in parts if len(rest := part - taken) > 1]
            yield from ((weight, [x]) for x in sorted(left))

    def table(self, cells: Sequence[int], rows: Rows) -> None:
        # Many tables share their rows, which the model keeps alive.
        key = (id(rows), *map(self.values.__getitem__, cells))
        if len(cells) == 2:
            self.shared[key] = self.pair(cells[0], cells[1], rows, self.shared.get(key))
            return
        if key not in self.shared:
            self.shared[key], places = len(self.words), [_places(self.numberings[x]) for x in cells]
            for row in rows:
                self.check()
                self.words += map(getitem, places, row)
        self.add(layout.TABLE, cells, len(rows), self.shared[key])

    def pair(self, x: int, y: int, rows: Rows, at: int | None = None) -> int:
        at = at or self.put(_partners(rows, self.numberings[x], self.numberings[y]))
        self.add(layout.PAIR, (x, y), at, at + len(self.numberings[x]))
        return at

    def automaton(self, automaton: Automaton) -> None:
        """For each cell, a list of (state, where its moves stand). A move is (mask, next state)."""
        moves: dict[Hashable, dict[Hashable, int]] = {}  # for a state and a domain
        known: dict[Hashable, tuple[int, dict[Hashable, int]]] = {}  # for a layer of such states
        # The states are numbered afresh at each cell, so a long automaton needs no more of them.
        states, layers, widest = {automaton.start: 0}, [], 1
        for x in automaton.cells:
            domain = self.model.domains[x]
            if (key := (tuple(states), domain)) not in known:
                entries, reached = [len(states)], dict[Hashable, int]()
                for state, number in states.items():
                    if (state, domain) not in moves:
                        moves[state, domain] = self.moves_from(state, automaton, x)
                    words = [len(moves[state, domain])]
                    for target, mask in moves[state, domain].items():
                        words += mask, reached.setdefault(target, len(reached))
                    entries += number, self.put(words)
                known[key] = self.put(entries), reached
            layer, states = known[key]
            layers.append(layer)
            widest = max(widest, len(states) + 1)
        end = states.get(automaton.end, len(states))
        self.add(layout.AUTOMATON, automaton.cells, widest, end, *layers)
        self.marks = max(self.marks, (len(layers) + 1) * widest)

    def moves_from(self, state: Hashable, automaton: Automaton, x: int) -> dict[Hashable, int]:
        """For each next state, the mask of the values of x that lead there."""
        self.check()
        masks, places = dict[Hashable, int](), _places(self.numberings[x])
        for value in self.model.domains[x]:
            if (target := automaton.step(state, value)) is not None:
                masks[target] = masks.get(target, 0) | word(1 << places[value])
        return masks


@lru_cache(maxsize=256)
def _places(numbering: Numbering) -> dict[int, int]:
    return {value: bit for bit, value in enumerate(numbering)}


@lru_cache(maxsize=64)
def _partners(rows: Rows, one: Numbering, other: Numbering) -> list[int]:
    """For each value of the one variable, and then of the other, the mask of its partners."""
    ours, theirs, partners = _places(one), _places(other), [0] * (len(one) + len(other))
    for a, b in rows:
        partners[ours[a]] |= 1 << theirs[b]
        partners[len(ours) + theirs[b]] |= 1 << ours[a]
    return list(map(word, partners))


@lru_cache(maxsize=4096)
def _mask(values: Collection[int], numbering: Numbering) -> int:
    return word(sum(1 << numbering.index(value) for value in values))


def _numberings(model: NumberedModel) -> list[Numbering]:
    """One for all the variables if their values fit a word together, and otherwise one each."""
    values = tuple(sorted(set().union(*set(model.domains))))
    if len(values) <= layout.WORD:
        return [values] * len(model.domains)
    for name, domain in zip(model.names, model.domains, strict=True):
        if len(domain) > layout.WORD:
            cause = f"fast-csp takes up to {layout.WORD} values in a domain"
            raise Unsupported(f"{cause}, and {name!r} has {len(domain):,}: use cp-sat or csp")
    return list(model.domains)
