"""Striking values, and the trail and queue that follow from it. All of this is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite.ir import IntType
from numba import types
from numba.extending import intrinsic, register_jitable

from solvers.fast_csp.layout import CSP, HEAD, PAIR, SMALL, TAIL, TRAILED

Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """A real call would copy the addresses and sizes of all the arrays."""
    return register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function)


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(context: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, values: emit(builder, values[0])

    return cast(Any, intrinsic(typed))  # type: ignore[no-any-return]


# The processor has an instruction for each: the size of a domain, and its first and last bit.
size_of = _instruction(lambda b, mask: b.ctpop(mask))
lowest = _instruction(lambda b, mask: b.cttz(mask, IntType(1)(0)))
highest = _instruction(lambda b, mask: b.sub(mask.type(63), b.ctlz(mask, IntType(1)(0))))


@inlined
def is_single(mask: int) -> bool:
    return mask & (mask - 1) == 0


@inlined
def is_small(csp: CSP) -> bool:
    """In a large model, a closer look at each node costs more than it saves."""
    return len(csp.domains) <= SMALL


@inlined
def keep_only(csp: CSP, x: int, allowed: int) -> bool:
    """Strike the other values. False at a dead end, when none would be left."""
    before = csp.domains[x]
    after = before & allowed
    if after != before and after:
        trailed = csp.counters[TRAILED]
        csp.trail[trailed], csp.trail[trailed + 1] = x, before
        csp.counters[TRAILED], csp.domains[x] = trailed + 2, after
        changed(csp, x)
    is_alive: bool = after != 0
    return is_alive


@inlined
def changed(csp: CSP, x: int) -> None:
    """In the queue, a constraint is its number, and variable x is -1 - x."""
    ring = len(csp.queue) - 1  # its length is a power of two
    if is_single(csp.domains[x]):
        csp.counters[HEAD] -= 1  # the cheapest step goes first
        csp.queue[csp.counters[HEAD] & ring] = -1 - x
    at = csp.constraints_on[x]
    for place in range(at + 1, at + 1 + csp.program[at]):
        constraint = csp.program[place]
        if not csp.is_queued[constraint]:
            csp.is_queued[constraint] = 1
            if csp.program[csp.constraints[constraint]] == PAIR:  # nearly as cheap
                csp.counters[HEAD] -= 1
                csp.queue[csp.counters[HEAD] & ring] = constraint
            else:
                csp.queue[csp.counters[TAIL] & ring] = constraint
                csp.counters[TAIL] += 1


@inlined
def next_in_queue(csp: CSP) -> int:
    subject: int = csp.queue[csp.counters[HEAD] & (len(csp.queue) - 1)]
    csp.counters[HEAD] += 1
    if subject >= 0:
        csp.is_queued[subject] = 0
    return subject


@inlined
def take_back(csp: CSP, mark: int) -> None:
    """Empty the queue, and undo every change since the trail was so long."""
    while csp.counters[HEAD] != csp.counters[TAIL]:
        next_in_queue(csp)
    for place in range(csp.counters[TRAILED] - 2, mark - 2, -2):
        csp.domains[csp.trail[place]] = csp.trail[place + 1]
    csp.counters[TRAILED] = mark
