"""Which literal to try next: of the variable most involved in recent conflicts (VSIDS).

The variables wait in a heap. Place 1 is its top, and the children of place p are 2p and 2p + 1.
"""

from solvers.core.intrinsics import inlined
from solvers.fast_cdcl.layout import SAT

FIRST_INCREMENT = 1 << 10
LARGEST_INCREMENT = 1 << 50


@inlined
def put(sat: SAT, variable: int, place: int) -> None:
    sat.heap[place], sat.place_in_heap[variable] = variable, place


@inlined
def move_up(sat: SAT, variable: int, place: int) -> None:
    while place > 1 and sat.activity[sat.heap[place >> 1]] < sat.activity[variable]:
        put(sat, sat.heap[place >> 1], place)
        place >>= 1
    put(sat, variable, place)


@inlined
def put_in_heap(sat: SAT, variable: int) -> None:
    if not sat.place_in_heap[variable]:
        sat.counters.heap_size += 1
        move_up(sat, variable, sat.counters.heap_size)


@inlined
def take_from_heap(sat: SAT) -> int:
    """The gap at the top sinks to the bottom, and there the last variable fills it."""
    top, last, gap = sat.heap[1], sat.heap[sat.counters.heap_size], 1
    sat.counters.heap_size -= 1
    while 2 * gap <= sat.counters.heap_size:
        child = 2 * gap
        if child < sat.counters.heap_size:
            child += sat.activity[sat.heap[child + 1]] > sat.activity[sat.heap[child]]
        put(sat, sat.heap[child], gap)
        gap = child
    move_up(sat, last, gap)
    sat.place_in_heap[top] = 0
    return int(top)


@inlined
def next_literal(sat: SAT) -> int:
    """0 if every variable has a value. It takes the side that has come nearest to a solution."""
    while sat.counters.assigned < sat.variables:
        variable = take_from_heap(sat)
        if not (sat.is_true[variable] or sat.is_true[-variable]):
            return int(sat.best_phase[variable] or variable)
    return 0


@inlined
def bump(sat: SAT, variable: int) -> None:
    sat.activity[variable] += sat.counters.increment
    if sat.place_in_heap[variable]:
        move_up(sat, variable, sat.place_in_heap[variable])


@inlined
def decay(sat: SAT) -> None:
    """A growing increment makes older conflicts count for less."""
    sat.counters.increment += sat.counters.increment // 20
    if sat.counters.increment > LARGEST_INCREMENT:  # before an activity overflows
        sat.counters.increment = FIRST_INCREMENT
        for variable in range(1, sat.variables + 1):
            sat.activity[variable] //= LARGEST_INCREMENT // FIRST_INCREMENT


@inlined
def save_best_phases(sat: SAT) -> None:
    """At a conflict: up to the latest decision, the trail had none."""
    length = sat.decisions[sat.counters.level - 1]
    if length > sat.counters.longest:
        sat.counters.longest = length
        for place in range(length):
            sat.best_phase[abs(sat.literals[place])] = sat.literals[place]
