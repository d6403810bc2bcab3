"""What to try next: dom/wdeg, with a weight for each variable that grows at its dead ends."""

from solvers.core.intrinsics import inlined, is_single, read_list, size_of
from solvers.fast_csp.layout import ALL_DIFFERENT, CSP, Cells, Guess, read_constraint
from solvers.fast_csp.problem import IN_TWO, is_small, seen_at

FIRST_INCREMENT = 1 << 16


@inlined
def initial_weights(csp: CSP) -> None:
    """Before any dead end, start where the most sums, tables and automata meet."""
    csp.counters.increment = FIRST_INCREMENT
    for x in range(csp.variables):
        csp.weights[x] = FIRST_INCREMENT
    for at in read_list(csp.program, csp.constraints):
        constraint = read_constraint(csp.program, at)
        if constraint.kind != ALL_DIFFERENT:
            for x in constraint.cells:
                csp.weights[x] += 10 * FIRST_INCREMENT


@inlined
def bump(csp: CSP, x: int) -> None:
    csp.weights[x] += csp.counters.increment


@inlined
def bump_constraint(csp: CSP, cells: Cells) -> None:
    """The fewer of its cells were still open, the more weight each of them gains."""
    undecided = 0
    for x in cells:
        undecided += not is_single(csp.domains[x])
    share = (8 if is_small(csp) else 1) * csp.counters.increment // max(undecided, 1)
    for x in cells:
        csp.weights[x] += share


@inlined
def bump_guess(csp: CSP, guess: Guess) -> None:
    """Its variable gains weight, and so do those that it forced on the way to the dead end."""
    changes, forced = range(guess.trail_size, csp.counters.trail_size, 2), 1
    for place in changes:
        forced += is_forced(csp, csp.trail[place])
    share = 8 * csp.counters.increment // forced
    for place in changes:
        if is_forced(csp, csp.trail[place]):
            csp.weights[csp.trail[place]] += share
    csp.weights[guess.x] += 2 * csp.counters.increment


@inlined
def is_forced(csp: CSP, x: int) -> bool:
    """The trail also has masks that are no variable's."""
    return x < csp.variables and is_single(csp.domains[x])


@inlined
def decay(csp: CSP) -> None:
    """A growing increment makes older dead ends count for less."""
    csp.counters.increment += csp.counters.increment // 3000
    if csp.counters.increment > 1 << 36:  # before a weight overflows
        csp.counters.increment >>= 20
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
            csp.best_phase[x] = csp.domains[x] if is_single(csp.domains[x]) else csp.best_phase[x]
    return chosen


@inlined
def choose_branch(csp: CSP, x: int) -> tuple[int, int]:
    """First the value that it had in the deepest branch, so that a restart loses little."""
    domain = csp.domains[x]
    bit = domain & csp.best_phase[x] or domain & -domain
    if size_of(domain) > 2 and is_small(csp):
        return one_of_two_places(csp, x, bit)
    return x, bit


@inlined
def one_of_two_places(csp: CSP, x: int, bit: int) -> tuple[int, int]:
    """A value that has two places left is as good a guess as a variable that has two values."""
    to_beat = 2 * csp.weights[x] // size_of(csp.domains[x])
    for number, at in enumerate(read_list(csp.program, csp.constraints)):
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
