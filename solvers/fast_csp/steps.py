"""The steps of inference, one for each kind of constraint. Each returns False at a dead end.

A constraint's `cells` are a stretch of the program, and what else it needs starts at `at`.
"""

from typing import Any

from solvers.fast_csp.layout import ARC, CELLS, CSP, FULL, LEVEL, VARIABLES, WORK
from solvers.fast_csp.problem import RIVAL_WORDS, is_small, keep_only
from solvers.fast_csp.words import highest, inlined, is_single, listed, lowest, size_of


@inlined
def differ(csp: CSP, y: int) -> int:
    """A variable that has one value left denies it to its neighbours. Returns one that is left
    with none, or -1."""
    bit = csp.domains[y]
    for group in listed(csp.program, csp.groups_on[y]):
        csp.counters[WORK] += csp.program[group + CELLS]
        for x in listed(csp.program, group + CELLS):
            if csp.domains[x] & bit and x != y and not keep_only(csp, x, ~bit):
                return int(x)
    return -1


@inlined
def hidden_singles(csp: CSP, cells: Any, needed: int) -> bool:
    """Each of the needed values must go somewhere, and there must be values enough."""
    once = twice = thrice = often = fixed = 0
    for x in cells:
        fixed |= csp.domains[x] if is_single(csp.domains[x]) else 0
        often |= thrice & csp.domains[x]
        thrice |= twice & csp.domains[x]
        twice |= once & csp.domains[x]
        once |= csp.domains[x]
    if needed & ~once or size_of(once) < len(cells):
        return False
    if size_of(once) == len(cells):
        needed = once
    lone = needed & ~twice & ~fixed
    if lone:
        for x in cells:
            here = csp.domains[x] & lone
            if here and not (is_single(here) and keep_only(csp, x, here)):
                return False
    # A value with two or three places is worth a closer look.
    is_worth_it = csp.counters[LEVEL] == FULL and is_small(csp) and not lone
    few = needed & twice & ~often & ~fixed if is_worth_it else 0
    while few:
        if not pointing(csp, cells, few & -few):
            return False
        few &= few - 1
    return True


@inlined
def pointing(csp: CSP, cells: Any, bit: int) -> bool:
    """One of the cells takes this value, so no variable that differs from all its places can."""
    places = 0
    for x in cells:
        csp.scratch[places] = x
        places += csp.domains[x] & bit != 0
    for word in range((csp.counters[VARIABLES] + 63) >> 6 if places else 0):
        common = -1
        for place in range(places):
            common &= csp.rivals[csp.scratch[place] * RIVAL_WORDS + word]
        while common:
            y = 64 * word + lowest(common)
            if csp.domains[y] & bit and not keep_only(csp, y, ~bit):
                return False
            common &= common - 1
    return True


@inlined
def all_different(csp: CSP, cells: Any) -> bool:
    if csp.counters[LEVEL] == FULL:
        return hidden_singles(csp, cells, 0)
    is_unit = len(cells) == csp.program[csp.values[cells[0]] - 1]  # as many cells as values
    return csp.counters[LEVEL] == ARC or not is_unit or hidden_singles(csp, cells, 0)


@inlined
def pair(csp: CSP, cells: Any, at: int) -> bool:
    """Each value needs a partner in the other variable."""
    for side in range(2):
        left, partners, supported = csp.domains[cells[side]], csp.program[at + side], 0
        while left:
            supported |= csp.program[partners + lowest(left)]
            left &= left - 1
        if not keep_only(csp, cells[1 - side], supported):
            return False
    return True


@inlined
def table(csp: CSP, cells: Any, at: int) -> bool:
    """Each value needs a row whose values are all still possible."""
    width, first, supported = len(cells), csp.program[at + 1], csp.scratch
    csp.counters[WORK] += csp.program[at]
    for place in range(width):
        supported[place] = 0
    for row in range(first, first + csp.program[at] * width, width):
        place = 0
        while place < width and csp.domains[cells[place]] >> csp.program[row + place] & 1:
            place += 1
        if place == width:
            for place in range(width):
                supported[place] |= 1 << csp.program[row + place]
    place = 0
    while place < width and keep_only(csp, cells[place], supported[place]):
        place += 1
    return place == width


@inlined
def automaton(csp: CSP, cells: Any, at: int) -> bool:
    """Mark the states that the start reaches, and then keep the moves that lead on to the end."""
    program, marks, count = csp.program, csp.marks, csp.program[at]
    csp.counters[WORK] += 8 * count * len(cells)
    reached = csp.counters[WORK] << 1  # never the same twice, so old marks need no clearing
    alive, marks[0] = reached + 1, reached
    for place in range(len(cells)):
        domain, layer = csp.domains[cells[place]], program[at + 2 + place]
        for entry in range(layer + 1, layer + 1 + 2 * program[layer], 2):
            if marks[place * count + program[entry]] == reached:
                moves = program[entry + 1]
                for move in range(moves + 1, moves + 1 + 2 * program[moves], 2):
                    if domain & program[move]:
                        marks[(place + 1) * count + program[move + 1]] = reached
    marks[len(cells) * count + program[at + 1]] = alive
    for place in range(len(cells) - 1, -1, -1):
        domain, layer, supported = csp.domains[cells[place]], program[at + 2 + place], 0
        for entry in range(layer + 1, layer + 1 + 2 * program[layer], 2):
            if marks[place * count + program[entry]] == reached:
                moves = program[entry + 1]
                for move in range(moves + 1, moves + 1 + 2 * program[moves], 2):
                    leads_on = marks[(place + 1) * count + program[move + 1]] == alive
                    if leads_on and domain & program[move]:
                        supported |= domain & program[move]
                        marks[place * count + program[entry]] = alive
        if not keep_only(csp, cells[place], supported):
            return False
    return True


@inlined
def linear(csp: CSP, cells: Any, at: int) -> bool:
    sets = at + 1 + len(cells)
    if csp.program[sets] >= 0 and not one_of_the_sets(csp, cells, sets):
        return False
    if csp.program[sets] >= 0 and len(cells) > 3 and csp.counters[LEVEL] == FULL:
        return True  # among so many, the sets say nearly all
    has_groups = csp.program[sets] < 0 and csp.program[sets + 1] < len(cells)
    if has_groups and csp.counters[LEVEL] == FULL:
        for sign in (1, -1):
            if not within_reach(csp, cells, at, sign):
                return False
    return on_a_way_to_the_total(csp, cells, at)


@inlined
def within_reach(csp: CSP, cells: Any, at: int, sign: int) -> bool:
    """Cells that differ cannot all take their least value: three add up to 1 + 2 + 3 or more.

    With the sign turned round, it says the same of their greatest.
    """
    program, groups = csp.program, at + 2 + len(cells)
    slack, first = sign * program[at], 0
    for end in listed(program, groups):
        weight, values, used = sign * program[at + 1 + first], csp.values[cells[first]], 0
        present = 0
        for place in range(first, end):
            present |= csp.domains[cells[place]]
        for place in range(first, end):
            domain = csp.domains[cells[place]]
            # The first value that is still unused, from this cell's own best on.
            free = (
                present
                & ~used
                & (-(domain & -domain) if weight > 0 else (2 << highest(domain)) - 1)
            )
            bit = lowest(free) if weight > 0 else highest(free)
            if not free:
                return False
            used |= 1 << bit
            slack -= weight * program[values + bit]
        csp.scratch[first], first = highest(used) if weight > 0 else lowest(used), end
    if slack < 0:
        return False
    first = 0
    for end in listed(program, groups):
        weight, values, allowed = sign * program[at + 1 + first], csp.values[cells[first]], 0
        most = weight * program[values + csp.scratch[first]] + slack
        for bit in range(program[values - 1]):
            allowed |= (weight * program[values + bit] <= most) << bit
        for place in range(first, end):
            if not keep_only(csp, cells[place], allowed):
                return False
        first = end
    return True


@inlined
def one_of_the_sets(csp: CSP, cells: Any, at: int) -> bool:
    """The values differ, so they are one of the few sets that have this total."""
    present = fixed = usable = 0
    for x in cells:
        present |= csp.domains[x]
        fixed |= csp.domains[x] if is_single(csp.domains[x]) else 0
    needed = present
    for values in listed(csp.program, at):
        is_open = not (values & ~present or fixed & ~values)
        for x in cells:
            is_open &= csp.domains[x] & values != 0
        if is_open:
            usable, needed = usable | values, needed & values
    for x in cells:
        if not keep_only(csp, x, usable):
            return False
    return csp.counters[LEVEL] != FULL or hidden_singles(csp, cells, needed)


@inlined
def end_of(csp: CSP, x: int, weight: int) -> int:
    """The least that a term can add."""
    bit = lowest(csp.domains[x]) if weight > 0 else highest(csp.domains[x])
    least: int = weight * csp.program[csp.values[x] + bit]
    return least


@inlined
def at_most(csp: CSP, cells: Any, at: int) -> bool:
    """A value fits if it does when all the other cells add the least that they can."""
    program, room = csp.program, csp.program[at]
    for place in range(len(cells)):
        room -= end_of(csp, cells[place], program[at + 1 + place])
    for place in range(len(cells)):
        x, weight = cells[place], program[at + 1 + place]
        left, most, fitting = csp.domains[x], end_of(csp, x, weight) + room, 0
        while left:
            if weight * program[csp.values[x] + lowest(left)] <= most:
                fitting |= left & -left
            left &= left - 1
        if not keep_only(csp, x, fitting):
            return False
    return True


@inlined
def on_a_way_to_the_total(csp: CSP, cells: Any, at: int) -> bool:
    """Find the sums that can be reached from the left, and then those needed from the right.

    A set of sums is a word, whose bit s stands for s above the least. If the total is nearer to
    the most, all signs are turned round. If it is far from both, only the bounds are looked at.
    """
    program, reached, width = csp.program, csp.scratch, len(cells)
    above, below = program[at], -program[at]
    for place in range(width):
        above -= end_of(csp, cells[place], program[at + 1 + place])
        below -= end_of(csp, cells[place], -program[at + 1 + place])
    if above < 0 or below < 0 or above == below == 0:
        return bool(above == below == 0)
    sign, target, spare = (1, above, below) if above <= below else (-1, below, above)
    is_exact, reached[0] = target < 63, 1
    for place in range(width if is_exact else 0):
        x, weight = cells[place], sign * program[at + 1 + place]
        left, least, sums = csp.domains[x], end_of(csp, x, weight), 0
        while left:
            step = weight * program[csp.values[x] + lowest(left)] - least
            sums |= reached[place] << step if step <= target else 0
            left &= left - 1
        reached[place + 1] = sums
    needed = 1 << target if is_exact else 0
    for place in range(width - 1, -1, -1):
        x, weight = cells[place], sign * program[at + 1 + place]
        left, least, most = csp.domains[x], end_of(csp, x, weight), -end_of(csp, x, -weight)
        after, needed, supported = needed, 0, 0
        while left:
            term = weight * program[csp.values[x] + lowest(left)]
            fits = term - least <= target and most - term <= spare
            if fits and (not is_exact or after >> (term - least) & reached[place]):
                supported |= left & -left
                needed |= after >> (term - least) if is_exact else 0
            left &= left - 1
        if not keep_only(csp, x, supported):
            return False
    return True
