"""What to infer when some domains have changed, from nothing to the most.

Each level prunes all that the one before it does, and raises DeadEnd when it meets one.
"""

from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, NamedTuple

from solvers.core.reasons import Reason, Why
from solvers.csp.problem import CSP, DeadEnd, Value, Variable
from solvers.csp.propagators import along_arcs, differ, hidden_singles, keep_only, regin, revise
from solvers.model.constraints import Relation

Filter = Callable[[CSP, Any], list[Variable]]  # it prunes, and returns the variables that shrank
Propagator = Callable[[], list[Variable]]  # a filter, bound to its constraint


class Network(NamedTuple):
    """For each variable, the propagators that listen to it."""

    when_fixed: list[Propagator]  # once it has one value left
    when_changed: dict[Variable, list[Propagator]]


def no_inference(csp: CSP, changed: Iterable[Variable]) -> None:
    """The search then checks each value against the assignment before it tries it."""


def forward_checking(csp: CSP, changed: Iterable[Variable]) -> None:
    """Prune the value just assigned from its neighbours, and look no further."""
    relations: list[Relation] = [csp.bound] if csp.bound else []
    for y in changed:
        if y in csp.assignment:
            differ(csp, y)
            along_arcs(csp, y)
            relations += csp.nary_on[y]
        else:  # before the first choice
            relations += csp.relations_on[y]
    for relation in dict.fromkeys(relations):
        keep_only(csp, relation, csp.allowed_by(relation))


def propagate(csp: CSP, changed: Iterable[Variable], network: Network) -> None:
    """AC-3 (Russell and Norvig, figure 6.3), with a queue of propagators in place of arcs.

    Each domain that shrinks wakes the propagators of its variable, until the queue is empty.
    """
    queue: OrderedDict[Propagator, None] = OrderedDict()  # it holds nothing twice
    if csp.bound:
        changed = [*changed, *revise(csp, csp.bound)]
    while True:
        for x in changed:
            if len(csp.domains[x]) == 1:
                queue[network.when_fixed[x]] = None
                queue.move_to_end(network.when_fixed[x], last=False)  # the cheapest goes first
            for propagator in network.when_changed[x]:
                queue[propagator] = None
        if not queue:
            return
        propagator, _ = queue.popitem(last=False)
        changed = propagator()


def network_of(csp: CSP, all_different: Filter | None) -> Network:
    """Give each constraint its propagator. With no filter of its own, AllDifferent is pairs."""
    if all_different not in csp.networks:
        network = Network([partial(differ, csp, x) for x in csp.variables], defaultdict(list))
        for constraint in csp.constraints:
            its_filter: Filter | None = all_different if constraint.all_differ else revise
            if its_filter:
                propagator = partial(its_filter, csp, constraint)
                for x in constraint.cells:
                    network.when_changed[x].append(propagator)
        csp.networks[all_different] = network
    found: Network = csp.networks[all_different]
    return found


def arc_consistency(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, network_of(csp, None))


def singles(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, network_of(csp, hidden_singles))


def alldiff(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, network_of(csp, regin))


def shaving(csp: CSP, changed: Iterable[Variable]) -> None:
    """Try each value in turn, and prune it if that fails at once (singleton consistency)."""
    alldiff(csp, changed)
    pruned = True
    while pruned:
        pruned = False
        for x in list(csp.unassigned):
            for value in sorted(csp.domains[x]):
                is_open = len(csp.domains[x]) > 1 and value in csp.domains[x]
                if is_open and (end := probe(csp, x, value)):
                    csp.prune(x, value, Reason(Why.PROBED, None, [x], [value], end.reason))
                    alldiff(csp, [x])
                    pruned = True


def probe(csp: CSP, variable: Variable, value: Value) -> DeadEnd | None:
    """Assign, infer and take back, unseen by the monitor: a probe is no node."""
    recording, csp.recording = csp.recording, False
    csp.assign(variable, value)
    dead_end = csp.dead_end(alldiff, [variable])
    csp.unassign(variable)
    csp.recording = recording
    return dead_end
