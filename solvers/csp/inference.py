"""What to infer when some domains have changed, from nothing to the most.

Each level strikes all that the one before it does, and raises DeadEnd when it meets one.
"""

from collections import deque
from collections.abc import Callable, Iterable

from solvers.csp.matching import hall_sets
from solvers.csp.problem import CSP, DeadEnd, Value, Variable, spelt
from solvers.grid import SYMBOLS
from solvers.rules.constraints import Constraint, Relation


def no_inference(csp: CSP, changed: Iterable[Variable]) -> None:
    """The search then checks each value against the assignment before it tries it."""


def forward_checking(csp: CSP, changed: Iterable[Variable]) -> None:
    """Strike the value just assigned from its neighbours, and look no further."""
    for y in changed:
        for x in csp.neighbours[y] if y in csp.assignment else ():
            if x not in csp.assignment:
                revise(csp, x, y)
    for relation in dict.fromkeys(each for y in changed for each in csp.relations_on[y]):
        keep_only(csp, relation, csp.allowed_by(relation))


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


def keep_only(csp: CSP, relation: Relation, allowed: dict[Variable, set[Value]]) -> list[Variable]:
    """Strike what a sum, a table or an automaton does not allow. Return the variables that lost."""
    losers = [x for x in relation.cells if x not in csp.assignment and csp.domains[x] - allowed[x]]
    if not all(allowed.values()):
        raise DeadEnd(f"{relation.name} cannot be met", relation, relation.cells)
    for x in losers:
        for value in sorted(csp.domains[x] - allowed[x]):
            csp.prune(x, value, f"{relation.name} leaves no room for that", relation)
    return losers


def arc_consistency(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, None)


def singles(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, hidden_singles)


def alldiff(csp: CSP, changed: Iterable[Variable]) -> None:
    propagate(csp, changed, regin)


def propagate(
    csp: CSP,
    changed: Iterable[Variable],
    narrow: Callable[[CSP, Constraint], list[Variable]] | None,
) -> None:
    """Run AC-3, and revise each whole constraint that has changed, until nothing does.

    `narrow` does that for an AllDifferent. Without it, those are seen only as pairs.
    """
    waiting: dict[Constraint, None] = {}  # a queue that holds nothing twice
    while True:
        for x in ac3(csp, changed):
            waiting |= dict.fromkeys(csp.constraints_on[x] if narrow else csp.relations_on[x])
        if not waiting:
            return
        csp.monitor.check()
        csp.checks += 1
        del waiting[constraint := next(iter(waiting))]
        if isinstance(constraint, Relation):
            supported = constraint.supported([csp.domains[x] for x in constraint.cells])
            changed = keep_only(
                csp, constraint, dict(zip(constraint.cells, supported, strict=True))
            )
        else:
            changed = narrow(csp, constraint) if narrow and len(constraint.cells) > 2 else []


def hidden_singles(csp: CSP, constraint: Constraint) -> list[Variable]:
    """With as many variables as there are values, each value must go somewhere."""
    if len(constraint.cells) < len(csp.values):
        return []
    for value in sorted(csp.values):
        places = [x for x in constraint.cells if value in csp.domains[x]]
        if not places:
            raise DeadEnd(
                f"{SYMBOLS[value]} has no place left in {constraint.name}",
                constraint,
                constraint.cells,
            )
        if len(places) == 1 and (others := csp.domains[places[0]] - {value}):
            reason = f"{SYMBOLS[value]} fits nowhere else in {constraint.name}"
            for other in sorted(others):
                csp.prune(places[0], other, reason, constraint)
            return places
    return []


def regin(csp: CSP, constraint: Constraint) -> list[Variable]:
    """Strike each value that no solution of this one constraint has: a Hall set needs it."""
    undecided = {x: csp.domains[x] for x in constraint.cells if len(csp.domains[x]) > 1}
    for group, values in hall_sets(undecided):
        if len(values) < len(group):
            reason = f"{csp.listed(group)} have only {spelt(values)} between them"
            raise DeadEnd(reason, constraint, group)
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
