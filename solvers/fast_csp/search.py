"""The search. It has no recursion, so that it can pause anywhere and go on from there."""

from solvers.core.intrinsics import Address, address, inlined, lowest, read_list
from solvers.fast_csp import layout, orders, sums, tables
from solvers.fast_csp.all_different import all_different, differ
from solvers.fast_csp.layout import CSP, Guess, read_constraint, read_csp, read_guess, read_sum
from solvers.fast_csp.problem import (
    changed,
    dequeue,
    drop_the_assigned,
    index_by_variable,
    is_small,
    keep_only,
    next_in_queue,
    undo_to,
    value_of,
)

TIME_SLICE = 500_000  # units of work, a few milliseconds: compiled code sees no deadline or Ctrl-C
RESTART_AFTER = 20  # dead ends, for the first run
GUESS_WORDS = len(Guess.__annotations__)


def advance(memory: Address) -> int:
    """Search until the next solution, the end, or a pause."""
    csp = read_csp(memory, 0)
    counters = csp.counters
    if not counters.has_started:
        start(csp)
    pause = counters.work + TIME_SLICE
    while counters.work < pause:
        if counters.is_dead:
            if not counters.depth:
                return layout.EXHAUSTED
            backtrack(csp)
        elif infer(csp):
            counters.dead_ends += counters.is_dead and counters.nodes > 0
        elif is_time_to_restart(csp):
            restart(csp)
        else:
            x = orders.dom_wdeg(csp)
            if x < 0:
                for y in range(csp.variables):
                    csp.solution[y] = value_of(csp, y, lowest(csp.domains[y]))
                counters.is_dead = True  # so that the next time slice looks for another
                return layout.SOLVED
            if not csp.may_guess:
                return layout.STUCK
            guess(csp, x)
    return layout.PAUSED


@inlined
def start(csp: CSP) -> None:
    csp.counters.has_started, csp.counters.next_restart = True, RESTART_AFTER
    index_by_variable(csp)
    for at in read_list(csp.program, csp.constraints):
        kind, details, cells = read_constraint(csp.program, at)
        if kind == layout.SUM and not read_sum(csp.program, details).has_sets:
            sums.sort_into_runs(csp, cells, read_sum(csp.program, details))
    orders.initial_weights(csp)
    for x in range(csp.variables):
        csp.counters.is_dead |= csp.domains[x] == 0
        changed(csp, x)


@inlined
def infer(csp: CSP) -> bool:
    """Run one propagator. False if none is waiting."""
    counters = csp.counters
    if counters.singles:
        counters.singles -= 1
        x = csp.singles[counters.singles]
        emptied = differ(csp, x)
        if emptied >= 0:
            counters.is_dead = True
            orders.bump(csp, x)
            orders.bump(csp, emptied)
        return True
    number = next_in_queue(csp)
    if number < 0:
        return propagate_nogoods(csp)
    counters.is_dead = not revise(csp, number)
    return True


@inlined
def revise(csp: CSP, number: int) -> bool:
    """Let one constraint strike what it can. False at a dead end."""
    kind, at, cells = read_constraint(csp.program, read_list(csp.program, csp.constraints)[number])
    details, trail_size = address(csp.program, at), csp.counters.trail_size
    csp.counters.work += 4 * len(cells)
    dequeue(csp, number)
    if kind == layout.ALL_DIFFERENT:
        holds = all_different(csp, cells)
        if csp.counters.trail_size > trail_size:
            csp.counters.turn = 0  # it seldom strikes anything, so first let the others answer
    elif kind == layout.SUM:
        holds = sums.linear(csp, cells, details)
        if csp.level == layout.FULL and not csp.counters.singles:
            dequeue(csp, number)  # a second turn would seldom strike more
    elif kind == layout.TABLE:
        holds = tables.table(csp, cells, details)
    else:
        if kind == layout.PAIR:
            holds = tables.pair(csp, cells, details)
        elif kind == layout.AT_MOST:
            holds = sums.at_most(csp, cells, details)
        else:
            holds = tables.automaton(csp, cells, details)
        dequeue(csp, number)  # these strike all that they can at one go
    if not holds:
        orders.bump_constraint(csp, cells)
    return holds


@inlined
def guess_at(csp: CSP, place: int) -> Guess:
    return read_guess(csp.guesses, GUESS_WORDS * place)


@inlined
def guess(csp: CSP, x: int) -> None:
    counters = csp.counters
    if not counters.depth:
        drop_the_assigned(csp)
    new = guess_at(csp, counters.guessed)
    new.x, new.bit = orders.choose_branch(csp, x)
    new.trail_size, new.is_refuted = counters.trail_size, False
    counters.guessed += 1
    counters.depth += 1
    counters.nodes += 1
    keep_only(csp, new.x, new.bit)


@inlined
def backtrack(csp: CSP) -> None:
    """Take back the latest open guess, and strike its value."""
    counters = csp.counters
    if is_small(csp):  # in a large model, this leads to more nodes
        orders.bump_guess(csp, guess_at(csp, counters.guessed - 1))
    while guess_at(csp, counters.guessed - 1).is_refuted:
        counters.guessed -= 1
    latest = guess_at(csp, counters.guessed - 1)
    latest.is_refuted = True
    counters.depth -= 1
    counters.nodes += 1
    counters.backtracks += 1
    if not counters.depth:  # that value is gone for good, so it need not be remembered
        counters.guessed -= 1
    undo_to(csp, latest.trail_size)
    counters.is_dead = not keep_only(csp, latest.x, ~latest.bit)
    orders.decay(csp)


@inlined
def is_time_to_restart(csp: CSP) -> bool:
    """Once there is no room for more nogoods, the search runs to its end. So memory stays flat."""
    counters = csp.counters
    is_due = counters.depth > 0 and counters.dead_ends >= counters.next_restart
    return is_due and counters.guessed < csp.room_for_guesses


@inlined
def restart(csp: CSP) -> None:
    """The weights stay. So does the branch, which says what has been searched."""
    counters = csp.counters
    undo_to(csp, guess_at(csp, csp.branches[counters.restarts]).trail_size)
    counters.restarts += 1
    csp.branches[counters.restarts] = counters.guessed
    counters.backtracks += counters.depth
    counters.depth = 0
    # A small model is usually searched to the end, so its runs double. A large one has a heavy
    # tail, so its runs grow slowly.
    longer = counters.dead_ends if is_small(csp) else counters.dead_ends // 20
    counters.next_restart = counters.dead_ends + RESTART_AFTER + longer


@inlined
def propagate_nogoods(csp: CSP) -> bool:
    """In an earlier branch, each refuted guess is a *nogood*, with the open guesses before it.

    Wherever those hold again, its value is struck. So no restart repeats work, or a solution.
    """
    trail_size = csp.counters.trail_size
    csp.counters.work += 4 * csp.counters.restarts
    for branch in range(csp.counters.restarts):
        for place in range(csp.branches[branch], csp.branches[branch + 1]):
            old = guess_at(csp, place)
            if not old.is_refuted:
                if csp.domains[old.x] != old.bit:
                    break
            elif not keep_only(csp, old.x, ~old.bit):
                csp.counters.is_dead = True
                return True
    return csp.counters.trail_size > trail_size
