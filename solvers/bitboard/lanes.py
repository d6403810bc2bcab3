"""Vector plumbing: a Numba type for sixteen 32-bit numbers that are worked on as one.

LLVM lowers each operation to whatever the processor has: one AVX-512 instruction, two with AVX2,
four with SSE or NEON. A plain integer beside a vector stands for that number in every lane.
"""

import operator
from typing import Any, TypeAlias

from llvmlite import ir
from numba import types
from numba.extending import models, overload, register_model

from solvers.core.intrinsics import instruction

LANES = 16

Lanes: TypeAlias = Any  # exists only in compiled code

_WORD = ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, LANES)
_ZEROS = ir.Constant(_VECTOR, None)


class _LanesType(types.Type):
    def __init__(self) -> None:
        super().__init__("SudokuLanes")


_LANES = _LanesType()


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)  # type: ignore[no-untyped-call]


def _vector(builder: Any, value: Any) -> Any:
    if value.type == _VECTOR:
        return value
    first = builder.insert_element(_ZEROS, builder.trunc(value, _WORD), _WORD(0))
    return builder.shuffle_vector(first, first, _ZEROS)


def _define(operations: tuple[Any, ...], opcode: str) -> None:
    on_lanes = instruction(
        _LANES, 2, lambda b, x, y: getattr(b, opcode)(_vector(b, x), _vector(b, y))
    )

    def implementation(x, y):  # type: ignore[no-untyped-def]
        return (lambda x, y: on_lanes(x, y)) if _LANES in (x, y) else None

    for operation in operations:
        overload(operation, jit_options={"forceinline": True})(implementation)


_define((operator.and_, operator.iand), "and_")
_define((operator.or_, operator.ior), "or_")
_define((operator.xor,), "xor")
_define((operator.add,), "add")
_define((operator.sub,), "sub")
_define((operator.lshift,), "shl")
_define((operator.rshift,), "lshr")


def _row(builder: Any, data: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [index])


def _store(builder: Any, data: Any, index: Any, value: Any) -> None:
    builder.store(value, _row(builder, data, index), align=4)


def _lanes_set(builder: Any, value: Any) -> Any:
    flags = builder.icmp_unsigned("!=", value, _ZEROS)
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


# spread(number): that number in every lane.
spread = instruction(_LANES, 1, _vector)
# load(array, row) and store(array, row, lanes), on a uint32 array with a column for each lane.
load = instruction(_LANES, 2, lambda b, data, row: b.load(_row(b, data, row), align=4))
store = instruction(types.void, 3, _store)
# without(a, b): the bits of a that b lacks.
without = instruction(_LANES, 2, lambda b, x, y: b.and_(_vector(b, x), b.not_(_vector(b, y))))
# nonzero(lanes): an integer with bit i set if lane i is not 0.
nonzero = instruction(types.int64, 1, _lanes_set)
