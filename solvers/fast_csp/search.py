"""The search. It has no recursion, so that it can pause at any step and go on from there."""

from solvers.fast_csp import layout, steps
from solvers.fast_csp.layout import (
    BACKTRACKS,
    CSP,
    DEAD_ENDS,
    DEEPEST,
    DEPTH,
    HEAD,
    IS_DEAD,
    MAY_GUESS,
    NEXT_RESTART,
    NODES,
    REWARD,
    STAGE,
    TAIL,
    TRAILED,
    WORK,
)
from solvers.fast_csp.problem import (
    changed,
    inlined,
    is_single,
    is_small,
    keep_only,
    next_in_queue,
    size_of,
    take_back,
)

STRETCH = 500_000  # units of work, a few milliseconds: compiled code sees no deadline or Ctrl-C
RESTART_AFTER = 20  # dead ends, for the first run
FIRST_WEIGHT = 1 << 16
NEW, SEARCHING, HAS_SOLUTION = range(3)


def advance(csp: CSP) -> int:
    """Search until the next solution, the end, or a pause."""
    counters = csp.counters
    if counters[STAGE] == NEW:
        start(csp)
    pause = counters[WORK] + STRETCH
    while counters[WORK] < pause:
        if counters[IS_DEAD]:
            if not counters[DEPTH]:
                return layout.EXHAUSTED
            backtrack(csp)
        elif counters[HEAD] != counters[TAIL]:
            counters[IS_DEAD] = not take_a_step(csp)
            counters[DEAD_ENDS] += counters[IS_DEAD] and counters[NODES] > 0
        # The run that finds a solution goes on to its end, so that none is lost or repeated.
        elif counters[DEAD_ENDS] >= counters[NEXT_RESTART] and counters[STAGE] == SEARCHING:
            restart(csp)
        else:
            x = dom_wdeg(csp)
            if x < 0:
                counters[STAGE], counters[IS_DEAD] = HAS_SOLUTION, True
                return layout.SOLVED
            if not counters[MAY_GUESS]:
                return layout.STUCK
            guess(csp, x)
    return layout.PAUSED


@inlined
def start(csp: CSP) -> None:
    counters = csp.counters
    counters[STAGE], counters[REWARD], counters[NEXT_RESTART] = (
        SEARCHING,
        FIRST_WEIGHT,
        RESTART_AFTER,
    )
    for x in range(len(csp.domains)):
        csp.weights[x] = FIRST_WEIGHT
        counters[IS_DEAD] |= csp.domains[x] == 0
        changed(csp, x)
        at, words = csp.neighbours[x], len(csp.rivals) // len(csp.domains)
        for group in csp.program[at + 1 : at + 1 + csp.program[at] * (words > 0)]:
            for y in csp.program[group + 1 : group + 1 + csp.program[group]]:
                csp.rivals[x * words + (y >> 6)] |= (y != x) << (y & 63)


@inlined
def take_a_step(csp: CSP) -> bool:
    subject = next_in_queue(csp)
    if subject < 0:
        loser = steps.differ(csp, -1 - subject)
        if loser >= 0:
            csp.weights[loser] += csp.counters[REWARD]
            csp.weights[-1 - subject] += csp.counters[REWARD]
        return loser < 0
    first = csp.constraints[subject] + 2
    kind, at = csp.program[first - 2], first + csp.program[first - 1]
    cells = csp.program[first:at]
    csp.counters[WORK] += 4 * len(cells)
    # These strike all that they can at one go, so their own strikes need not queue them again.
    is_thorough = kind != layout.ALL_DIFFERENT and kind != layout.LINEAR
    csp.is_queued[subject] = is_thorough
    if kind == layout.ALL_DIFFERENT:
        holds = steps.all_different(csp, cells, at)
    elif kind == layout.PAIR:
        holds = steps.pair(csp, cells, at)
    elif kind == layout.LINEAR:
        holds = steps.linear(csp, cells, at)
    elif kind == layout.TABLE:
        holds = steps.table(csp, cells, at)
    else:
        holds = steps.automaton(csp, cells, at)
    if is_thorough:
        csp.is_queued[subject] = 0
    if not holds:
        for x in cells:
            csp.weights[x] += 2 * csp.counters[REWARD] // len(cells)
    return holds


@inlined
def dom_wdeg(csp: CSP) -> int:
    """The variable with the fewest values for its weight, or -1 if all are assigned."""
    chosen, size, weight, assigned = -1, 1, 0, 0
    csp.counters[WORK] += len(csp.domains)
    for x in range(len(csp.domains)):
        if is_single(csp.domains[x]):
            assigned += 1
        elif size_of(csp.domains[x]) * weight < size * csp.weights[x]:
            chosen, size, weight = x, size_of(csp.domains[x]), csp.weights[x]
    if assigned > csp.counters[DEEPEST]:
        csp.counters[DEEPEST] = assigned
        for x in range(len(csp.domains)):
            csp.best[x] = csp.domains[x] if is_single(csp.domains[x]) else csp.best[x]
    return chosen


@inlined
def guess(csp: CSP, x: int) -> None:
    """First try the value that it had in the deepest branch, so that a restart loses little."""
    bit = csp.domains[x] & csp.best[x] or csp.domains[x] & -csp.domains[x]
    if size_of(csp.domains[x]) > 2 and is_small(csp):
        x, bit = one_of_two_places(csp, x, bit)
    at = 3 * csp.counters[DEPTH]
    csp.choices[at], csp.choices[at + 1], csp.choices[at + 2] = x, bit, csp.counters[TRAILED]
    csp.counters[DEPTH] += 1
    csp.counters[NODES] += 1
    keep_only(csp, x, bit)


@inlined
def one_of_two_places(csp: CSP, x: int, bit: int) -> tuple[int, int]:
    """A value that has two places left is as good a guess as a variable that has two values."""
    to_beat = 2 * csp.weights[x] // size_of(csp.domains[x])
    csp.counters[WORK] += 8 * len(csp.constraints)
    for at in csp.constraints:
        if csp.program[at] == layout.ALL_DIFFERENT:
            cells = csp.program[at + 2 : at + 2 + csp.program[at + 1]]
            once = twice = thrice = 0
            for y in cells:
                thrice |= twice & csp.domains[y]
                twice |= once & csp.domains[y]
                once |= csp.domains[y]
            in_two = twice & ~thrice & csp.program[at + 2 + len(cells)]
            for y in cells:
                here = csp.domains[y] & in_two
                if here and csp.weights[y] > to_beat:
                    to_beat, x, bit = csp.weights[y], y, here & -here
    return x, bit


@inlined
def backtrack(csp: CSP) -> None:
    """Take back the latest guess, and strike its value."""
    counters = csp.counters
    counters[DEPTH] -= 1
    counters[NODES] += 1
    counters[BACKTRACKS] += 1
    at = 3 * counters[DEPTH]
    take_back(csp, csp.choices[at + 2])
    counters[IS_DEAD] = not keep_only(csp, csp.choices[at], ~csp.choices[at + 1])
    counters[REWARD] += counters[REWARD] // 2000  # so older dead ends count for less
    if counters[REWARD] > 1 << 40:
        counters[REWARD] >>= 20
        for x in range(len(csp.weights)):
            csp.weights[x] = (csp.weights[x] >> 20) + 1


@inlined
def restart(csp: CSP) -> None:
    """The weights stay. So does a value that was struck with no guess open: that was proved."""
    counters = csp.counters
    if counters[DEPTH]:
        take_back(csp, csp.choices[2])
    counters[BACKTRACKS] += counters[DEPTH]
    counters[DEPTH] = 0
    # A small model is usually searched to the end, so its runs double. A large one has a heavy
    # tail, so its runs grow slowly.
    longer = counters[DEAD_ENDS] // (1 if is_small(csp) else 20)
    counters[NEXT_RESTART] = counters[DEAD_ENDS] + RESTART_AFTER + longer
