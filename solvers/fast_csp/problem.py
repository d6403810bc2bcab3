"""Striking values, and the trail and queue that follow from it. All of this is compiled."""

from typing import Any

from solvers.fast_csp.layout import (
    CELLS,
    CSP,
    FIELDS,
    FREE,
    IS_QUEUED,
    RING,
    SMALL,
    TRAILED,
    TURN,
    TURNS,
    VARIABLES,
    WORD,
)
from solvers.fast_csp.words import address, inlined, is_single, listed

RIVAL_WORDS = SMALL // WORD


@inlined
def csp_in(memory: Any) -> CSP:
    def part(number: int) -> Any:
        return address(memory, memory[FIELDS + number])

    whole = address(memory, 0)
    first = part(0), part(1), part(2), part(3), part(4), part(5), part(6)
    rest = part(7), part(8), part(9), part(10), part(11), part(12), part(13)
    return CSP(whole, whole, *first, *rest)


@inlined
def variables(csp: CSP) -> range:
    return range(csp.counters[VARIABLES])


@inlined
def is_small(csp: CSP) -> bool:
    """In a large model, a closer look at each node costs more than it saves."""
    return bool(csp.counters[VARIABLES] <= SMALL)


@inlined
def list_by_variable(csp: CSP, constraints: Any, lists: Any) -> None:
    """Give each variable a list of those of the constraints that it is in."""
    for constraint in constraints:
        for x in listed(csp.program, constraint + CELLS):
            lists[x] += 1
    for x in variables(csp):
        lists[x], csp.counters[FREE] = csp.counters[FREE], csp.counters[FREE] + lists[x] + 1
    for constraint in constraints:
        for x in listed(csp.program, constraint + CELLS):
            csp.program[lists[x]] += 1
            csp.program[lists[x] + csp.program[lists[x]]] = constraint


@inlined
def keep_only(csp: CSP, x: int, allowed: int) -> bool:
    """Strike the other values. False at a dead end, when none would be left."""
    before = csp.domains[x]
    after = before & allowed
    if after != before and after:
        trailed = csp.counters[TRAILED]
        csp.trail[trailed], csp.trail[trailed + 1] = x, before
        csp.counters[TRAILED], csp.domains[x] = trailed + 2, after
        changed(csp, x)
    is_alive: bool = after != 0
    return is_alive


@inlined
def changed(csp: CSP, x: int) -> None:
    """In the queue, variable x is -1 - x."""
    enqueue(csp, -1 - x, 0, is_single(csp.domains[x]))
    for constraint in listed(csp.program, csp.constraints_on[x]):
        is_new = 1 - csp.program[constraint + IS_QUEUED]
        enqueue(csp, constraint, csp.program[constraint + TURN], is_new)
        csp.program[constraint + IS_QUEUED] = 1


@inlined
def enqueue(csp: CSP, subject: int, turn: int, count: int) -> None:
    """Once, or 0 times. That is quicker than an `if`, whose outcome no processor could foresee."""
    tail = csp.tails[turn]
    csp.queue[(tail & csp.counters[RING]) * TURNS + turn] = subject
    csp.tails[turn] = tail + count


@inlined
def next_in_queue(csp: CSP) -> int:
    """0 if it is empty."""
    for turn in range(TURNS):
        head = csp.heads[turn]
        if head != csp.tails[turn]:
            csp.heads[turn] = head + 1
            subject: int = csp.queue[(head & csp.counters[RING]) * TURNS + turn]
            if turn:
                csp.program[subject + IS_QUEUED] = 0
            return subject
    return 0


@inlined
def take_back(csp: CSP, mark: int) -> None:
    """Empty the queue, and undo every change since the trail was so long."""
    while next_in_queue(csp):
        pass
    for place in range(csp.counters[TRAILED] - 2, mark - 2, -2):
        csp.domains[csp.trail[place]] = csp.trail[place + 1]
    csp.counters[TRAILED] = mark
