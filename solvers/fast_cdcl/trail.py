"""What is true so far, in the order in which it became true, and why."""

from solvers.core.words import inlined, listed
from solvers.fast_cdcl import orders
from solvers.fast_cdcl.layout import HEAD, SAT, Head, read_head


@inlined
def head_of(sat: SAT, clause: int) -> Head:
    return read_head(sat.clauses, clause - HEAD)


@inlined
def after(sat: SAT, clause: int) -> int:
    return clause + 1 + len(listed(sat.clauses, clause)) + HEAD


@inlined
def watch(sat: SAT, clause: int) -> None:
    """A clause can force nothing while two of its literals are not false, so watch only two."""
    head, literals = head_of(sat, clause), listed(sat.clauses, clause)
    if len(literals) > 1:
        head.next_of_first, sat.watchers[literals[0]] = sat.watchers[literals[0]], clause
        head.next_of_second, sat.watchers[literals[1]] = sat.watchers[literals[1]], clause


@inlined
def assign(sat: SAT, literal: int, reason: int) -> bool:
    """False at a *conflict*: the literal is false already."""
    counters = sat.counters
    if sat.is_true[-literal]:
        counters.false, counters.why = literal, reason
        return False
    if not sat.is_true[literal]:
        sat.is_true[literal] = True
        sat.level[abs(literal)], sat.reason[abs(literal)] = counters.level, reason
        sat.literals[counters.assigned] = literal
        counters.assigned += 1
    return True


@inlined
def choose(sat: SAT, literal: int) -> None:
    sat.choices[sat.counters.level] = sat.counters.assigned
    sat.counters.level += 1
    sat.counters.nodes += 1
    assign(sat, literal, 0)


@inlined
def propagate(sat: SAT) -> bool:
    """Unit propagation, and its like for the groups. False at a conflict."""
    while sat.counters.propagated < sat.counters.assigned:
        literal = sat.literals[sat.counters.propagated]
        sat.counters.propagated += 1
        if literal > 0 and not deny_the_others(sat, literal):
            return False
        if not visit_watchers(sat, -literal):
            return False
    return True


@inlined
def deny_the_others(sat: SAT, true: int) -> bool:
    for group in listed(sat.groups, sat.groups_on[true]):
        sat.counters.work += len(listed(sat.groups, group))
        for other in listed(sat.groups, group):
            if other != true and not assign(sat, -other, -true):
                return False
    return True


@inlined
def visit_watchers(sat: SAT, false: int) -> bool:
    waiting, previous = sat.watchers[false], 0
    while waiting:
        clause = waiting
        head, literals = head_of(sat, clause), listed(sat.clauses, clause)
        if literals[0] == false:  # the false one goes second
            literals[0], literals[1] = literals[1], false
            head.next_of_first, head.next_of_second = head.next_of_second, head.next_of_first
        waiting = head.next_of_second
        sat.counters.work += 1
        if sat.is_true[literals[0]] or not watch_another(sat, clause):
            previous = clause
            if not assign(sat, literals[0], clause):
                return False
        elif previous:  # it has left this chain
            head_of(sat, previous).next_of_second = waiting
        else:
            sat.watchers[false] = waiting
    return True


@inlined
def watch_another(sat: SAT, clause: int) -> bool:
    head, literals = head_of(sat, clause), listed(sat.clauses, clause)
    for place in range(2, len(literals)):
        other = literals[place]
        if not sat.is_true[-other]:
            literals[1], literals[place] = other, literals[1]
            head.next_of_second, sat.watchers[other] = sat.watchers[other], clause
            return True
    return False


@inlined
def back_to(sat: SAT, level: int) -> None:
    """Keep only so many choices, and what followed from them. No watch needs to move."""
    counters = sat.counters
    if level < counters.level:
        counters.backtracks += counters.level - level
        counters.work += counters.assigned - sat.choices[level]
        for place in range(sat.choices[level], counters.assigned):
            sat.is_true[sat.literals[place]] = False
            orders.put_in_heap(sat, abs(sat.literals[place]))
        counters.assigned = counters.propagated = sat.choices[level]
        counters.level = level
