"""A model as solvers get it, and what follows from it at a glance."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import chain, combinations
from math import comb

from solvers.errors import Unsupported
from solvers.model.constraints import (
    AtMost,
    Automaton,
    Constraint,
    Linear,
    Lookup,
    Table,
    WeightedSum,
)
from solvers.model.objective import Bound, Objective
from solvers.model.pacing import Check, no_limit

MOST_SETS = 100  # of values that make up a sum; with more, the plain sum serves better
MOST_SETS_TRIED = 20_000
FEW_PARTNERS = 8  # of a value in a table; so few cost little to list, and say the most


@dataclass(frozen=True)
class NumberedModel:
    """Variable x is called `names[x]`, and its values are the whole numbers `domains[x]`, in order.

    In a Sudoku these are simply the cell and its digits. The constraints are normalised.
    """

    names: Sequence[Hashable]
    domains: Sequence[tuple[int, ...]]
    constraints: Sequence[Constraint]
    value_name: Callable[[int, int], str] = lambda x, value: str(value)  # as its author wrote it
    is_grid: bool = False  # so people speak of cells and digits, not variables and values
    seed: int = 0  # added to that of a random search, where a shuffle must keep the values' order
    objective: Objective | None = None

    @property
    def noun(self) -> str:
        return "cell" if self.is_grid else "variable"

    @property
    def blank(self) -> str:
        return "blank" if self.is_grid else "unassigned variable"

    @property
    def is_hopeless(self) -> bool:
        """Whether some domain or table is empty. Many libraries crash on those."""
        rows = [each.rows for each in self.constraints if isinstance(each, Table)]
        return not (all(self.domains) and all(rows))

    @cached_property
    def distinct_domains(self) -> set[tuple[int, ...]]:
        """A grid has only a few."""
        return set(self.domains)

    @cached_property
    def givens(self) -> dict[int, int]:
        """The variables that have only one value."""
        return {x: domain[0] for x, domain in enumerate(self.domains) if len(domain) == 1}

    @cached_property
    def remaining(self) -> list[tuple[int, ...]]:
        """The domains, less the givens that each variable must differ from."""
        givens, taken = self.givens, [set[int]() for _ in self.domains]
        for constraint in (each for each in self.constraints if each.all_differ):
            held = [givens[x] for x in constraint.cells if x in givens]
            if not held:
                continue
            for x in constraint.cells:
                if x not in givens or held.count(givens[x]) > 1:
                    taken[x].update(held)
        return [
            tuple([value for value in domain if value not in gone]) if gone else domain
            for domain, gone in zip(self.domains, taken, strict=True)
        ]

    @cached_property
    def permutations(self) -> dict[Constraint, tuple[int, ...]]:
        """Each AllDifferent with as many values as variables, which must use all those values."""
        groups = {each: self.values_of(each) for each in self.constraints if each.all_differ}
        return {each: values for each, values in groups.items() if len(values) == len(each.cells)}

    def neighbours(self, check: Check = no_limit) -> list[list[int]]:
        """For each variable, those that must differ from it."""
        found = []
        for x, groups in enumerate(groups_on(self.constraints, len(self.domains))):
            check()
            found.append(sorted(frozenset().union(*groups) - {x}))
        return found

    def values_of(self, constraint: Constraint) -> tuple[int, ...]:
        return tuple(sorted(set().union(*{self.domains[x] for x in constraint.cells})))

    def reach_of(self, linear: WeightedSum) -> int:
        """The largest number, of either sign, that can come up in a sum."""
        terms = zip(linear.weights, map(self.domains.__getitem__, linear.cells), strict=True)
        sizes = (abs(weight) * max(1, -domain[0], domain[-1]) for weight, domain in terms if domain)
        return max(abs(linear.total), sum(sizes))

    def needs_gaps(self, table: Constraint) -> bool:
        """Whether it has gaps, and too many rows for those to serve as well."""
        if not (isinstance(table, Table) and table.gaps is not None):
            return False
        return len(table.rows) > FEW_PARTNERS * max(len(self.domains[x]) for x in table.cells)

    def check_numbers(self, largest: int, user: str) -> None:
        """Refuse a model whose numbers would overflow in a library."""
        ends = [abs(end) for each in self.distinct_domains for end in each[:1] + each[-1:]]
        most = max(ends, default=0)
        sums = [each for each in self.constraints if isinstance(each, WeightedSum)]
        if self.objective:
            sums.append(replace(self.objective.loosest(self.domains), name="the objective"))
        sizes = [("a domain", most)]
        # A rough bound clears nearly every model, and is far quicker.
        weights = sum(map(abs, chain.from_iterable([each.weights for each in sums])))
        if max([weights * (most + 1)] + [abs(each.total) for each in sums]) > largest:
            sizes = [(each.name, self.reach_of(each)) for each in sums] + sizes
        for place, size in sizes:
            if size > largest:
                raise Unsupported(f"{user} takes numbers up to {largest:,}; {place} has {size:,}")

    def afresh(self) -> "NumberedModel":
        """A copy for one run, with nothing in it that an earlier run has worked out."""
        lookups: dict[int, Lookup] = {}
        constraints = [
            replace(each) if isinstance(each, Table | Automaton) else each
            for each in self.constraints
        ]
        for table in (each for each in constraints if isinstance(each, Table)):
            table.lookup = lookups.setdefault(id(table.rows), Lookup(table.rows))
        return replace(self, constraints=constraints)

    def under(self, bound: Bound) -> "NumberedModel":
        """With one more constraint. One on no variable holds always or never."""
        added = [bound] if bound.cells else [] if bound.is_met_by(()) else [Table((), ())]
        return replace(self, constraints=[*self.constraints, *added])

    def without_inequalities(self) -> "NumberedModel":
        """With an automaton in place of each `AtMost`, for a solver that does not know those."""
        constraints = [
            each.as_automaton([self.domains[x] for x in each.cells])
            if isinstance(each, AtMost)
            else each
            for each in self.constraints
        ]
        return replace(self, constraints=constraints)

    def with_choices(self, check: Callable[[], None] = lambda: None) -> "NumberedModel":
        """A sum of values that must differ has few ways to be made: 17 in two cells is 8 and 9."""
        if not (sums := plain_sums(self.constraints)):
            return self
        groups = groups_on(self.constraints, len(self.domains))
        twins: dict[Constraint, Linear] = {}
        for each in sums:
            if _differ(each.cells, groups):
                check()
                sets = _sets(self.values_of(each), len(each.cells), each.total)
                twins[each] = Linear(each.cells, each.total, name=each.name, choices=sets)
        return replace(self, constraints=list(map(twins.get, self.constraints, self.constraints)))


def plain_sums(constraints: Iterable[Constraint]) -> list[Linear]:
    """Those in which every weight is 1."""
    return [each for each in constraints if isinstance(each, Linear) and {*each.weights} == {1}]


def groups_on(constraints: Iterable[Constraint], count: int) -> list[list[frozenset[int]]]:
    """For each variable, the cells of each AllDifferent that it is in."""
    groups: list[list[frozenset[int]]] = [[] for _ in range(count)]
    for group in [frozenset(each.cells) for each in constraints if each.all_differ]:
        for x in group:
            groups[x].append(group)
    return groups


def _differ(cells: Sequence[int], groups: list[list[frozenset[int]]]) -> bool:
    """Whether they share one AllDifferent, or else each two of them share some."""
    wanted = set(cells)
    if any(map(wanted.issubset, groups[cells[0]])):
        return True
    return all(wanted.difference(*groups[x]) <= {x} for x in cells)


@lru_cache(maxsize=4096)
def _sets(values: tuple[int, ...], count: int, total: int) -> tuple[frozenset[int], ...] | None:
    """The ways to make a total from different values; None if there are too many to list."""
    if comb(len(values), count) > MOST_SETS_TRIED:
        return None
    found = [frozenset(each) for each in combinations(values, count) if sum(each) == total]
    return tuple(found) if len(found) <= MOST_SETS else None
