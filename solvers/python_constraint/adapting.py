"""Tables, sums and automata in forms that python-constraint can call."""

from collections.abc import Callable
from itertools import chain
from math import prod
from typing import Any

from constraint import Constraint

from solvers.model.constraints import Constraint as Ours
from solvers.model.constraints import Relation, Table
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check

SPARSE = 100  # combinations of values for each row


def is_dense(table: Table, model: NumberedModel) -> bool:
    """A function is asked only when one variable is left, so it finds a rare row by luck."""
    combinations = prod(len(model.domains[x]) for x in table.cells)
    return len(table.cells) <= 2 or combinations <= SPARSE * len(table.rows)


def function_of(table: Table) -> Callable[..., bool]:
    if table.gaps is None:
        rows = table.lookup.members
        return lambda *values: values in rows
    forbidden = set(chain(*table.gaps))
    return lambda x, y: x - y not in forbidden


class Propagator(Constraint):  # type: ignore[misc]
    """A sum, table or automaton of ours, checked forward as the library's own constraints are."""

    def __init__(self, relation: Ours, check: Check) -> None:
        assert isinstance(relation, Relation)
        self.relation, self.check = relation, check

    def __call__(
        self, variables: Any, domains: Any, assignments: dict[int, int], forwardcheck: Any = False
    ) -> bool:
        now = [{assignments[x]} if x in assignments else set(domains[x]) for x in variables]
        supported = self.relation.supported(now, self.check)
        if forwardcheck and all(supported):
            for variable, before, kept in zip(variables, now, supported, strict=True):
                for value in before - kept:
                    domains[variable].hideValue(value)
        return all(supported)
