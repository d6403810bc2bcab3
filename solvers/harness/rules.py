"""The rules of Sudoku, stated a second time for the judge.

Nothing here uses `Grid.units`, so that one slip in the geometry cannot fool solver and judge alike.
Grids are single lines of text.
"""

from functools import cache
from math import isqrt

from solvers.grid import Box


def fault(puzzle: str, answer: str, box: Box) -> str | None:
    """Why this is not a solution of that puzzle, or None if it is."""
    if len(answer) != len(puzzle):
        return f"the answer has {len(answer)} cells, not {len(puzzle)}"
    size = isqrt(len(puzzle))
    digits = "123456789ABCDEFGHIJKLMNOP"[:size]
    for cell, (given, digit) in enumerate(zip(puzzle, answer, strict=True)):
        if given != "." and digit != given:
            return f"{_name(cell, size)} was given as {given} but now holds {digit}"
        if digit == ".":
            return f"{_name(cell, size)} is still blank ({answer.count('.')} blanks are left)"
        if digit not in digits:
            return f"{_name(cell, size)} holds {digit}, which is not a digit of this grid"
    return repeated_digit(answer, box)


def repeated_digit(line: str, box: Box) -> str | None:
    """Name two cells of one row, column or box that hold the same digit, if any do."""
    size = isqrt(len(line))
    for kind, homes in _homes(box).items():
        seen: dict[tuple[int, str], int] = {}
        for cell, (home, digit) in enumerate(zip(homes, line, strict=True)):
            if digit != "." and (first := seen.setdefault((home, digit), cell)) != cell:
                pair = f"{_name(first, size)} and {_name(cell, size)}"
                return f"{pair} both hold {digit} in {kind} {home + 1}"
    return None


@cache
def _homes(box: Box) -> dict[str, list[int]]:
    height, width = box
    places = [divmod(cell, height * width) for cell in range((height * width) ** 2)]
    return {
        "row": [row for row, _ in places],
        "column": [column for _, column in places],
        "box": [row // height * height + column // width for row, column in places],
    }


def _name(cell: int, size: int) -> str:
    return f"r{cell // size + 1}c{cell % size + 1}"
