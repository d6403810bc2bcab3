"""A model as linear rows over 0/1 variables, which are those of its clauses."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from solvers.model.clauses import Formula
from solvers.model.constraints import Automaton, Constraint, Count, WeightedSum
from solvers.model.encodings import AtMostOne, Clause, ExactlyOne

LARGEST = 100_000  # a larger sum stays as clauses, since floating point could be off by one


class Row(NamedTuple):
    """The weights of the literals that are true add up to between `low` and `high`."""

    terms: list[tuple[int, int]]  # (weight, literal)
    low: int | None
    high: int | None

    def over_variables(self) -> "Row":
        """With each variable once, and 1 - x in place of "not x"."""
        weights, constant = Counter[int](), 0
        for weight, literal in self.terms:
            weights[abs(literal)] += weight if literal > 0 else -weight
            if literal < 0:
                constant += weight
        low, high = (None if end is None else end - constant for end in (self.low, self.high))
        return Row([(weight, variable) for variable, weight in weights.items()], low, high)


def rows_of(formula: Formula) -> Iterator[tuple[Constraint | None, Iterable[Row]]]:
    """What the domains say, and then each constraint with what it says."""
    for constraint, clauses in formula.parts():
        if isinstance(constraint, Automaton) and constraint.count:
            yield constraint, _count(formula, constraint.count)
            continue
        if isinstance(constraint, WeightedSum) and formula.model.reach_of(constraint) <= LARGEST:
            yield constraint, [row_of_sum(formula, constraint)]
            if getattr(constraint, "choices", None) is None:  # those let it reason about sets too
                continue
        yield constraint, map(_row, clauses)


def _row(clause: Clause) -> Row:
    low = 1 if type(clause) in (list, ExactlyOne) else None
    high = 1 if isinstance(clause, AtMostOne) else None
    return Row([(1, literal) for literal in clause], low, high)


def _count(formula: Formula, count: Count) -> Iterator[Row]:
    held = [formula.holds[x].get(count.value, -formula.true) for x in count.cells]
    least, most = count.bounds
    yield Row([(1, literal) for literal in held], None, most)
    yield Row([(1, -literal) for literal in held], None, len(held) - least)


def row_of_sum(formula: Formula, linear: WeightedSum) -> Row:
    pairs = zip(linear.weights, linear.cells, strict=True)
    terms = [(w * value, literal) for w, x in pairs for value, literal in formula.holds[x].items()]
    return Row(terms, linear.total if linear.sign == "=" else None, linear.total)
