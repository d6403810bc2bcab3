"""NumPy's .npy files. An array of objects is a pickle, which could run code, so it is refused."""

import io
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from solvers.sudoku.formats.items import Entry, Item, Unreadable
from solvers.sudoku.shapes import SIZE_BY_CELLS


def items_in(data: bytes) -> Iterator[Item]:
    array = _array(data)
    shape = (1, 1, *array.shape)
    is_square = shape[-1] == shape[-2] and shape[-1] ** 2 in SIZE_BY_CELLS
    if not (is_square or shape[-1] in SIZE_BY_CELLS):
        expected = "(9, 9), (n, 9, 9) or (n, 81)"
        raise Unreadable(0, f"the array has the shape {array.shape}, and not one like {expected}")
    for number, cells in enumerate(array.reshape(-1, shape[-1] ** (1 + is_square)), 1):
        yield Entry(number, [cell.strip() or "." for cell in cells.astype(str).tolist()])


def _array(data: bytes) -> Any:
    file, npy = io.BytesIO(data), np.lib.format
    try:
        is_first = npy.read_magic(file) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first else npy.read_array_header_2_0
        shape, _, kind = read_header(file)
        if kind.kind not in "iufUS" or not kind.itemsize:
            what = "Python objects, which are never unpickled" if kind.hasobject else kind.name
            raise Unreadable(0, f"the array holds {what}: save it with astype(int)")
        if math.prod(shape) * kind.itemsize > len(data) - file.tell():
            raise ValueError("it is cut short")
        array = np.load(io.BytesIO(data), allow_pickle=False)
        return array.astype(str) if kind.kind == "S" else array
    except Unreadable:
        raise
    except Exception as error:  # a damaged header can raise nearly anything
        raise Unreadable(0, f"this is not a readable .npy file ({error})") from None
