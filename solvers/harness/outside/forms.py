"""The forms in which outside solvers take a puzzle and give an answer."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from string import ascii_uppercase
from typing import Any

from solvers.formats.lines import long_words, short_words
from solvers.formats.rows import row_of
from solvers.formats.symbols import BadSymbol, canonical, digits_of, is_cell, is_full
from solvers.grid import SYMBOLS, Grid, line_of
from solvers.harness.run import Verdict
from solvers.harness.workers.entrant import Claim


def _labels(size: int) -> list[str]:
    return [f"{row}{column}" for row in ascii_uppercase[:size] for column in range(1, size + 1)]


def _array(grid: Grid) -> Any:
    import numpy as np

    return np.array(grid.rows())


ARGUMENTS: dict[str, Callable[[Grid], Any]] = {
    "rows": Grid.rows,
    "chars": lambda grid: [[SYMBOLS[digit] for digit in row] for row in grid.rows()],
    "line": lambda grid: grid.line().replace(".", "0"),
    "dots": Grid.line,
    "numpy": _array,
    "a1": lambda grid: dict(zip(_labels(grid.size), grid.cells, strict=True)),
}


def as_text(grid: Grid, takes: str | None) -> str:
    """For a program. A form that is not text gives the default, one line with dots."""
    if takes == "rows":
        return "\n".join(" ".join(map(str, row)) for row in grid.rows())
    if takes == "chars":
        return "\n".join(map("".join, ARGUMENTS["chars"](grid)))
    return ARGUMENTS["line"](grid) if takes == "line" else grid.line()


def symbols_of(value: Any, size: int) -> Sequence[str] | None:
    """The cells of a grid of this size in any of the forms, or None if it is no such grid."""
    value = value.cells if isinstance(value, Grid) else value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        return value.strip() if len(value.strip()) == size * size else last_full_grid(value, size)
    if isinstance(value, Mapping) and all(label in value for label in _labels(size)):
        value = [value[label] for label in _labels(size)]
    if not isinstance(value, list | tuple):
        return None
    if len(value) == size and all(hasattr(row, "__len__") and len(row) == size for row in value):
        value = [cell for row in value for cell in row]
    return [str(cell) for cell in value] if len(value) == size * size else None


def last_full_grid(text: str, size: int) -> Sequence[str] | None:
    """Unlike a puzzle file, a program's output may hold anything around the grid."""
    rows: deque[Sequence[str]] = deque(maxlen=size)  # the last grid, read from the bottom up
    for line in reversed(text.splitlines()):
        row = row_of(0, line)
        cells = (
            [c for c in row.cells if is_cell(c) and c not in ":="] if row and not row.filler else []
        )
        if len(cells) == size:
            rows.appendleft(cells)
        stacked = [cell for row_cells in rows for cell in row_cells]
        for grid in (*reversed(long_words(line) or short_words(line)), cells, stacked):
            if len(grid) == size * size and is_full(grid):
                return grid
    return None


def no_solution(seconds: float) -> Claim:
    return Claim(Verdict.UNSOLVABLE, seconds, exhausted=True)


def claim_from(symbols: Sequence[str], seconds: float) -> Claim:
    if {canonical(symbol) for symbol in symbols} == {"-1"}:
        return no_solution(seconds)
    try:
        return Claim(Verdict.SOLVED, seconds, [line_of(bytes(digits_of(symbols)))])
    except BadSymbol as error:
        return Claim(Verdict.WRONG, seconds, message=str(error))
