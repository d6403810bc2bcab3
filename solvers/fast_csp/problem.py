"""Striking values, and the trail and queue that follow from it. All of this is compiled."""

from solvers.core.intrinsics import bit_of, inlined, is_single, lowest, read_list, word_of
from solvers.fast_csp.layout import CSP, NEIGHBOUR_WORDS, SMALL, WORD, Constraint, read_constraint

IN_FEW, IN_TWO = range(2)  # values that a constraint needs, and has seen in so few places
CELLS = Constraint._fields.index("cells")


@inlined
def is_small(csp: CSP) -> bool:
    """In a large model, a closer look at each node costs more than it saves."""
    return csp.variables <= SMALL


@inlined
def value_of(csp: CSP, x: int, bit: int) -> int:
    value: int = csp.program[csp.values[x] + 1 + bit]
    return value


@inlined
def index_by_variable(csp: CSP) -> None:
    """Fill in `groups_on`, `watchers` and `neighbours`."""
    lists, groups = csp.lists, read_list(csp.program, csp.groups)
    constraints = read_list(csp.program, csp.constraints)
    for at in groups:
        for x in read_constraint(csp.program, at).cells:
            csp.groups_on[x] += 1
    for at in constraints:
        for x in read_constraint(csp.program, at).cells:
            csp.watchers[x] += 2
    free = 0
    for x in range(csp.variables):  # now that the length of each list is known, give it a place
        csp.groups_on[x], free = free, free + 1 + csp.groups_on[x]
        csp.watchers[x], free = free, free + 1 + csp.watchers[x]
    for at in groups:
        cells = read_constraint(csp.program, at).cells
        for x in cells:
            lists[csp.groups_on[x]] += 1
            read_list(lists, csp.groups_on[x])[-1] = at
            if is_small(csp):
                for y in cells:
                    csp.neighbours[x * NEIGHBOUR_WORDS + word_of(y)] |= bit_of(y) * (y != x)
    for number, at in enumerate(constraints):
        for x in read_constraint(csp.program, at).cells:
            watchers = read_list(lists, csp.watchers[x])
            if not len(watchers) or watchers[-2] != word_of(number):
                lists[csp.watchers[x]] += 2
                watchers = read_list(lists, csp.watchers[x])
            watchers[-2] = word_of(number)
            watchers[-1] |= bit_of(number)


@inlined
def keep_only(csp: CSP, x: int, allowed: int) -> bool:
    """Strike the other values. False at a dead end, when none would be left."""
    before = csp.domains[x]
    after = before & allowed
    if after != before and after:
        trail_size = csp.counters.trail_size
        csp.trail[trail_size], csp.trail[trail_size + 1] = x, before
        csp.counters.trail_size, csp.domains[x] = trail_size + 2, after
        changed(csp, x)
    is_alive: bool = after != 0
    return is_alive


@inlined
def seen_at(csp: CSP, number: int, which: int) -> int:
    """Where a constraint's mask stands in `domains`. So it too is restored by backtracking."""
    return csp.variables + 2 * number + which


@inlined
def newly_seen(csp: CSP, which: int, values: int) -> int:
    """Note that the constraint whose turn it is has seen these. Returns those that are new."""
    place, trail_size = seen_at(csp, csp.counters.turn - 1, which), csp.counters.trail_size
    before: int = csp.domains[place]
    csp.trail[trail_size], csp.trail[trail_size + 1] = place, before
    csp.counters.trail_size += 2 * (values & ~before != 0)
    csp.domains[place] = before | values
    return values & ~before


@inlined
def changed(csp: CSP, x: int) -> None:
    # To add it 0 times is quicker than an `if`, whose outcome no processor could foresee.
    csp.singles[csp.counters.singles] = x
    csp.counters.singles += is_single(csp.domains[x])
    watchers = read_list(csp.lists, csp.watchers[x])
    for pair in range(len(watchers) >> 1):
        csp.queue[watchers[2 * pair]] |= watchers[2 * pair + 1]


@inlined
def next_in_queue(csp: CSP) -> int:
    """The number of a constraint, or -1. They take turns, in a circle."""
    word = word_of(csp.counters.turn)
    bits = csp.queue[word] & -bit_of(csp.counters.turn)
    looked_at = 0
    while not bits:
        if looked_at == csp.queue_words:
            csp.counters.work += looked_at
            csp.counters.turn = 0
            return -1
        word = word + 1 if word + 1 < csp.queue_words else 0
        bits, looked_at = csp.queue[word], looked_at + 1
    csp.counters.work += looked_at
    csp.counters.turn = word * WORD + lowest(bits) + 1
    return csp.counters.turn - 1


@inlined
def dequeue(csp: CSP, number: int) -> None:
    csp.queue[word_of(number)] &= ~bit_of(number)


@inlined
def undo_to(csp: CSP, trail_size: int) -> None:
    """Empty the queue, and undo changes until the trail has this size again."""
    csp.counters.singles = csp.counters.turn = 0
    for word in range(csp.queue_words):
        csp.queue[word] = 0
    if csp.bound >= 0:  # it may have tightened since the search was last here
        csp.queue[word_of(csp.bound)] = bit_of(csp.bound)
    for place in range(csp.counters.trail_size - 2, trail_size - 2, -2):
        csp.domains[csp.trail[place]] = csp.trail[place + 1]
    csp.counters.trail_size = trail_size


@inlined
def drop_the_assigned(csp: CSP) -> None:
    """With no guess open, a value is there for good, and its groups need not look at it again."""
    for group in read_list(csp.program, csp.groups):
        cells, kept = read_list(csp.program, group + CELLS), 0
        for x in cells:
            cells[kept] = x
            kept += not is_single(csp.domains[x])
        csp.program[group + CELLS] = kept  # the length of that list
        csp.counters.work += len(cells)
