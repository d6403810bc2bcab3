"""The search itself. Every technique plugs into one of its three functions."""

from collections.abc import Callable, Generator, Iterable, Iterator
from typing import NamedTuple

from solvers.core.reasons import Reason, Why
from solvers.csp.problem import CSP, Value, Variable
from solvers.csp.tracing import why_chosen

Assignment = dict[Variable, Value]


class Strategy(NamedTuple):
    select_unassigned_variable: Callable[[CSP], Variable]
    order_domain_values: Callable[[CSP, Variable], list[Value]]
    infer: Callable[[CSP, Iterable[Variable]], object]
    reason: str  # why a variable is selected, for a replay


Search = Callable[[CSP, Strategy], Iterator[Assignment]]


def backtrack(csp: CSP, strategy: Strategy) -> Iterator[Assignment]:
    """Yield each solution. When a variable runs out of values, return to the one before it.

    This is Russell and Norvig's figure 6.5.
    """
    if not csp.unassigned:
        yield csp.assignment
        return
    variable = strategy.select_unassigned_variable(csp)
    for value in tries(csp, variable, strategy):
        csp.assign(variable, value)
        if not csp.dead_end(strategy.infer, [variable]):
            yield from backtrack(csp, strategy)
        csp.unassign(variable)
        csp.monitor.undo(variable)


def backjump(csp: CSP, strategy: Strategy) -> Generator[Assignment, None, set[Variable]]:
    """The same, but return to the latest variable that had a part in the failure.

    It returns its *conflict set*: assigned variables whose values leave no (other) solution.
    """
    if not csp.unassigned:
        yield csp.assignment
        return set(csp.assignment)
    variable = strategy.select_unassigned_variable(csp)
    conflicts = conflict_set(csp, variable)
    for value in tries(csp, variable, strategy):
        csp.assign(variable, value)
        if dead_end := csp.dead_end(strategy.infer, [variable]):
            involved = set(dead_end.reason.cells)
            culprits = involved & csp.assignment.keys()
            culprits = culprits.union(*(conflict_set(csp, x) for x in involved - culprits))
        else:
            culprits = yield from backjump(csp, strategy)
        if variable not in culprits and csp.recording:
            csp.monitor.fail(csp.phrase(Reason(Why.BACKJUMP, None, [variable])))
        csp.unassign(variable)
        csp.monitor.undo(variable)
        if variable not in culprits:
            return culprits
        conflicts |= culprits - {variable}
    return conflicts


def tries(csp: CSP, variable: Variable, strategy: Strategy) -> Iterator[Value]:
    """Its legal values in order. The monitor counts each as a node."""
    values = strategy.order_domain_values(csp, variable)
    reason = (
        why_chosen(csp, variable, values, strategy.reason) if csp.recording else strategy.reason
    )
    for value in values:
        csp.monitor.place(variable, value, reason)
        yield value


def conflict_set(csp: CSP, variable: Variable) -> set[Variable]:
    """For each value that the assignment denies a variable, the earliest variable to deny it.

    A sum or a table does not say which variable that was, so all of its assigned ones count.
    """
    culprits: dict[Value, Variable] = {}
    for other, value in csp.assignment.items():
        if other in csp.neighbours[variable] and value in csp.initial_domains[variable]:
            culprits.setdefault(value, other)
    related = {x for relation in csp.relations_on[variable] for x in relation.cells}
    return set(culprits.values()) | (related & csp.assignment.keys())
