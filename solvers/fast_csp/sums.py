"""The propagators for sums. Each returns False at a dead end."""

from typing import Any

from solvers.core.intrinsics import Address, highest, inlined, is_single, lowest, read_list
from solvers.fast_csp.all_different import count_places, place_needed
from solvers.fast_csp.layout import CSP, FULL, WORD, Cells, Sum, read_sum
from solvers.fast_csp.problem import keep_only, value_of

FEW, LONGEST_SORTED = 3, 50  # cells


@inlined
def linear(csp: CSP, cells: Cells, details: Address) -> bool:
    total = read_sum(details, 0)
    if total.has_sets and not combinations(csp, cells, total):
        return False
    undecided = 0
    for x in cells:
        undecided += not is_single(csp.domains[x])
    if csp.level == FULL:
        # Among many cells nearly every sum can be reached, so it does not pay to list them.
        if total.has_sets and undecided != 2:
            return True
        if not total.has_sets and undecided > 2:
            for sign in (1, -1):
                if not distinct_bounds(csp, cells, total, sign):
                    return False
            if undecided > FEW:
                return True
    return subset_sum(csp, cells, total)


@inlined
def combinations(csp: CSP, cells: Cells, total: Sum) -> bool:
    """The values differ, so they are one of the few sets that have this total."""
    places = count_places(csp, cells)
    present, fixed, usable = places.some, places.assigned, 0
    needed, fitting, count = present, csp.more_scratch, 0
    for values in total.sets:
        fitting[count] = values
        count += (values & ~present | fixed & ~values) == 0
    for number in range(count):
        values, is_open = fitting[number], True
        for x in cells:
            is_open &= csp.domains[x] & values != 0
        usable |= values if is_open else 0
        needed &= values if is_open else -1
    if present & ~usable:
        for x in cells:
            if not keep_only(csp, x, usable):
                return False
    if csp.level != FULL or not needed & ~fixed:
        return True
    return place_needed(csp, cells, needed, all_differ=True)


@inlined
def sort_into_runs(csp: CSP, cells: Any, total: Any) -> None:
    """Bring together the cells that have one weight and share a group, the largest group first."""
    first, weights = 0, total.weights
    while first < len(cells):
        best, weight, most = -1, 0, 1
        for seed in range(first, len(cells) if len(cells) <= LONGEST_SORTED else 0):
            for group in read_list(csp.lists, csp.groups_on[cells[seed]]):
                size = 0
                for place in range(seed, len(cells)):
                    its_groups = read_list(csp.lists, csp.groups_on[cells[place]])
                    size += weights[place] == weights[seed] and group in its_groups
                if size > most:
                    best, weight, most = group, weights[seed], size
        end = first
        for place in range(first, len(cells) if most > 1 else 0):
            if weights[place] == weight and best in read_list(
                csp.lists, csp.groups_on[cells[place]]
            ):
                cells[end], cells[place] = cells[place], cells[end]
                weights[end], weights[place] = weights[place], weights[end]
                end += 1
        total.ends[first] = first + most
        first += most


@inlined
def distinct_bounds(csp: CSP, cells: Cells, total: Sum, sign: int) -> bool:
    """Cells that differ cannot all take their least value: three add up to 1 + 2 + 3 or more.

    With the sign turned round, it says the same of their greatest.
    """
    slack, first, widest = sign * total.total, 0, 0
    while first < len(cells):
        end = total.ends[first]
        weight, present, used = sign * total.weights[first], 0, 0
        for place in range(first, end):
            present |= csp.domains[cells[place]]
        for place in range(first, end):
            # The first value that is still unused, from this cell's own best on.
            domain = csp.domains[cells[place]]
            onwards = -(domain & -domain) if weight > 0 else (2 << highest(domain)) - 1
            free = present & ~used & onwards
            if not free:
                return False
            bit = lowest(free) if weight > 0 else highest(free)
            used |= 1 << bit
            slack -= weight * value_of(csp, cells[first], bit)
        last = highest(used) if weight > 0 else lowest(used)
        worst = highest(present) if weight > 0 else lowest(present)
        spread = value_of(csp, cells[first], worst) - value_of(csp, cells[first], last)
        widest = max(widest, weight * spread)
        csp.scratch[first], first = last, end
    if slack < 0 or slack >= widest:
        return slack >= 0
    first = 0
    while first < len(cells):
        end = total.ends[first]
        weight = sign * total.weights[first]
        most = weight * value_of(csp, cells[first], csp.scratch[first]) + slack
        for place in range(first, end):
            if not keep_up_to(csp, cells[place], weight, most):
                return False
        first = end
    return True


@inlined
def least_term(csp: CSP, x: int, weight: int) -> int:
    bit = lowest(csp.domains[x]) if weight > 0 else highest(csp.domains[x])
    return weight * value_of(csp, x, bit)


@inlined
def keep_up_to(csp: CSP, x: int, weight: int, most: int) -> bool:
    """Strike the values that would add more than `most`. They all lie at one end of the domain."""
    left = csp.domains[x]
    while left:
        bit = highest(left) if weight > 0 else lowest(left)
        if weight * value_of(csp, x, bit) <= most:
            break
        left ^= 1 << bit
    return keep_only(csp, x, left)


@inlined
def at_most(csp: CSP, cells: Cells, details: Address) -> bool:
    """A value fits if it does when all the other cells add the least that they can."""
    total = read_sum(details, 0)
    room = total.total
    for place, x in enumerate(cells):
        room -= least_term(csp, x, total.weights[place])
    for place, x in enumerate(cells):
        weight = total.weights[place]
        if not keep_up_to(csp, x, weight, least_term(csp, x, weight) + room):
            return False
    return True


@inlined
def subset_sum(csp: CSP, cells: Cells, total: Sum) -> bool:
    """Find the sums that can be reached from the left, and then those needed from the right.

    A set of sums is a word, whose bit s stands for s above the least. If the total is nearer to
    the most, all signs are turned round. If it is far from both, only the bounds are looked at.
    """
    reached, above, below = csp.scratch, total.total, -total.total
    for place, x in enumerate(cells):
        above -= least_term(csp, x, total.weights[place])
        below -= least_term(csp, x, -total.weights[place])
    if above < 0 or below < 0 or above == below == 0:
        return above == below == 0
    sign, target, spare = (1, above, below) if above <= below else (-1, below, above)
    is_exact, reached[0] = target < WORD - 1, 1
    for place in range(len(cells) - 1 if is_exact else 0):
        x, weight = cells[place], sign * total.weights[place]
        left, least, sums = csp.domains[x], least_term(csp, x, weight), 0
        while left:
            step = weight * value_of(csp, x, lowest(left)) - least
            sums |= reached[place] << step if step <= target else 0
            left &= left - 1
        reached[place + 1] = sums
    needed = 1 << target if is_exact else 0
    for place in range(len(cells) - 1, -1, -1):
        x, weight = cells[place], sign * total.weights[place]
        left, least, most = csp.domains[x], least_term(csp, x, weight), -least_term(csp, x, -weight)
        after, needed, supported = needed, 0, 0
        while left:
            term = weight * value_of(csp, x, lowest(left))
            fits = term - least <= target and most - term <= spare
            if fits and (not is_exact or after >> (term - least) & reached[place]):
                supported |= left & -left
                needed |= after >> (term - least) if is_exact else 0
            left &= left - 1
        if not keep_only(csp, x, supported):
            return False
    return True
