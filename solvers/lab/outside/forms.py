"""The forms in which an outside solver may take a puzzle: a layout, and a mark for a blank."""

import os
from collections.abc import Callable
from string import ascii_uppercase
from typing import Any, NamedTuple, NoReturn

from solvers.sudoku.grid import SYMBOLS, Grid

Rows = list[list[Any]]
Blank = int | str | None


def labels(size: int) -> list[str]:
    return [f"{row}{column}" for row in ascii_uppercase[:size] for column in range(1, size + 1)]


def _flat(rows: Rows) -> list[Any]:
    return [cell for row in rows for cell in row]


def _array(rows: Rows) -> Any:
    import numpy as np

    return np.array(rows)


def _text(between_cells: str, between_rows: str) -> Callable[[Rows], str]:
    return lambda rows: between_rows.join(between_cells.join(map(str, row)) for row in rows)


class _Tripwire:
    """Ends the process when it is looked at, which tells whether a solver looks at its puzzle."""

    def __getattribute__(self, *_: Any) -> NoReturn:
        os._exit(3)

    __getitem__ = __iter__ = __len__ = __repr__ = __eq__ = __getattribute__


LAYOUTS: dict[str, Callable[[Rows], Any]] = {
    "rows": list,
    "flat": _flat,
    "a1": lambda rows: dict(zip(labels(len(rows)), _flat(rows), strict=True)),
    "pairs": lambda rows: {(r, c): v for r, row in enumerate(rows) for c, v in enumerate(row)},
    "strings": lambda rows: ["".join(map(str, row)) for row in rows],
    "numpy": _array,
    "line": _text("", ""),
    "spaced": _text(" ", "\n"),
    "bare": _text("", "\n"),
    "commas": _text(",", "\n"),
    "spaced line": _text(" ", " "),
    "tripwire": lambda rows: _Tripwire(),
}


class Form(NamedTuple):
    layout: str
    blank: Blank  # digits are characters if this is

    def of(self, grid: Grid) -> Any:
        digits = SYMBOLS if isinstance(self.blank, str) else range(grid.size + 1)
        rows = [[digits[digit] if digit else self.blank for digit in row] for row in grid.rows()]
        return LAYOUTS[self.layout](rows)


# Those that `--takes` names, and what it means by them for a program, which takes only text.
TAKES = {
    "rows": Form("rows", 0),
    "chars": Form("rows", "."),
    "line": Form("line", "0"),
    "dots": Form("line", "."),
    "a1": Form("a1", 0),
    "flat": Form("flat", 0),
    "numpy": Form("numpy", 0),
}
TAKES_AS_TEXT = dict.fromkeys(TAKES, Form("line", ".")) | {
    "line": Form("line", "0"),
    "rows": Form("spaced", 0),
    "chars": Form("bare", "."),
    "flat": Form("spaced line", 0),
}

RARE_BLANKS = ("", " ", "_", "-", "*", "x", "X", "?", "123456789")
_CONTAINERS = ("rows", "flat", "a1", "pairs")
_TEXTS = ("line", "spaced", "bare", "commas", "spaced line")


def text_forms(rare: list[str]) -> list[Form]:
    """Likeliest first. `rare` are the unusual marks for a blank that the source mentions."""
    marks = [".", *(mark for mark in rare if len(mark) == 1)]
    zeros = [Form(layout, "0" if layout in ("line", "bare") else 0) for layout in _TEXTS]
    return _once([TAKES["dots"], *zeros, *(Form(t, mark) for mark in marks for t in _TEXTS)])


def value_forms(rare: list[str]) -> list[Form]:
    blanks: list[Blank] = [-1, 0, "0", ".", None, *rare]
    containers = [Form(layout, blank) for blank in blanks for layout in _CONTAINERS]
    others = [Form("strings", "0"), Form("strings", "."), Form("numpy", -1)]
    return _once([*TAKES.values(), *containers, *others, *text_forms(rare)])


def _once(forms: list[Form]) -> list[Form]:
    return list(dict.fromkeys(forms))
