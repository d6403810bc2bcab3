"""What is true so far, in the order in which it became true, and why."""

from solvers.core.intrinsics import inlined, read_list
from solvers.fast_cdcl import orders
from solvers.fast_cdcl.layout import HEADER, SAT, Header, read_header


@inlined
def header_of(sat: SAT, clause: int) -> Header:
    return read_header(sat.clauses, clause - HEADER)


@inlined
def next_clause(sat: SAT, clause: int) -> int:
    return clause + 1 + len(read_list(sat.clauses, clause)) + HEADER


@inlined
def watch(sat: SAT, clause: int) -> None:
    """A clause can force nothing while two of its literals are not false, so watch only two."""
    header, literals = header_of(sat, clause), read_list(sat.clauses, clause)
    if len(literals) > 1:
        header.first_link, sat.watchers[literals[0]] = sat.watchers[literals[0]], clause
        header.second_link, sat.watchers[literals[1]] = sat.watchers[literals[1]], clause


@inlined
def assign(sat: SAT, literal: int, reason: int) -> bool:
    """False at a *conflict*: the literal is false already."""
    counters = sat.counters
    if sat.is_true[-literal]:
        counters.conflict_literal, counters.conflict_reason = literal, reason
        return False
    if not sat.is_true[literal]:
        sat.is_true[literal] = True
        sat.level[abs(literal)], sat.reason[abs(literal)] = counters.level, reason
        sat.literals[counters.assigned] = literal
        counters.assigned += 1
    return True


@inlined
def decide(sat: SAT, literal: int) -> None:
    sat.decisions[sat.counters.level] = sat.counters.assigned
    sat.counters.level += 1
    sat.counters.nodes += 1
    assign(sat, literal, 0)


@inlined
def propagate(sat: SAT) -> bool:
    """Unit propagation, over the clauses and the "at most one" groups. False at a conflict."""
    while sat.counters.propagated < sat.counters.assigned:
        literal = sat.literals[sat.counters.propagated]
        sat.counters.propagated += 1
        if literal > 0 and not propagate_at_most_one(sat, literal):
            return False
        if not visit_watchers(sat, -literal):
            return False
    return True


@inlined
def propagate_at_most_one(sat: SAT, true: int) -> bool:
    for group in read_list(sat.groups, sat.groups_on[true]):
        sat.counters.work += len(read_list(sat.groups, group))
        for other in read_list(sat.groups, group):
            if other != true and not assign(sat, -other, -true):
                return False
    return True


@inlined
def visit_watchers(sat: SAT, false: int) -> bool:
    waiting, previous = sat.watchers[false], 0
    while waiting:
        clause = waiting
        header, literals = header_of(sat, clause), read_list(sat.clauses, clause)
        if literals[0] == false:  # the false one goes second
            literals[0], literals[1] = literals[1], false
            header.first_link, header.second_link = header.second_link, header.first_link
        waiting = header.second_link
        sat.counters.work += 1
        if sat.is_true[literals[0]] or not watch_another(sat, clause):
            previous = clause
            if not assign(sat, literals[0], clause):
                return False
        elif previous:  # it has left this chain
            header_of(sat, previous).second_link = waiting
        else:
            sat.watchers[false] = waiting
    return True


@inlined
def watch_another(sat: SAT, clause: int) -> bool:
    header, literals = header_of(sat, clause), read_list(sat.clauses, clause)
    for place in range(2, len(literals)):
        other = literals[place]
        if not sat.is_true[-other]:
            literals[1], literals[place] = other, literals[1]
            header.second_link, sat.watchers[other] = sat.watchers[other], clause
            return True
    return False


@inlined
def backtrack_to(sat: SAT, level: int) -> None:
    """Keep only so many decisions, and what followed from them. No watch needs to move."""
    counters = sat.counters
    if level < counters.level:
        counters.backtracks += counters.level - level
        counters.work += counters.assigned - sat.decisions[level]
        for place in range(sat.decisions[level], counters.assigned):
            sat.is_true[sat.literals[place]] = False
            orders.put_in_heap(sat, abs(sat.literals[place]))
        counters.assigned = counters.propagated = sat.decisions[level]
        counters.level = level
