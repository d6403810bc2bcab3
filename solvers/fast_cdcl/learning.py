"""From a conflict to a clause that keeps it from happening again; and forgetting such clauses."""

from solvers.core.words import inlined, listed
from solvers.fast_cdcl import orders
from solvers.fast_cdcl.layout import HEAD, MOST_GLUE, SAT
from solvers.fast_cdcl.trail import after, head_of, watch


@inlined
def analyse(sat: SAT) -> int:
    """Walk the trail backwards, replacing literals of the latest level by their causes.

    The last one that is to blame, the first UIP, goes first in the new clause.
    """
    counters, clause = sat.counters, sat.counters.end
    sat.clauses[clause] = 1  # its length
    head_of(sat, clause).glue = counters.blamed = 0
    blame(sat, counters.false)
    reason, place = counters.why, counters.assigned
    while True:
        if reason < 0:
            blame(sat, reason)
        else:
            for literal in listed(sat.clauses, reason):
                blame(sat, literal)
        place -= 1
        while sat.marks[abs(sat.literals[place])] != counters.conflicts:
            place -= 1
        counters.blamed -= 1
        if not counters.blamed:
            break
        reason = sat.reason[abs(sat.literals[place])]
    listed(sat.clauses, clause)[0] = -sat.literals[place]
    counters.end = after(sat, clause)
    return clause


@inlined
def blame(sat: SAT, false: int) -> None:
    variable, counters = abs(false), sat.counters
    if not is_new(sat, variable):
        return
    if sat.level[variable] == counters.level:
        counters.blamed += 1
    elif sat.reason[variable] >= 0:
        add_to_the_clause(sat, false)
    elif is_new(sat, -sat.reason[variable]):  # one cause often made many removals, so name that
        add_to_the_clause(sat, sat.reason[variable])


@inlined
def is_new(sat: SAT, variable: int) -> bool:
    """True only once in each conflict, and never at level 0, which holds in any case."""
    if sat.marks[variable] == sat.counters.conflicts or not sat.level[variable]:
        return False
    sat.marks[variable] = sat.counters.conflicts
    orders.bump(sat, variable)
    return True


@inlined
def add_to_the_clause(sat: SAT, false: int) -> None:
    """The literal of the highest level goes second, to be watched: it is the first to be undone."""
    clause, level = sat.counters.end, sat.level[abs(false)]
    sat.clauses[clause] += 1
    head, literals = head_of(sat, clause), listed(sat.clauses, clause)
    literals[-1] = false
    if level > sat.level[abs(literals[1])]:
        literals[-1], literals[1] = literals[1], false
    if sat.level_marks[level] != sat.counters.conflicts:
        sat.level_marks[level] = sat.counters.conflicts
        head.glue = min(head.glue + 1, MOST_GLUE)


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
        sat.words_by_glue[head_of(sat, clause).glue] += after(sat, clause) - clause
        clause = after(sat, clause)
    to_go = (counters.end - sat.first_learnt) // 2
    for glue in range(MOST_GLUE, -1, -1):  # from here on, the words that must go
        sat.words_by_glue[glue] = min(sat.words_by_glue[glue], to_go)
        to_go -= sat.words_by_glue[glue]

    clause, end = sat.first_learnt, counters.end
    counters.end = sat.first_learnt
    while clause < end:
        glue, words = head_of(sat, clause).glue, after(sat, clause) - clause
        forced = listed(sat.clauses, clause)[0]
        is_reason = sat.is_true[forced] and sat.reason[abs(forced)] == clause
        if is_reason:
            sat.reason[abs(forced)] = counters.end
        if is_reason or sat.words_by_glue[glue] <= 0:
            for word in range(-HEAD, words - HEAD):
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
    clause = HEAD
    while clause < sat.counters.end:
        watch(sat, clause)
        clause = after(sat, clause)
