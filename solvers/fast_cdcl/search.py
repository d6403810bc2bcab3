"""The search: propagate; at a conflict, learn and jump back; otherwise decide."""

from collections.abc import Sequence

from solvers.core import luby
from solvers.core.intrinsics import inlined, read_list
from solvers.fast_cdcl import layout, learning, orders, trail
from solvers.fast_cdcl.layout import HEADER, SAT, read_sat

TIME_SLICE = 300_000  # units of work, a few milliseconds: compiled code sees no deadline or Ctrl-C
RESTART_AFTER = 100  # conflicts, times the Luby sequence

next_in_luby = inlined(luby.next_in_luby)


def advance(memory: Sequence[int], room: int) -> int:
    """Search until the next solution, the end, or a pause. `room` is in words, to learn in."""
    sat = read_sat(memory, 0)
    counters = sat.counters
    if not counters.has_started:
        start(sat)
    counters.work = 0
    while counters.work < TIME_SLICE:
        if counters.end - sat.first_learnt > room:
            learning.forget(sat)
            if counters.end - sat.first_learnt > room * 3 // 4:  # so many are reasons
                return layout.OUT_OF_ROOM
        if counters.is_exhausted:
            if not counters.level:
                return layout.EXHAUSTED
            flip_the_latest_decision(sat)
        elif not trail.propagate(sat):
            counters.conflicts += 1
            counters.dead_ends += counters.level > 0
            counters.is_exhausted = counters.level == counters.root_level
            if not counters.is_exhausted:
                learn_and_backjump(sat)
        elif counters.conflicts >= counters.next_restart:
            restart(sat)
        else:
            literal = orders.next_literal(sat)
            if not literal:
                counters.is_exhausted = True
                return layout.SOLVED
            trail.decide(sat, literal)
    return layout.PAUSED


@inlined
def start(sat: SAT) -> None:
    counters = sat.counters
    counters.has_started, counters.increment = True, orders.FIRST_INCREMENT
    counters.end, counters.next_restart = sat.first_learnt, RESTART_AFTER
    counters.luby_count = counters.luby_length = 1
    for variable in range(1, sat.variables + 1):
        orders.put_in_heap(sat, variable)
    learning.watch_all(sat)
    clause = HEADER
    while clause < counters.end:
        literals = read_list(sat.clauses, clause)
        if len(literals) < 2:  # too short to be watched
            holds = len(literals) == 1 and trail.assign(sat, literals[0], clause)
            counters.is_exhausted |= not holds
        clause = trail.next_clause(sat, clause)


@inlined
def learn_and_backjump(sat: SAT) -> None:
    orders.save_best_phases(sat)
    clause = learning.analyse(sat)
    orders.decay(sat)
    literals = read_list(sat.clauses, clause)
    level = sat.level[abs(literals[1])] if len(literals) > 1 else 0
    trail.backtrack_to(sat, max(level, sat.counters.root_level))
    trail.watch(sat, clause)
    trail.assign(sat, literals[0], clause)


@inlined
def restart(sat: SAT) -> None:
    counters = sat.counters
    trail.backtrack_to(sat, counters.root_level)
    counters.luby_count, counters.luby_length = next_in_luby(
        counters.luby_count, counters.luby_length
    )
    counters.next_restart = counters.conflicts + RESTART_AFTER * counters.luby_length
    counters.longest -= counters.longest // 50  # so that another trail can take its place


@inlined
def flip_the_latest_decision(sat: SAT) -> None:
    """Go on as a backtracker does. A clause against each solution would fill the memory.

    Only the trail now says what has been searched, so no jump may go below this level.
    """
    counters = sat.counters
    decision = sat.literals[sat.decisions[counters.level - 1]]
    trail.backtrack_to(sat, counters.level - 1)
    trail.assign(sat, -decision, 0)
    counters.root_level, counters.is_exhausted = counters.level, False
