"""The propagators for values that must differ, and for values that a constraint needs.

A *needed* value is one that some cell of the constraint must have, as a row needs each digit. The
cells that can still have it are its *places*, and the fewer those are, the more follows:

    no place              a dead end
    one                   `hidden_singles`: that cell has the value
    two or three          `pointing`: a neighbour of all of them cannot have it
    two, like another's   `hidden_pairs`: those two cells have those two values
"""

from typing import NamedTuple

from solvers.core.intrinsics import bit_of, inlined, is_single, lowest, read_list, size_of, word_of
from solvers.fast_csp.layout import ARC, CSP, FULL, NEIGHBOUR_WORDS, WORD, Cells, read_constraint
from solvers.fast_csp.problem import IN_FEW, IN_TWO, is_small, keep_only, newly_seen


class Places(NamedTuple):
    """Masks of values, by how many places they have among some cells."""

    some: int
    one: int
    two: int
    three: int
    assigned: int  # the values that some cell has already


@inlined
def differ(csp: CSP, y: int) -> int:
    """A variable that has one value left denies it to its neighbours. Returns one that is left
    with none, or -1."""
    bit, having, count = csp.domains[y], csp.scratch, 0
    for group in read_list(csp.lists, csp.groups_on[y]):
        cells = read_constraint(csp.program, group).cells
        csp.counters.work += len(cells)
        for x in cells:
            having[count] = x
            count += (csp.domains[x] & bit != 0) & (x != y)
    for place in range(count):
        if not keep_only(csp, having[place], ~bit):
            return int(having[place])
    return -1


@inlined
def all_different(csp: CSP, cells: Cells) -> bool:
    is_unit = len(cells) == len(read_list(csp.program, csp.values[cells[0]]))
    if csp.level == ARC or not (is_unit or csp.level == FULL):
        return True
    return place_needed(csp, cells, 0, all_differ=True)


@inlined
def place_needed(csp: CSP, cells: Cells, needed: int, all_differ: bool) -> bool:
    """Strike what follows from the places of the needed values. False at a dead end."""
    places = count_places(csp, cells)
    if needed & ~places.some or (all_differ and size_of(places.some) < len(cells)):
        return False
    if all_differ and size_of(places.some) == len(cells):  # they have no value to spare
        needed = places.some
    needed &= ~places.assigned
    if needed & places.one:  # that changes the counts, so the rest waits for the next turn
        return hidden_singles(csp, cells, needed & places.one)
    in_two, in_few = needed & places.two, needed & (places.two | places.three)
    if not (in_few and csp.level == FULL and is_small(csp)):
        return True
    # Look at a value once with three places and once with two. More would find nothing new.
    new = newly_seen(csp, IN_FEW, in_few) | newly_seen(csp, IN_TWO, in_two)
    if new and not pointing(csp, cells, new):
        return False
    return not new & in_two or hidden_pairs(csp, cells, in_two)


@inlined
def count_places(csp: CSP, cells: Cells) -> Places:
    """It counts for all values at once: `twice` has those that were seen at least twice."""
    once = twice = thrice = more = assigned = 0
    for x in cells:
        domain = csp.domains[x]
        assigned |= domain if is_single(domain) else 0
        more |= thrice & domain
        thrice |= twice & domain
        twice |= once & domain
        once |= domain
    return Places(once, once & ~twice, twice & ~thrice, thrice & ~more, assigned)


@inlined
def hidden_singles(csp: CSP, cells: Cells, needed: int) -> bool:
    """Each value has one place, so it goes there. Two values with the same place are a dead end."""
    for x in cells:
        here = csp.domains[x] & needed
        if here and not (is_single(here) and keep_only(csp, x, here)):
            return False
    return True


@inlined
def hidden_pairs(csp: CSP, cells: Cells, needed: int) -> bool:
    """Each value has two places. If two values share theirs, no other value has room there."""
    for place, x in enumerate(cells):
        here = csp.domains[x] & needed
        for earlier in range(0 if is_single(here) else place):
            y = cells[earlier]
            both = here & csp.domains[y]
            if size_of(both) > 2:
                return False
            if size_of(both) == 2 and not (keep_only(csp, x, both) and keep_only(csp, y, both)):
                return False
    return True


@inlined
def pointing(csp: CSP, cells: Cells, needed: int) -> bool:
    """Each value has two or three places. No variable that differs from all those can have it."""
    places, others, words = csp.scratch, csp.more_scratch, word_of(csp.variables - 1) + 1
    for word in range(NEIGHBOUR_WORDS):  # `others` has a bit for each variable outside the cells
        others[word] = -1
    for x in cells:
        others[word_of(x)] &= ~bit_of(x)
    while needed:
        bit, count = needed & -needed, 0
        for x in cells:
            places[count] = x * NEIGHBOUR_WORDS  # where its neighbours stand
            count += csp.domains[x] & bit != 0
        for word in range(words):
            common = others[word]
            for place in (0, 1, count - 1):  # with two places, the second comes twice
                common &= csp.neighbours[places[place] + word]
            while common:
                if not keep_only(csp, WORD * word + lowest(common), ~bit):
                    return False
                common &= common - 1
        needed &= needed - 1
    return True
