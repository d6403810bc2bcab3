"""The propagators, one for each kind of constraint. Each returns False at a dead end."""

from collections.abc import Sequence

from solvers.core.intrinsics import (
    Address,
    bit_of,
    inlined,
    is_single,
    lowest,
    read_list,
    size_of,
    word_of,
)
from solvers.fast_csp.layout import (
    ARC,
    CSP,
    FULL,
    WORD,
    read_automaton,
    read_block,
    read_constraint,
    read_moves,
    read_pair,
    read_table,
)
from solvers.fast_csp.problem import (
    IN_FEW,
    IN_TWO,
    NEIGHBOUR_WORDS,
    is_small,
    keep_only,
    newly_seen,
)

Cells = Sequence[int]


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
    return hidden_singles(csp, cells, 0, True)


@inlined
def hidden_singles(csp: CSP, cells: Cells, needed: int, all_differ: bool) -> bool:
    """Each of the needed values must go somewhere.

    Cells that all differ need every value that they have, unless they have more than enough.
    """
    once = twice = thrice = often = fixed = 0
    for x in cells:
        domain = csp.domains[x]
        fixed |= domain if is_single(domain) else 0
        often |= thrice & domain
        thrice |= twice & domain
        twice |= once & domain
        once |= domain
    if needed & ~once or (all_differ and size_of(once) < len(cells)):
        return False
    if all_differ and size_of(once) == len(cells):
        needed = once
    lone = needed & ~twice & ~fixed
    if lone:
        for x in cells:
            here = csp.domains[x] & lone
            if here and not (is_single(here) and keep_only(csp, x, here)):
                return False
        return True
    few = needed & ~often & ~fixed  # a value with two or three places is worth a closer look
    if not (few and csp.level == FULL and is_small(csp)):
        return True
    # Once with three places and once with two: a further look would find nothing new.
    new = newly_seen(csp, IN_FEW, few) | newly_seen(csp, IN_TWO, few & ~thrice)
    if new and not pointing(csp, cells, new):
        return False
    return not new & ~thrice or hidden_pairs(csp, cells, few & ~thrice)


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
    for word in range(NEIGHBOUR_WORDS):
        others[word] = -1
    for x in cells:
        others[word_of(x)] &= ~bit_of(x)
    while needed:
        bit, count = needed & -needed, 0
        for x in cells:
            places[count] = x * NEIGHBOUR_WORDS
            count += csp.domains[x] & bit != 0
        for word in range(words):
            common = others[word]
            for place in (0, 1, count - 1):
                common &= csp.neighbours[places[place] + word]
            while common:
                if not keep_only(csp, WORD * word + lowest(common), ~bit):
                    return False
                common &= common - 1
        needed &= needed - 1
    return True


@inlined
def union(masks: Sequence[int], first: int, domain: int) -> int:
    """Of one mask for each value of a domain. That of its bit 0 is `masks[first]`."""
    found = 0
    while domain:
        found |= masks[first + lowest(domain)]
        domain &= domain - 1
    return found


@inlined
def pair(csp: CSP, cells: Cells, details: Address) -> bool:
    """Each value needs a partner in the other variable."""
    x, y, partners = cells[0], cells[1], read_pair(details, 0)
    if not keep_only(csp, y, union(partners.forward, 0, csp.domains[x])):
        return False
    if not keep_only(csp, x, union(partners.backward, 0, csp.domains[y])):
        return False
    left, needed = csp.domains[x], csp.domains[x] & csp.domains[y]
    if not (needed and 2 <= size_of(left) <= 3 and csp.level == FULL and is_small(csp)):
        return True
    while left:  # a value may be in every pair that is left, as 4 is in 2-4 and in 4-8
        others = partners.forward[lowest(left)] & csp.domains[y]
        needed &= (left & -left) | (others if is_single(others) else 0)
        left &= left - 1
    return not needed or pointing(csp, cells, needed)


@inlined
def table(csp: CSP, cells: Cells, details: Address) -> bool:
    """Each value needs a row that is still open: one that allows some value of every cell."""
    struct, supported, needed = read_table(details, 0), csp.scratch, -1
    span, having = struct.span, csp.more_scratch
    csp.counters.work += len(struct.blocks) * len(cells) * span
    for place in range(len(cells)):
        supported[place] = 0
    for at in struct.blocks:
        block, open_rows = read_block(details, at), -1
        for bit in range(len(block.needing)):
            having[bit] = 0  # the rows in which some cell can have this value
        for place, x in enumerate(cells):
            allowing, left = 0, csp.domains[x]
            while left:
                rows = block.allowing[place * span + lowest(left)]
                allowing |= rows
                having[lowest(left)] |= rows
                left &= left - 1
            open_rows &= allowing
        for bit, rows in enumerate(block.needing):
            open_rows &= having[bit] | ~rows
        if not open_rows:
            continue
        for bit, rows in enumerate(block.needing):
            needed &= ~((open_rows & ~rows != 0) << bit)
        for place in range(len(cells)):
            mask = 0
            for bit in range(span):
                mask |= (block.allowing[place * span + bit] & open_rows != 0) << bit
            supported[place] |= mask
    for place, x in enumerate(cells):
        if not keep_only(csp, x, supported[place]):
            return False
    return not struct.has_needs or hidden_singles(csp, cells, needed & ~(-1 << span), False)


@inlined
def automaton(csp: CSP, cells: Cells, details: Address) -> bool:
    """Mark the states that the start reaches, and then keep the moves that lead on to the end."""
    struct, marks = read_automaton(details, 0), csp.marks
    reached = csp.counters.work << 1  # never the same twice, so old marks need no clearing
    alive, marks[0] = reached + 1, reached
    for place, x in enumerate(cells):
        moves = read_moves(details, struct.layers[place])
        here, there = place * struct.states, (place + 1) * struct.states
        csp.counters.work += 1 + len(moves.masks)
        for move, mask in enumerate(moves.masks):
            if marks[here + moves.sources[move]] == reached and csp.domains[x] & mask:
                marks[there + moves.targets[move]] = reached
    marks[len(cells) * struct.states + struct.end] = alive
    for place in range(len(cells) - 1, -1, -1):
        x, moves, supported = cells[place], read_moves(details, struct.layers[place]), 0
        here, there = place * struct.states, (place + 1) * struct.states
        for move, mask in enumerate(moves.masks):
            source, target = here + moves.sources[move], there + moves.targets[move]
            if marks[target] == alive and marks[source] >= reached and csp.domains[x] & mask:
                supported |= mask
                marks[source] = alive
        if not keep_only(csp, x, supported):
            return False
    return True
