"""What to infer when some domains have changed, from nothing to the most.

Each level strikes all that the one before it does, and raises DeadEnd when it meets one.
"""

from collections import deque
from collections.abc import Callable, Iterable

from solvers.csp.matching import hall_sets
from solvers.csp.problem import CSP, AllDifferent, DeadEnd, Variable, spelt
from solvers.grid import SYMBOLS


def no_inference(csp: CSP, changed: Iterable[Variable]) -> None:
    """The search then checks each value against the assignment before it tries it."""


def forward_checking(csp: CSP, changed: Iterable[Variable]) -> None:
    """Strike the value just assigned from its neighbours, and look no further."""
    for y in changed:
        for x in csp.neighbours[y]:
            if x not in csp.assignment:
                revise(csp, x, y)


def ac3(csp: CSP, changed: Iterable[Variable]) -> list[Variable]:
    """Arc consistency: when a domain shrinks, revise its neighbours too. Return all that shrank."""
    queue, shrunk = deque(changed), []
    while queue:
        shrunk.append(y := queue.popleft())
        for x in csp.neighbours[y]:
            if x not in csp.assignment and revise(csp, x, y):
                queue.append(x)
    return shrunk


def revise(csp: CSP, x: Variable, y: Variable) -> bool:
    """Strike the values of x that leave y none. As they must differ, that is y's only value."""
    csp.checks += 1
    if len(csp.domains[y]) > 1 or not csp.domains[y] <= csp.domains[x]:
        return False
    (value,) = csp.domains[y]
    verb = "is" if y in csp.assignment else "can only be"
    csp.prune(x, value, f"{csp.names[y]} {verb} {SYMBOLS[value]}", csp.neighbours[y][x])
    return True


def singles(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, hidden_singles)


def alldiff(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, regin)


def propagate(
    csp: CSP, changed: Iterable[Variable], narrow: Callable[[CSP, AllDifferent], list[Variable]]
) -> None:
    """Run AC-3, and `narrow` on each whole constraint that has changed, until nothing does."""
    waiting: dict[AllDifferent, None] = {}  # a queue that holds nothing twice
    while True:
        for variable in ac3(csp, changed):
            waiting |= dict.fromkeys(csp.constraints_on[variable])
        if not waiting:
            return
        csp.monitor.check()
        csp.checks += 1
        del waiting[constraint := next(iter(waiting))]
        changed = narrow(csp, constraint)


def hidden_singles(csp: CSP, constraint: AllDifferent) -> list[Variable]:
    """With as many variables as there are values, each value must go somewhere."""
    if len(constraint.scope) < len(csp.values):
        return []
    for value in sorted(csp.values):
        places = [x for x in constraint.scope if value in csp.domains[x]]
        if not places:
            raise DeadEnd(f"{SYMBOLS[value]} has no place left in {constraint.name}", constraint)
        if len(places) == 1 and (others := csp.domains[places[0]] - {value}):
            reason = f"{SYMBOLS[value]} fits nowhere else in {constraint.name}"
            for other in sorted(others):
                csp.prune(places[0], other, reason, constraint)
            return places
    return []


def regin(csp: CSP, constraint: AllDifferent) -> list[Variable]:
    """Strike each value that no solution of this one constraint has: a Hall set needs it."""
    undecided = {x: csp.domains[x] for x in constraint.scope if len(csp.domains[x]) > 1}
    for group, values in hall_sets(undecided):
        if len(values) < len(group):
            reason = f"{csp.listed(group)} have only {spelt(values)} between them"
            raise DeadEnd(reason, constraint)
        if others := [x for x in undecided if x not in group and undecided[x] & values]:
            reason = f"{csp.listed(group)} need {spelt(values)} between them"
            for x in others:
                for value in sorted(undecided[x] & values):
                    csp.prune(x, value, reason, constraint)
            return others
    return []


def shaving(csp: CSP, changed: Iterable[Variable]) -> None:
    """Try each value in turn, and strike it if that fails at once (singleton consistency)."""
    alldiff(csp, changed)
    struck = True
    while struck:
        struck = False
        for x in list(csp.unassigned):
            for value in sorted(csp.domains[x]):
                if (
                    len(csp.domains[x]) > 1
                    and value in csp.domains[x]
                    and (end := trial(csp, x, value))
                ):
                    csp.prune(x, value, f"with {SYMBOLS[value]} there, it would follow that {end}")
                    alldiff(csp, [x])
                    struck = True


def trial(csp: CSP, variable: Variable, value: int) -> DeadEnd | None:
    """Assign, infer and take back, unseen by the monitor: a trial is no node."""
    recording, csp.recording = csp.recording, False
    csp.assign(variable, value)
    dead_end = csp.dead_end(alldiff, [variable])
    csp.unassign(variable)
    csp.recording = recording
    return dead_end
