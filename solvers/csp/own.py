"""A user's own functions as parts of the search. Each is checked, so that a slip gets an error."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any

from solvers.core.reasons import Reason, Why
from solvers.csp.problem import CSP, Value, Variable
from solvers.errors import UsageError
from solvers.model.constraints import Constraint, Relation
from solvers.model.numbered import NumberedModel


def own_order(order: Callable[[CSP], int]) -> Callable[[CSP], int]:
    def select(csp: CSP) -> int:
        if (variable := order(csp)) not in csp.unassigned:
            raise UsageError(f"order must return one of csp.unassigned, not {variable!r}")
        return variable

    return select


def own_values(values: Callable[[CSP, int], Iterable[int]]) -> Callable[[CSP, int], list[int]]:
    """A value too many would give a wrong solution, and one too few a false "no solution"."""

    def order_values(csp: CSP, variable: int) -> list[int]:
        ordered, legal = list(values(csp, variable)), sorted(csp.legal_values(variable))
        if sorted(ordered) != legal:
            raise UsageError(f"values must return {legal} in some order, not {ordered}")
        return ordered

    return order_values


def with_steady_hashes(model: NumberedModel) -> NumberedModel:
    """A set of constraints is otherwise ordered by their addresses, so no run could be repeated."""
    constraints = list(map(copy, model.constraints))
    for number, constraint in enumerate(constraints):
        kind: Any = type(constraint)
        constraint.__class__, vars(constraint)["_number"] = _hashed(kind), number
    return replace(model, constraints=constraints)


@cache
def _hashed(kind: Any) -> Any:
    return type(kind.__name__, (kind,), {"__hash__": lambda self: self._number})


class OwnInference:
    """Calls a function of the user's, and is the `csp` that the function sees."""

    def __init__(self, function: Callable[[Any, list[Variable]], object], csp: CSP) -> None:
        self._function, self._csp = function, csp
        self.domains, self.assignment = csp.domains, csp.assignment
        self.constraints_on: list[list[Constraint]] = [[] for _ in csp.variables]  # givens' too
        for constraint in csp.constraints:
            for x in constraint.cells:
                self.constraints_on[x].append(constraint)
        self._values = self._values_in_all()

    def __getattr__(self, name: str) -> Any:
        """It also has all that a function for `order` is given."""
        return getattr(self._csp, name)

    def allows(self, constraint: Constraint, values: Mapping[Variable, Value]) -> bool:
        """Whether these values for some of its variables leave the constraint possible."""
        if not isinstance(constraint, Constraint) or not isinstance(values, Mapping):
            raise UsageError("csp.allows takes a constraint, and a dict of variables and values")
        self._csp.monitor.check()
        if isinstance(constraint, Relation):
            return all(self._csp.allowed_by(constraint, values).values())
        self._csp.checks += 1
        held = [values[x] for x in constraint.cells if x in values]
        return len(set(held)) == len(held)

    def prune(self, x: Variable, value: Value, constraint: Constraint | None = None) -> None:
        """Remove a value until the search returns. To remove the last is a dead end."""
        if not isinstance(x, int) or x not in self.domains:
            last = len(self.domains) - 1
            raise UsageError(f"csp.prune takes a variable first, from 0 to {last}, and not {x!r}")
        if value not in list(self.domains[x]):
            left = f"which is {self._csp.model.names[x]}, has only {sorted(self.domains[x])}"
            raise UsageError(f"csp.prune cannot remove {value!r}: variable {x}, {left}")
        if not isinstance(constraint, Constraint | None):
            raise UsageError(f"csp.prune takes a constraint last, or nothing, not {constraint!r}")
        why = Why.PRUNED_FOR if constraint else Why.PRUNED
        self._csp.prune(x, value, Reason(why, constraint, ()))

    def infer(self, csp: CSP, changed: Iterable[Variable]) -> None:
        assignment = dict(csp.assignment)
        try:
            self._function(self, list(changed))
        except RuntimeError as error:
            if str(error) != "Set changed size during iteration":
                raise
            cause = "a loop over a domain cannot prune from it: loop over sorted(csp.domains[x])"
            raise UsageError(cause).with_traceback(error.__traceback__) from None
        finally:  # the search could not undo these
            if self._values_in_all() != self._values:
                raise UsageError("inference changed csp.domains itself: use csp.prune(x, value)")
            if csp.assignment != assignment:
                advice = "give csp.allows a new dict, such as {**csp.assignment, y: value}"
                raise UsageError(f"inference changed csp.assignment: {advice}")

    def _values_in_all(self) -> int:
        """Each value is either in its domain or on the trail."""
        return sum(map(len, self.domains.values())) + len(self._csp.trail)
