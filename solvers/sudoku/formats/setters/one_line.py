"""Killers and jigsaws that fit on a line."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt

from solvers.errors import PuzzleError
from solvers.sudoku.formats.setters.draft import Draft
from solvers.sudoku.formats.symbols import digits_of
from solvers.sudoku.rules import Cage, Diagonal
from solvers.sudoku.shapes import SIZE_BY_CELLS

TOTALS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghij"
POINTERS = dict(
    zip("`^'<>,v.", [(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c], strict=True)
)
_POINTED = re.compile(r"[0-9A-Za-j<>^v`',.]{60,100}")
_CODED = re.compile(r"3x3:(\w*):k:(.*)")
_SOLO = re.compile(r"(?:^|#)\d\d?(?:x\d\d?|j)[a-z\d]{0,9}:([a-z\d_,]{10,})$")
_TWO_GRIDS = re.compile(r"([\w.*-]{16,625})[\s,;:|]+(\w{16,625})")


def draft_of(line: str) -> Draft | None:
    """None if the line is none of these forms."""
    half = len(line) // 2
    pair = _TWO_GRIDS.fullmatch(line)
    givens, labels = pair.groups() if pair else (line[:half], line[half:])
    return killer(line) or jigsaw(givens, labels)


def killer(line: str) -> Draft | None:
    solo = _SOLO.search(line)
    if solo and len(solo[1]) not in SIZE_BY_CELLS and len(set(solo[1]) - set("0123456789_,")) > 1:
        raise PuzzleError("this is a game id from Simon Tatham's Solo, which is not read")
    if coded := _CODED.fullmatch(line):
        return _coded_killer(*coded.groups())
    is_pointed = _POINTED.fullmatch(line) and sum(map(line.count, "<>^`")) >= 9
    return _pointed_killer(line) if is_pointed and sum(map(str.isalnum, line)) >= 5 else None


def _pointed_killer(line: str) -> Draft:
    """One cell of each cage holds its total, and each other points at a neighbour in the cage."""
    if len(line) != 81:
        raise PuzzleError(f"found {len(line)} cells, but a one-line killer has 81")
    draft, heads = Draft(9), []
    for start in range(81):
        cell = start
        for _ in range(81):
            if line[cell] not in POINTERS:
                break
            down, across = POINTERS[line[cell]]
            row, column = cell // 9 + down, cell % 9 + across
            if not (0 <= row < 9 and 0 <= column < 9):
                raise PuzzleError(f"{draft.cells[cell]} points out of the grid")
            cell = 9 * row + column
        else:
            raise PuzzleError(f"the pointers from {draft.cells[start]} go round in a circle")
        heads.append(cell)
    for head, cells in zip(dict.fromkeys(heads), draft.groups(heads), strict=True):
        draft.add([Cage(cells, TOTALS.index(line[head]) or None)])
    return draft


def _coded_killer(flags: str, text: str) -> Draft:
    """A number for each cell: 256 times its cage's total, plus a label for the cage."""
    fields = "".join(text.split()).removesuffix(":").split(":")
    if flags not in ("", "d"):
        raise PuzzleError(f"the killer flag {flags[:20]!r} is not supported")
    if len(fields) != 81 or not all(re.fullmatch("[0-9]{1,6}", field) for field in fields):
        raise PuzzleError(f"a 3x3::k: killer has 81 numbers, and this has {len(fields)} fields")
    draft, codes = Draft(9), [int(field) if int(field) >= 256 else None for field in fields]
    draft.add([Diagonal()] if flags else [])
    for code, cells in zip(dict.fromkeys(filter(None, codes)), draft.groups(codes), strict=True):
        draft.add([Cage(cells, code // 256)])
    return draft


def jigsaw(givens: str, labels: str) -> Draft | None:
    """Givens and a region for each cell; None if the labels are something else, like a solution."""
    if len(givens) != len(labels) or not is_region_map(labels):
        return None
    size = isqrt(len(labels))
    draft = Draft(size)
    draft.give(digits_of(givens))
    draft.set_regions(draft.groups(labels))
    return draft


def is_layout(labels: Sequence[str]) -> bool:
    """Whether the labels part a square grid into regions as large as its rows."""
    size = isqrt(len(labels))
    return size >= 4 and list(Counter(labels).values()) == [size] * size


def is_region_map(labels: Sequence[str]) -> bool:
    size = isqrt(len(labels))
    if not 4 <= size <= 25 or labels.count(labels[0]) != size or len(set(labels[:size])) == size:
        return False
    if not is_layout(labels):
        return False
    # In a solution no digit is beside an equal one. In connected regions most labels are.
    across = sum(labels[n] == labels[n + 1] for n in range(len(labels) - 1) if (n + 1) % size)
    return across + sum(map(str.__eq__, labels, labels[size:])) >= len(labels) // 2
