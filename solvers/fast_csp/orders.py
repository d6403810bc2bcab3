"""What to try next: dom/wdeg, with a weight for each variable that grows at its dead ends."""

from solvers.core.words import inlined, is_single, listed, size_of
from solvers.fast_csp.layout import ALL_DIFFERENT, CSP, Guess, read_constraint
from solvers.fast_csp.problem import IN_TWO, is_small, seen_at
from solvers.fast_csp.steps import Cells

FIRST_REWARD = 1 << 16


@inlined
def first_weights(csp: CSP) -> None:
    """Before any dead end, start where the most sums, tables and automata meet."""
    csp.counters.reward = FIRST_REWARD
    for x in range(csp.variables):
        csp.weights[x] = FIRST_REWARD
    for at in listed(csp.program, csp.constraints):
        constraint = read_constraint(csp.program, at)
        if constraint.kind != ALL_DIFFERENT:
            for x in constraint.cells:
                csp.weights[x] += 10 * FIRST_REWARD


@inlined
def blame(csp: CSP, x: int) -> None:
    csp.weights[x] += csp.counters.reward


@inlined
def blame_constraint(csp: CSP, cells: Cells) -> None:
    """The fewer of its cells were still open, the more each is to blame."""
    undecided = 0
    for x in cells:
        undecided += not is_single(csp.domains[x])
    share = (8 if is_small(csp) else 1) * csp.counters.reward // max(undecided, 1)
    for x in cells:
        csp.weights[x] += share


@inlined
def blame_guess(csp: CSP, guess: Guess) -> None:
    """It shares the blame with the variables that it forced on the way to the dead end."""
    changes, forced = range(guess.trailed, csp.counters.trailed, 2), 1
    for place in changes:
        forced += is_forced(csp, csp.trail[place])
    share = 8 * csp.counters.reward // forced
    for place in changes:
        if is_forced(csp, csp.trail[place]):
            csp.weights[csp.trail[place]] += share
    csp.weights[guess.x] += 2 * csp.counters.reward


@inlined
def is_forced(csp: CSP, x: int) -> bool:
    """The trail also has masks that are no variable's."""
    return x < csp.variables and is_single(csp.domains[x])


@inlined
def decay(csp: CSP) -> None:
    """A growing reward makes older dead ends count for less."""
    csp.counters.reward += csp.counters.reward // 3000
    if csp.counters.reward > 1 << 36:  # before a weight overflows
        csp.counters.reward >>= 20
        for x in range(csp.variables):
            csp.weights[x] = (csp.weights[x] >> 20) + 1


@inlined
def dom_wdeg(csp: CSP) -> int:
    """The variable with the fewest values for its weight, or -1 if all are assigned."""
    chosen, size, weight, assigned = -1, 1, 0, 0
    csp.counters.work += csp.variables
    for x in range(csp.variables):
        is_assigned = is_single(csp.domains[x])
        assigned += is_assigned
        own = 0 if is_assigned else csp.weights[x]
        if size_of(csp.domains[x]) * weight < size * own:
            chosen, size, weight = x, size_of(csp.domains[x]), own
    if assigned > csp.counters.deepest:
        csp.counters.deepest = assigned
        for x in range(csp.variables):
            csp.best[x] = csp.domains[x] if is_single(csp.domains[x]) else csp.best[x]
    return chosen


@inlined
def what_to_try(csp: CSP, x: int) -> tuple[int, int]:
    """First the value that it had in the deepest branch, so that a restart loses little."""
    domain = csp.domains[x]
    bit = domain & csp.best[x] or domain & -domain
    if size_of(domain) > 2 and is_small(csp):
        return one_of_two_places(csp, x, bit)
    return x, bit


@inlined
def one_of_two_places(csp: CSP, x: int, bit: int) -> tuple[int, int]:
    """A value that has two places left is as good a guess as a variable that has two values."""
    to_beat = 2 * csp.weights[x] // size_of(csp.domains[x])
    for number, at in enumerate(listed(csp.program, csp.constraints)):
        in_two = csp.domains[seen_at(csp, number, IN_TWO)]
        csp.counters.work += 1
        if in_two:
            cells = read_constraint(csp.program, at).cells
            csp.counters.work += len(cells)
            for y in cells:
                here = csp.domains[y] & in_two
                if here and csp.weights[y] > to_beat and not is_single(csp.domains[y]):
                    to_beat, x, bit = csp.weights[y], y, here & -here
    return x, bit
