"""What Numba lacks: instructions on the bits of a word, and plain addresses.

An index into an array may be negative, and allowing for that takes a good part of a search's time.
An address has no such check.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite.ir import IntType
from numba import types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])


def inlined(function: Function) -> Function:
    """A real call would copy all the addresses of a `CSP`."""
    return register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function)


def _instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    def typed(context: Any, mask: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, values: emit(builder, values[0])

    return cast(Any, intrinsic(typed))  # type: ignore[no-any-return]


# The processor has an instruction for each: the size of a domain, and its first and last bit.
size_of = _instruction(lambda b, mask: b.ctpop(mask))
lowest = _instruction(lambda b, mask: b.cttz(mask, IntType(1)(0)))
highest = _instruction(lambda b, mask: b.sub(mask.type(63), b.ctlz(mask, IntType(1)(0))))


def _address(context: Any, words: Any, at: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        is_array = isinstance(words, types.Array)
        first = context.make_helper(builder, words, values[0]).data if is_array else values[0]
        return builder.gep(first, [values[1]])

    return cast(Any, types.CPointer)(types.int64)(words, types.int64), emit


def _listed(context: Any, program: Any, at: Any) -> Any:
    items, eight = cast(Any, types.int64)[::1], IntType(64)(8)

    def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
        length = builder.gep(values[0], [values[1]])
        first, array = builder.gep(length, [values[1].type(1)]), context.make_helper(builder, items)
        shape = [builder.load(length)]
        context.populate_array(
            array, data=first, shape=shape, strides=[eight], itemsize=8, meminfo=None
        )
        return array._getvalue()

    return items(program, types.int64), emit


address = cast(Callable[[Any, int], Any], intrinsic(_address))  # of `words[at]`
listed = cast(Callable[[Any, int], Any], intrinsic(_listed))  # the items of the list that is there


@inlined
def is_single(mask: int) -> bool:
    return mask & (mask - 1) == 0
