"""From a model to flat arrays. This runs in Python, and on an easy puzzle is most of the time."""

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, combinations, product
from operator import and_

from solvers.errors import PuzzleError
from solvers.fast_csp import layout
from solvers.model.constraints import Automaton, Constraint, Linear, Table
from solvers.model.numbered import NumberedModel

LARGEST = 2**60  # so that no sum overflows
Numbering = tuple[int, ...]  # the value of each bit


def word(mask: int) -> int:
    """As a signed 64-bit number, in which the highest bit is the sign."""
    return mask - (mask >> 63 << 64)


class Program:
    def __init__(self, model: NumberedModel, check: Callable[[], None]) -> None:
        model.check_numbers(LARGEST, "fast-csp")
        self.model, self.check, self.words = model, check, [0]
        self.widest = self.marks = 0  # the room that steps need to work in
        self.constraints: list[int] = []
        self.on: list[list[int]] = [[] for _ in model.domains]
        self.shared: dict[Hashable, int] = {}  # where each table and the like already stands
        self.numberings = _numberings(model)
        self.places = {n: {v: bit for bit, v in enumerate(n)} for n in set(self.numberings)}
        tables = {
            numbering: self.put([len(numbering), *numbering]) + 1 for numbering in self.places
        }
        self.values = [tables[numbering] for numbering in self.numberings]
        self.allowed = [-1] * len(model.domains)  # masks, less what the givens take
        self.groups_on: list[list[int]] = [[] for _ in model.domains]
        self.groups: dict[int, set[int]] = {}  # of variables that differ, by where each stands
        for constraint in model.constraints:
            if constraint.all_differ and self.is_uniform(constraint):
                self.all_different(constraint)
        for constraint in model.constraints:
            check()
            if isinstance(constraint, Linear):
                self.linear(constraint)
            elif isinstance(constraint, Table):
                self.table(constraint.cells, constraint.rows)
            elif isinstance(constraint, Automaton):
                self.automaton(constraint)
            elif not self.is_uniform(constraint):
                self.as_pairs(constraint)
        self.neighbours = [self.put([len(each), *each]) for each in self.groups_on]
        self.constraints_on = [self.put([len(each), *each]) for each in self.on]

    def put(self, words: Sequence[int]) -> int:
        self.words += words
        return len(self.words) - len(words)

    def add(self, kind: int, cells: Sequence[int], *more: int) -> None:
        for x in cells:
            self.on[x].append(len(self.constraints))
        self.constraints.append(self.put([kind, len(cells), *cells, *more]))
        self.widest = max(self.widest, len(cells))

    def mask(self, x: int, values: tuple[int, ...] | frozenset[int]) -> int:
        return _mask(values, self.numberings[x])

    def masks(self, domains: Sequence[tuple[int, ...]]) -> list[int]:
        return list(map(and_, map(_mask, domains, self.numberings), self.allowed))

    def is_uniform(self, constraint: Constraint) -> bool:
        """Whether a bit means the same value in each of its variables."""
        return len(self.places) == 1 or len({self.numberings[x] for x in constraint.cells}) == 1

    def all_different(self, constraint: Constraint) -> None:
        """The givens are struck from the others here, and the search never looks at them again."""
        givens, first = self.model.givens, constraint.cells[0]
        cells = [x for x in constraint.cells if x not in givens]
        needed = self.mask(first, self.model.permutations.get(constraint, ()))
        if held := [givens[x] for x in constraint.cells if x in givens]:
            taken = word(sum({1 << self.places[self.numberings[first]][value] for value in held}))
            needed &= ~taken
            for x in cells if len(set(held)) == len(held) else constraint.cells:
                self.allowed[x] &= ~taken
        if len(cells) > 1:
            self.groups[at := self.put([len(cells), *cells])] = set(cells)
            for x in cells:
                self.groups_on[x].append(at)
        if len(cells) > 2 or needed:  # or else the group says all that there is to say
            self.add(layout.ALL_DIFFERENT, cells, needed)

    def as_pairs(self, constraint: Constraint) -> None:
        for x, y in combinations(constraint.cells, 2):
            self.check()
            pairs = product(self.model.domains[x], self.model.domains[y])
            self.pair(x, y, [(a, b) for a, b in pairs if a != b])

    def linear(self, linear: Linear) -> None:
        sets = linear.choices if self.is_uniform(linear) else None
        masks = [self.mask(linear.cells[0], each) for each in sets or ()]
        groups = list(self.groups_in(linear)) if sets is None else [(1, list(linear.cells))]
        cells = [x for _, group in groups for x in group]
        weights = [weight for weight, group in groups for _ in group]
        ends = accumulate(len(group) for _, group in groups)
        count = -1 if sets is None else len(masks)
        self.add(layout.LINEAR, cells, linear.total, *weights, count, *masks, len(groups), *ends)

    def groups_in(self, linear: Linear) -> Iterator[tuple[int, list[int]]]:
        """Its cells, in groups that have one weight and all differ. The largest is taken first."""
        for weight in dict.fromkeys(linear.weights):
            left = {x for w, x in zip(linear.weights, linear.cells, strict=True) if w == weight}
            near = sorted({at for x in left for at in self.groups_on[x]}) if len(left) > 1 else ()
            parts = [part for at in near if len(part := left & self.groups[at]) > 1]
            while parts:
                self.check()
                yield weight, sorted(taken := max(parts, key=len))
                left -= taken
                parts = [rest for part in parts if len(rest := part - taken) > 1]
            yield from ((weight, [x]) for x in sorted(left))

    def table(self, cells: Sequence[int], rows: Collection[Sequence[int]]) -> None:
        # Many tables share their rows, which the model keeps alive.
        key = (id(rows), *(self.numberings[x] for x in cells))
        if len(cells) == 2:
            self.shared[key] = self.pair(cells[0], cells[1], rows, self.shared.get(key))
            return
        if key not in self.shared:
            places = [self.places[self.numberings[x]] for x in cells]
            self.shared[key] = len(self.words)
            for row in rows:
                self.check()
                self.words += [at[v] for at, v in zip(places, row, strict=True)]
        self.add(layout.TABLE, cells, len(rows), self.shared[key])

    def pair(self, x: int, y: int, rows: Collection[Sequence[int]], at: int | None = None) -> int:
        ours, theirs = (self.places[self.numberings[each]] for each in (x, y))
        if at is None:
            partners = [0] * (len(ours) + len(theirs))
            for a, b in rows:
                partners[ours[a]] |= 1 << theirs[b]
                partners[len(ours) + theirs[b]] |= 1 << ours[a]
            at = self.put(list(map(word, partners)))
        self.add(layout.PAIR, (x, y), at, at + len(ours))
        return at

    def automaton(self, automaton: Automaton) -> None:
        """For each cell, a list of (state, where its moves stand). A move is (bit, next state)."""
        numbers: dict[Hashable, int] = {automaton.start: 0}
        known: dict[Hashable, tuple[list[int], list[Hashable]]] = {}
        states, layers = {automaton.start: None}, []
        for x in automaton.cells:
            domain, places = self.model.domains[x], self.places[self.numberings[x]]
            entries, reached = [len(states)], []
            for state in states:
                if (state, domain) not in known:
                    self.check()
                    moves = {v: t for v in domain if (t := automaton.step(state, v)) is not None}
                    words = [len(moves)]
                    for value, target in moves.items():
                        words += places[value], numbers.setdefault(target, len(numbers))
                    known[state, domain] = [numbers[state], self.put(words)], list(moves.values())
                entry, targets = known[state, domain]
                entries += entry
                reached += targets
            layers.append(self.put(entries))
            states = dict.fromkeys(reached)
        end = numbers.setdefault(automaton.end, len(numbers))
        self.add(layout.AUTOMATON, automaton.cells, len(numbers), end, *layers)
        self.marks = max(self.marks, (len(layers) + 1) * len(numbers))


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
            raise PuzzleError(f"{cause}, and {name!r} has {len(domain):,}: use cp-sat or csp")
    return list(model.domains)
