"""The rules of Sudoku, stated a second time for the judge.

Nothing here uses `Grid.units`, so that one slip in the geometry cannot fool solver and judge alike.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from math import isqrt
from operator import itemgetter

from solvers.model.problem import Fault

_SYMBOLS = dict(enumerate(".123456789ABCDEFGHIJKLMNOP"))


def unfinished(givens: Sequence[int], answer: Sequence[int]) -> Fault | None:
    """A cell that has lost its given, or has no digit."""
    if len(answer) != len(givens):
        return Fault("no grid", f"the answer has {len(answer)} cells, not {len(givens)}")
    size = isqrt(len(givens))
    for cell, (given, digit) in enumerate(zip(givens, answer, strict=True)):
        if given and digit != given:
            cause = "changed given"
            what = f"was given as {_SYMBOLS[given]} but now holds {_SYMBOLS.get(digit, '?')}"
        elif not digit:
            cause, what = "blank", f"is still blank ({answer.count(0)} blanks are left)"
        elif not 1 <= digit <= size:
            cause = "no digit"
            what = f"holds {_SYMBOLS.get(digit, '?')}, which is not a digit of this grid"
        else:
            continue
        return Fault(cause, f"{_name(cell, size)} {what}", (cell,))
    return None


def repeat(digits: Sequence[int], box: tuple[int, int], has_boxes: bool) -> Fault | None:
    """Two cells of one row, column or box that hold the same digit."""
    for (kind, number), (cells, pick) in _groups(box, has_boxes).items():
        held = list(filter(None, pick(digits)))
        if len(set(held)) < len(held):
            digit = next(digit for digit in held if held.count(digit) > 1)
            pair = tuple(cell for cell in cells if digits[cell] == digit)[:2]
            names = " and ".join(_name(cell, len(cells)) for cell in pair)
            message = f"{names} both hold {_SYMBOLS[digit]} in {kind} {number}"
            return Fault(f"repeat in a {kind}", message, pair)
    return None


@cache
def _groups(
    box: tuple[int, int], has_boxes: bool
) -> dict[tuple[str, int], tuple[list[int], Callable[[Sequence[int]], Sequence[int]]]]:
    height, width = box
    groups = defaultdict(list)
    for cell in range((height * width) ** 2):
        row, column = divmod(cell, height * width)
        groups["row", row + 1].append(cell)
        groups["column", column + 1].append(cell)
        if has_boxes:
            groups["box", row // height * height + column // width + 1].append(cell)
    in_order = sorted(groups, key=lambda name: (("row", "column", "box").index(name[0]), name[1]))
    return {name: (groups[name], itemgetter(*groups[name])) for name in in_order}


def _name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"
