"""The search: propagate; at a conflict, learn and jump back; otherwise choose."""

from collections.abc import Sequence

from solvers.core import luby
from solvers.core.words import inlined, listed
from solvers.fast_cdcl import layout, learning, orders, trail
from solvers.fast_cdcl.layout import HEAD, SAT, read_sat

STRETCH = 300_000  # units of work, a few milliseconds: compiled code sees no deadline or Ctrl-C
RESTART_AFTER = 100  # conflicts, times the Luby sequence

next_in_luby = inlined(luby.next_in_luby)


def advance(memory: Sequence[int], room: int) -> int:
    """Search until the next solution, the end, or a pause. `room` is in words, to learn in."""
    sat = read_sat(memory, 0)
    counters = sat.counters
    if not counters.has_started:
        start(sat)
    counters.work = 0
    while counters.work < STRETCH:
        if counters.end - sat.first_learnt > room:
            learning.forget(sat)
            if counters.end - sat.first_learnt > room * 3 // 4:  # so many are reasons
                return layout.CROWDED
        if counters.is_spent:
            if not counters.level:
                return layout.EXHAUSTED
            reverse_the_latest_choice(sat)
        elif not trail.propagate(sat):
            counters.conflicts += 1
            counters.dead_ends += counters.level > 0
            counters.is_spent = counters.level == counters.floor
            if not counters.is_spent:
                resolve(sat)
        elif counters.conflicts >= counters.next_restart:
            restart(sat)
        else:
            literal = orders.next_literal(sat)
            if not literal:
                counters.is_spent = True
                return layout.SOLVED
            trail.choose(sat, literal)
    return layout.PAUSED


@inlined
def start(sat: SAT) -> None:
    counters = sat.counters
    counters.has_started, counters.reward = True, orders.FIRST_REWARD
    counters.end, counters.next_restart = sat.first_learnt, RESTART_AFTER
    counters.luby_count = counters.luby_length = 1
    for variable in range(1, sat.variables + 1):
        orders.put_in_heap(sat, variable)
    learning.watch_all(sat)
    clause = HEAD
    while clause < counters.end:
        literals = listed(sat.clauses, clause)
        if len(literals) < 2:  # too short to be watched
            counters.is_spent |= len(literals) == 0 or not trail.assign(sat, literals[0], clause)
        clause = trail.after(sat, clause)


@inlined
def resolve(sat: SAT) -> None:
    orders.remember_the_best(sat)
    clause = learning.analyse(sat)
    orders.decay(sat)
    literals = listed(sat.clauses, clause)
    level = sat.level[abs(literals[1])] if len(literals) > 1 else 0
    trail.back_to(sat, max(level, sat.counters.floor))
    trail.watch(sat, clause)
    trail.assign(sat, literals[0], clause)


@inlined
def restart(sat: SAT) -> None:
    counters = sat.counters
    trail.back_to(sat, counters.floor)
    counters.luby_count, counters.luby_length = next_in_luby(
        counters.luby_count, counters.luby_length
    )
    counters.next_restart = counters.conflicts + RESTART_AFTER * counters.luby_length
    counters.longest -= counters.longest // 50  # so that another trail can take its place


@inlined
def reverse_the_latest_choice(sat: SAT) -> None:
    """Go on as a backtracker does. A clause against each solution would fill the memory.

    Only the trail now says what has been searched, so no jump may undo it: the floor is here.
    """
    counters = sat.counters
    choice = sat.literals[sat.choices[counters.level - 1]]
    trail.back_to(sat, counters.level - 1)
    trail.assign(sat, -choice, 0)
    counters.floor, counters.is_spent = counters.level, False
