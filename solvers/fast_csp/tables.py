"""The propagators for tables and automata. Each returns False at a dead end."""

from collections.abc import Sequence

from solvers.core.intrinsics import Address, inlined, is_single, lowest, size_of
from solvers.fast_csp import layout
from solvers.fast_csp.all_different import place_needed, pointing
from solvers.fast_csp.layout import CSP, FULL, Cells
from solvers.fast_csp.problem import is_small, keep_only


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
    x, y, partners = cells[0], cells[1], layout.read_pair(details, 0)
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
    struct, supported, needed = layout.read_table(details, 0), csp.scratch, -1
    span, having = struct.span, csp.more_scratch
    csp.counters.work += len(struct.blocks) * len(cells) * span
    for place in range(len(cells)):
        supported[place] = 0
    for at in struct.blocks:
        block, open_rows = layout.read_block(details, at), -1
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
    needed &= ~(-1 << span)
    return not struct.has_needs or place_needed(csp, cells, needed, all_differ=False)


@inlined
def automaton(csp: CSP, cells: Cells, details: Address) -> bool:
    """Mark the states that the start reaches, and then keep the moves that lead on to the end."""
    struct, marks = layout.read_automaton(details, 0), csp.marks
    reached = csp.counters.work << 1  # never the same twice, so old marks need no clearing
    alive, marks[0] = reached + 1, reached
    for place, x in enumerate(cells):
        moves = layout.read_moves(details, struct.layers[place])
        here, there = place * struct.states, (place + 1) * struct.states
        csp.counters.work += 1 + len(moves.masks)
        for move, mask in enumerate(moves.masks):
            if marks[here + moves.sources[move]] == reached and csp.domains[x] & mask:
                marks[there + moves.targets[move]] = reached
    marks[len(cells) * struct.states + struct.end] = alive
    for place in range(len(cells) - 1, -1, -1):
        x, moves, supported = cells[place], layout.read_moves(details, struct.layers[place]), 0
        here, there = place * struct.states, (place + 1) * struct.states
        for move, mask in enumerate(moves.masks):
            source, target = here + moves.sources[move], there + moves.targets[move]
            if marks[target] == alive and marks[source] >= reached and csp.domains[x] & mask:
                supported |= mask
                marks[source] = alive
        if not keep_only(csp, x, supported):
            return False
    return True
