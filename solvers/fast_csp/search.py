"""The search. It has no recursion, so that it can pause at any step and go on from there."""

from typing import Any

from solvers.fast_csp import layout, steps
from solvers.fast_csp.layout import (
    BACKTRACKS,
    CELLS,
    CONSTRAINTS,
    CSP,
    DEAD_ENDS,
    DEEPEST,
    DEPTH,
    GROUPS,
    IS_DEAD,
    IS_QUEUED,
    MAY_GUESS,
    NEXT_RESTART,
    NODES,
    REWARD,
    STAGE,
    TRAILED,
    VARIABLES,
    WORK,
)
from solvers.fast_csp.problem import (
    RIVAL_WORDS,
    changed,
    csp_in,
    is_small,
    keep_only,
    list_by_variable,
    next_in_queue,
    take_back,
    variables,
)
from solvers.fast_csp.words import inlined, is_single, listed, size_of

STRETCH = 500_000  # units of work, a few milliseconds: compiled code sees no deadline or Ctrl-C
RESTART_AFTER = 20  # dead ends, for the first run
FIRST_WEIGHT = 1 << 16
NEW, SEARCHING, HAS_SOLUTION = range(3)


def advance(memory: Any) -> int:
    """Search until the next solution, the end, or a pause."""
    csp = csp_in(memory)
    counters = csp.counters
    if counters[STAGE] == NEW:
        start(csp)
    pause = counters[WORK] + STRETCH
    while counters[WORK] < pause:
        if counters[IS_DEAD]:
            if not counters[DEPTH]:
                return layout.EXHAUSTED
            backtrack(csp)
            continue
        subject = next_in_queue(csp)
        if subject:
            counters[IS_DEAD] = not take_a_step(csp, subject)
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
            if not counters[DEPTH]:
                drop_the_assigned(csp)
            guess(csp, x)
    return layout.PAUSED


@inlined
def start(csp: CSP) -> None:
    counters = csp.counters
    counters[STAGE], counters[REWARD] = SEARCHING, FIRST_WEIGHT
    counters[NEXT_RESTART] = RESTART_AFTER
    list_by_variable(csp, listed(csp.program, counters[GROUPS]), csp.groups_on)
    list_by_variable(csp, listed(csp.program, counters[CONSTRAINTS]), csp.constraints_on)
    for x in variables(csp):
        csp.weights[x] = FIRST_WEIGHT
        counters[IS_DEAD] |= csp.domains[x] == 0
        changed(csp, x)
        if is_small(csp):
            for group in listed(csp.program, csp.groups_on[x]):
                for y in listed(csp.program, group + CELLS):
                    csp.rivals[x * RIVAL_WORDS + (y >> 6)] |= (y != x) << (y & 63)


@inlined
def drop_the_assigned(csp: CSP) -> None:
    """With no guess open, a value is there for good, and its groups need not look at it again."""
    for group in listed(csp.program, csp.counters[GROUPS]):
        cells, kept = listed(csp.program, group + CELLS), 0
        for x in cells:
            cells[kept] = x
            kept += not is_single(csp.domains[x])
        csp.program[group + CELLS] = kept
        csp.counters[WORK] += len(cells)


@inlined
def take_a_step(csp: CSP, subject: int) -> bool:
    if subject < 0:
        loser = steps.differ(csp, -1 - subject)
        if loser >= 0:
            csp.weights[loser] += csp.counters[REWARD]
            csp.weights[-1 - subject] += csp.counters[REWARD]
        return loser < 0
    kind, cells = csp.program[subject + layout.KIND], listed(csp.program, subject + CELLS)
    at = subject + CELLS + 1 + len(cells)
    csp.counters[WORK] += 4 * len(cells)
    # These strike all that they can at one go, so their own strikes need not queue them again.
    is_thorough = kind != layout.ALL_DIFFERENT and kind != layout.LINEAR
    csp.program[subject + IS_QUEUED] = is_thorough
    if kind == layout.ALL_DIFFERENT:
        holds = steps.all_different(csp, cells)
    elif kind == layout.PAIR:
        holds = steps.pair(csp, cells, at)
    elif kind == layout.LINEAR:
        holds = steps.linear(csp, cells, at)
    elif kind == layout.AT_MOST:
        holds = steps.at_most(csp, cells, at)
    elif kind == layout.TABLE:
        holds = steps.table(csp, cells, at)
    else:
        holds = steps.automaton(csp, cells, at)
    if is_thorough:
        csp.program[subject + IS_QUEUED] = 0
    if not holds:
        for x in cells:
            csp.weights[x] += 2 * csp.counters[REWARD] // len(cells)
    return holds


@inlined
def dom_wdeg(csp: CSP) -> int:
    """The variable with the fewest values for its weight, or -1 if all are assigned."""
    chosen, size, weight, assigned = -1, 1, 0, 0
    csp.counters[WORK] += csp.counters[VARIABLES]
    for x in variables(csp):
        if is_single(csp.domains[x]):
            assigned += 1
        elif size_of(csp.domains[x]) * weight < size * csp.weights[x]:
            chosen, size, weight = x, size_of(csp.domains[x]), csp.weights[x]
    if assigned > csp.counters[DEEPEST]:
        csp.counters[DEEPEST] = assigned
        for x in variables(csp):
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
    for group in listed(csp.program, csp.counters[GROUPS]):
        cells, once, twice, thrice = listed(csp.program, group + CELLS), 0, 0, 0
        csp.counters[WORK] += len(cells)
        for y in cells:
            thrice |= twice & csp.domains[y]
            twice |= once & csp.domains[y]
            once |= csp.domains[y]
        in_two = twice & ~thrice
        if in_two and size_of(once) == len(cells):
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
        for x in variables(csp):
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
