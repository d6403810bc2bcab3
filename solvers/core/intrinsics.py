"""What Numba lacks: instructions on the bits of a word, and named fields in one flat array.

A compiled search keeps all that it knows in one array of whole numbers, its *memory*, so that it
can pause and go on. A *struct* is a class that names the fields of a part of that memory.
"""

from collections.abc import Callable, Sequence
from dataclasses import is_dataclass
from typing import Any, TypeVar, cast, get_type_hints

import numpy as np
from llvmlite.ir import IntType
from numba import from_dtype, types
from numba.extending import intrinsic, register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
Struct = TypeVar("Struct")
OnMask = Callable[[Any], int]
_FALSE = IntType(1)(0)

Address = Any  # it is indexed like an array, but is quicker, since no index is tested for its sign


def inlined(function: Function) -> Function:
    """Compile it into its callers. A real call would copy each struct that it is given."""
    return register_jitable(forceinline=True, _nrt=False, error_model="numpy")(function)


def instruction(result: Any, arity: int, emit: Callable[..., Any]) -> Any:
    """A compiled function whose body is `emit(builder, *operands)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        operands = [
            context.make_array(kind)(context, builder, value).data
            if isinstance(kind, types.Array)
            else context.cast(builder, value, kind, types.int64)
            if isinstance(kind, types.Integer)
            else value
            for kind, value in zip(signature.args, values, strict=True)
        ]
        return emit(builder, *operands) or context.get_dummy_value()

    typers: dict[int, Callable[..., Any]] = {
        1: lambda typing, a: (result(a), generate),
        2: lambda typing, a, b: (result(a, b), generate),
        3: lambda typing, a, b, c: (result(a, b, c), generate),
    }
    return intrinsic(typers[arity])


# The processor has an instruction for each: the size of a domain, and its first and last bit.
size_of: OnMask = instruction(types.int64, 1, lambda b, x: b.ctpop(x))
lowest: OnMask = instruction(types.int64, 1, lambda b, x: b.cttz(x, _FALSE))
highest: OnMask = instruction(types.int64, 1, lambda b, x: b.sub(x.type(63), b.ctlz(x, _FALSE)))


@inlined
def word_of(number: int) -> int:
    """Where a number stands in a set of several words. This is quicker than `// 64`."""
    return number >> 6


@inlined
def bit_of(number: int) -> int:
    return 1 << (number & 63)


@inlined
def is_single(mask: int) -> bool:
    return mask & (mask - 1) == 0


def packed(struct: Sequence[Any]) -> list[int]:
    """A named tuple as words. A list is its length, followed by its items."""
    words: list[int] = []
    for field in struct:
        words += [field] if isinstance(field, int) else [len(field), *field]
    return words


def reader(struct: type[Struct]) -> Callable[[Address, int], Struct]:
    """Gives compiled code a function `(memory, at)` for the struct that stands there.

    | a field that is | stands in memory as | and is read as |
    | `int`           | itself              | itself         |
    | `Sequence[int]` | `packed` has it     | an array       |
    | `Address`       | a place in memory   | its address    |
    | a dataclass     | a place in memory   | a record of whole numbers that can be changed |

    The struct may also be just a list or a dataclass.
    """

    def typed(_: Any, memory: Any, at: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, values: Any) -> Any:
            start, at = values
            if isinstance(memory, types.Array):
                start = context.make_helper(builder, memory, start).data
            return _Cursor(context, builder, memory.dtype, start, at).read(struct)

        return _numba_type(struct, memory.dtype)(memory, types.int64), emit

    return cast(Any, intrinsic(typed))  # type: ignore[no-any-return]


def _numba_type(struct: Any, word: Any) -> Any:
    if struct is int:
        return types.int64
    if struct is Address:
        return cast(Any, types.CPointer)(word)
    if struct == Sequence[int]:
        return word[::1]
    fields = get_type_hints(struct)
    if is_dataclass(struct):
        return from_dtype(np.dtype([(name, word.name) for name in fields], align=True))
    kinds = [_numba_type(field, word) for field in fields.values()]
    return cast(Any, types.BaseTuple).from_types(kinds, struct)


class _Cursor:
    """Writes the machine code that reads fields, one after another."""

    def __init__(self, context: Any, builder: Any, word: Any, start: Any, at: Any) -> None:
        self.context, self.builder, self.word, self.start = context, builder, word, start
        self.place = builder.gep(start, [at])

    def number(self) -> Any:
        value = self.builder.load(self.place)
        self.place = self.builder.gep(self.place, [IntType(64)(1)])
        return self.context.cast(self.builder, value, self.word, types.int64)

    def read(self, struct: Any) -> Any:
        context, builder, kind = self.context, self.builder, _numba_type(struct, self.word)
        if struct == Sequence[int]:
            array, length = context.make_helper(builder, kind), self.number()
            size = IntType(64)(self.word.bitwidth // 8)
            context.populate_array(
                array, data=self.place, shape=[length], strides=[size], itemsize=size, meminfo=None
            )
            self.place = builder.gep(self.place, [length])
            return array._getvalue()
        if struct is Address or is_dataclass(struct):
            return builder.bitcast(self.place, context.get_value_type(kind))
        return context.make_tuple(
            builder, kind, list(map(self.field, get_type_hints(struct).values()))
        )

    def field(self, struct: Any) -> Any:
        if struct is int:
            return self.number()
        if struct == Sequence[int]:
            return self.read(struct)
        return _Cursor(self.context, self.builder, self.word, self.start, self.number()).read(
            struct
        )


address = reader(Address)
read_list: Callable[[Address, int], Any] = reader(cast(Any, Sequence[int]))
