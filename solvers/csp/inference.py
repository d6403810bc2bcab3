"""What to infer when some domains have changed, from nothing to the most.

Each level strikes all that the one before it does, and raises DeadEnd when it meets one.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from typing import Any

from solvers.csp import steps
from solvers.csp.problem import CSP, DeadEnd, Value, Variable
from solvers.model.constraints import Constraint
from solvers.reasons import Reason, Why

Step = Callable[[CSP, Any], list[Variable]]


def no_inference(csp: CSP, changed: Iterable[Variable]) -> None:
    """The search then checks each value against the assignment before it tries it."""


def forward_checking(csp: CSP, changed: Iterable[Variable]) -> None:
    """Strike the value just assigned from its neighbours, and look no further."""
    for y in changed:
        if y in csp.assignment:
            steps.differ(csp, y)
    for relation in dict.fromkeys(each for y in changed for each in csp.relations_on[y]):
        steps.keep_only(csp, relation, csp.allowed_by(relation))


def propagate(csp: CSP, changed: Iterable[Variable], whole: Step | None) -> None:
    """Take steps from a queue until it is empty. Each domain that shrinks adds more (AC-3).

    `whole` is the step for an AllDifferent. Without one, that is seen only as pairs.
    """
    queue: OrderedDict[Variable | Constraint, Step] = OrderedDict()  # it holds nothing twice
    while True:
        for x in changed:
            if len(csp.domains[x]) == 1:
                queue[x] = steps.differ
                queue.move_to_end(x, last=False)  # the cheapest step goes first
            for constraint in csp.constraints_on[x] if whole else csp.relations_on[x]:
                queue[constraint] = whole if whole and constraint.all_differ else steps.supported
        if not queue:
            return
        subject, step = queue.popitem(last=False)
        changed = step(csp, subject)


def arc_consistency(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, None)


def singles(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, steps.hidden_singles)


def alldiff(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, steps.regin)


def shaving(csp: CSP, changed: Iterable[Variable]) -> None:
    """Try each value in turn, and strike it if that fails at once (singleton consistency)."""
    alldiff(csp, changed)
    struck = True
    while struck:
        struck = False
        for x in list(csp.unassigned):
            for value in sorted(csp.domains[x]):
                is_open = len(csp.domains[x]) > 1 and value in csp.domains[x]
                if is_open and (end := probe(csp, x, value)):
                    csp.prune(x, value, Reason(Why.PROBED, None, [x], [value], end.reason))
                    alldiff(csp, [x])
                    struck = True


def probe(csp: CSP, variable: Variable, value: Value) -> DeadEnd | None:
    """Assign, infer and take back, unseen by the monitor: a probe is no node."""
    recording, csp.recording = csp.recording, False
    csp.assign(variable, value)
    dead_end = csp.dead_end(alldiff, [variable])
    csp.unassign(variable)
    csp.recording = recording
    return dead_end
