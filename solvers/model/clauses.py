"""A model as clauses, over one true-or-false variable for each "this cell holds this value".

The *extended* encoding says that each cell holds exactly one value, and that each value has exactly
one place in a unit. The *minimal* one says only that each cell has a value and no unit has one
twice. The rest follows by counting, which unit propagation cannot do: it misses hidden singles.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from operator import neg

from solvers.model import encodings
from solvers.model.constraints import AtMost, Automaton, Constraint, Linear, Table
from solvers.model.encodings import AtMostOne, Clause, ExactlyOne, Holds, OneState
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import in_time

ENCODINGS = ("extended", "minimal")
MOST_IN_PAIRS = 100  # literals in an "at most one"; more would need too many pairs
FEW = 10  # literals, whose pairs take no time worth a look at the clock


class Formula:
    """The cells' variables come first, from 1, and have no gaps: a gap would double a count."""

    def __init__(
        self, model: NumberedModel, check: Callable[[], None], encoding: str = "extended"
    ) -> None:
        self.model, self.check, self.is_extended = model, check, encoding == "extended"
        domains, givens = model.remaining, model.givens
        # What each of the cells' variables means: (cell, value).
        self.meanings = [(x, v) for x, each in enumerate(domains) if x not in givens for v in each]
        self.true = self.count = len(self.meanings) + 1  # stands for each given
        self.holds: list[Holds] = [
            dict.fromkeys(domain if x in givens else (), self.true)
            for x, domain in enumerate(domains)
        ]
        for literal, (x, value) in enumerate(self.meanings, 1):
            self.holds[x][value] = literal
        self.orders: encodings.Orders = {}

    def fresh(self) -> int:
        self.count += 1
        return self.count

    def parts(self) -> Iterator[tuple[Constraint | None, Iterable[Clause]]]:
        """What the domains say, and then each constraint with what it says."""
        yield None, self.in_time(self._domains())
        for constraint in self.model.constraints:
            yield constraint, self.in_time(self.encoded(constraint))

    def encoded(self, constraint: Constraint) -> Iterable[Clause]:
        cells = [self.holds[x] for x in constraint.cells]
        match constraint:
            case Linear(choices=None) | AtMost():
                return encodings.encode_sum(cells, constraint, self.fresh, self.check)
            case Linear(choices=sets) if sets is not None:
                return encodings.encode_sets(cells, sets, self.fresh)
            case Table(gaps=[*gaps]) if self.model.needs_gaps(constraint):
                return encodings.encode_gaps(cells, gaps, self.fresh, self.orders)
            case Table():
                return encodings.encode_table(cells, constraint, self.fresh)
            case Automaton():
                return encodings.encode_automaton(cells, constraint, self.fresh, self.check)
        return self._all_different(constraint, cells)

    def clauses(
        self, part: Iterable[Clause], *, for_counting: bool = False
    ) -> Iterator[Sequence[int]]:
        """A part in plain clauses. `for_counting` also fixes every auxiliary variable."""
        for each in part:
            if (kind := type(each)) in (list, ExactlyOne):
                yield each
            if kind is list or len(each) < 2 or (kind is OneState and not for_counting):
                continue
            if len(each) <= FEW:
                yield from combinations(map(neg, each), 2)
            else:
                pairs = map(list, combinations(map(neg, each), 2))
                yield from self.in_time(pairs if len(each) <= MOST_IN_PAIRS else self._ladder(each))

    def solution(self, true: Iterable[int]) -> list[int]:
        """Each cell's value, from those of the cells' variables that are true."""
        values = self.model.givens | dict(self.meanings[literal - 1] for literal in true)
        return [values[x] for x in range(len(values))]

    def in_time(self, clauses: Iterable[Clause]) -> Iterator[Clause]:
        return in_time(clauses, self.check)

    def _domains(self) -> Iterator[Clause]:
        yield [self.true]
        # In a unit, counting shows that no cell can have two values. Elsewhere it must be said.
        units = () if self.is_extended else self.model.permutations
        counted = {x for unit in units for x in unit.cells}
        for x, cell in enumerate(self.holds):
            if self.true not in cell.values():
                yield list(cell.values()) if x in counted else ExactlyOne(cell.values())

    def _all_different(self, constraint: Constraint, cells: list[Holds]) -> Iterator[Clause]:
        places = defaultdict(list)
        for cell in cells:
            for value, literal in cell.items():
                places[value].append(literal)
        if self.is_extended and (values := self.model.permutations.get(constraint)):
            return (ExactlyOne(places[value]) for value in values if self.true not in places[value])
        return (AtMostOne(group) for _, group in sorted(places.items()) if group[1:])

    def _ladder(self, group: list[int]) -> Iterator[Clause]:
        """Each auxiliary variable says that a literal so far is true, so the next is not."""
        earlier = group[0]
        for literal in group[1:]:
            so_far = self.fresh()
            yield from ([-earlier, -literal], [-earlier, so_far], [-literal, so_far])
            yield [-so_far, earlier, literal]
            earlier = so_far
