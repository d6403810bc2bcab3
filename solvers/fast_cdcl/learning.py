"""From a conflict to a clause that keeps it from happening again; and forgetting such clauses."""

from solvers.core.intrinsics import inlined, read_list
from solvers.fast_cdcl import orders
from solvers.fast_cdcl.layout import HEADER, MOST_GLUE, SAT
from solvers.fast_cdcl.trail import header_of, next_clause, watch


@inlined
def analyse(sat: SAT) -> int:
    """Walk the trail backwards, replacing literals of the latest level by their causes.

    The last one that is left, the first UIP, goes first in the new clause.
    """
    counters, clause = sat.counters, sat.counters.end
    sat.clauses[clause] = 1  # its length
    header_of(sat, clause).glue = counters.unresolved = 0
    visit(sat, counters.conflict_literal)
    reason, place = counters.conflict_reason, counters.assigned
    while True:
        if reason < 0:
            visit(sat, reason)
        else:
            for literal in read_list(sat.clauses, reason):
                visit(sat, literal)
        place -= 1
        while sat.seen[abs(sat.literals[place])] != counters.conflicts:
            place -= 1
        counters.unresolved -= 1
        if not counters.unresolved:
            break
        reason = sat.reason[abs(sat.literals[place])]
    read_list(sat.clauses, clause)[0] = -sat.literals[place]
    counters.end = next_clause(sat, clause)
    return clause


@inlined
def visit(sat: SAT, false: int) -> None:
    """A literal of the latest level waits to be replaced. An older one goes into the clause."""
    variable, counters = abs(false), sat.counters
    if not is_new(sat, variable):
        return
    if sat.level[variable] == counters.level:
        counters.unresolved += 1
    elif sat.reason[variable] >= 0:
        add_to_the_clause(sat, false)
    elif is_new(sat, -sat.reason[variable]):  # one cause often made many removals, so name that
        add_to_the_clause(sat, sat.reason[variable])


@inlined
def is_new(sat: SAT, variable: int) -> bool:
    """True only once in each conflict, and never at level 0, which holds in any case."""
    if sat.seen[variable] == sat.counters.conflicts or not sat.level[variable]:
        return False
    sat.seen[variable] = sat.counters.conflicts
    orders.bump(sat, variable)
    return True


@inlined
def add_to_the_clause(sat: SAT, false: int) -> None:
    """The literal of the highest level goes second, to be watched: it is the first to be undone."""
    clause, level = sat.counters.end, sat.level[abs(false)]
    sat.clauses[clause] += 1
    header, literals = header_of(sat, clause), read_list(sat.clauses, clause)
    literals[-1] = false
    if level > sat.level[abs(literals[1])]:
        literals[-1], literals[1] = literals[1], false
    if sat.level_seen[level] != sat.counters.conflicts:
        sat.level_seen[level] = sat.counters.conflicts
        header.glue = min(header.glue + 1, MOST_GLUE)


@inlined
def forget(sat: SAT) -> None:
    """Keep half of what was learnt: that with the least glue, and among equals the newest.

    A clause that is the reason of a literal stays too.
    """
    counters = sat.counters
    for glue in range(MOST_GLUE + 1):
        sat.words_by_glue[glue] = 0
    clause = sat.first_learnt
    while clause < counters.end:
        sat.words_by_glue[header_of(sat, clause).glue] += next_clause(sat, clause) - clause
        clause = next_clause(sat, clause)
    to_go = (counters.end - sat.first_learnt) // 2
    for glue in range(MOST_GLUE, -1, -1):  # from here on, the words that must go
        sat.words_by_glue[glue] = min(sat.words_by_glue[glue], to_go)
        to_go -= sat.words_by_glue[glue]

    clause, end = sat.first_learnt, counters.end
    counters.end = sat.first_learnt
    while clause < end:
        glue, words = header_of(sat, clause).glue, next_clause(sat, clause) - clause
        forced = read_list(sat.clauses, clause)[0]
        is_reason = sat.is_true[forced] and sat.reason[abs(forced)] == clause
        if is_reason:
            sat.reason[abs(forced)] = counters.end
        if is_reason or sat.words_by_glue[glue] <= 0:
            for word in range(-HEADER, words - HEADER):
                sat.clauses[counters.end + word] = sat.clauses[clause + word]
            counters.end += words
        else:
            sat.words_by_glue[glue] -= words
        clause += words
    watch_all(sat)


@inlined
def watch_all(sat: SAT) -> None:
    for literal in range(-sat.variables, sat.variables + 1):
        sat.watchers[literal] = 0
    clause = HEADER
    while clause < sat.counters.end:
        watch(sat, clause)
        clause = next_clause(sat, clause)
