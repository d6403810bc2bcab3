"""The rules of Sudoku, stated a second time for the judge.

Nothing here uses `Grid.units`, so that one slip in the geometry cannot fool solver and judge alike.
Grids are single lines of text, and `like` gives their shape and rules. An extra rule is asked for
its own check, which shares nothing with the constraints that solvers get from it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from math import isqrt
from operator import itemgetter
from typing import NamedTuple

from solvers.grid import Grid, broken_rule, grid_of
from solvers.shapes import Box


class Fault(NamedTuple):
    cause: str
    message: str
    cells: tuple[int, ...] = ()


def fault(puzzle: str, answer: str, like: Grid) -> Fault | None:
    """Why this is not a solution of that puzzle, or None if it is."""
    if len(answer) != len(puzzle):
        return Fault("no grid", f"the answer has {len(answer)} cells, not {len(puzzle)}")
    size = isqrt(len(puzzle))
    digits = "123456789ABCDEFGHIJKLMNOP"[:size]
    for cell, (given, digit) in enumerate(zip(puzzle, answer, strict=True)):
        if given != "." and digit != given:
            cause, what = "changed given", f"was given as {given} but now holds {digit}"
        elif digit == ".":
            cause, what = "blank", f"is still blank ({answer.count('.')} blanks are left)"
        elif digit not in digits:
            cause, what = "no digit", f"holds {digit}, which is not a digit of this grid"
        else:
            continue
        return Fault(cause, f"{_name(cell, size)} {what}", (cell,))
    return clash(answer, like)


def clash(line: str, like: Grid) -> Fault | None:
    """Two cells of one row, column or box that hold the same digit, or a broken extra rule."""
    has_boxes = not any(rule.replaces_boxes for rule in like.rules)
    for (kind, number), (cells, pick) in _groups(like.box, has_boxes).items():
        digits = "".join(pick(line)).replace(".", "")
        if len(set(digits)) < len(digits):
            digit = next(digit for digit in digits if digits.count(digit) > 1)
            pair = tuple(cell for cell in cells if line[cell] == digit)[:2]
            names = " and ".join(_name(cell, len(cells)) for cell in pair)
            return Fault(
                f"repeat in a {kind}", f"{names} both hold {digit} in {kind} {number}", pair
            )
    broken = broken_rule(grid_of(line, like)) if like.rules else None
    return broken and Fault("broken rule", broken.message, broken.cells)


@cache
def _groups(
    box: Box, has_boxes: bool
) -> dict[tuple[str, int], tuple[list[int], Callable[[str], Iterable[str]]]]:
    height, width = box
    size = height * width
    homes: dict[str, Callable[[int, int], int]] = {
        "row": lambda row, column: row,
        "column": lambda row, column: column,
        "box": lambda row, column: row // height * height + column // width,
    }
    groups = defaultdict(list)
    for kind, home in list(homes.items())[: 2 + has_boxes]:
        for cell in range(size * size):
            groups[kind, home(*divmod(cell, size)) + 1].append(cell)
    return {name: (cells, itemgetter(*cells)) for name, cells in groups.items()}


def _name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"
