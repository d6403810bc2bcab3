"""Recognise a grid in whatever a solver leaves behind: a value, an object, or text."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

from solvers.errors import PuzzleError
from solvers.lab.outside.forms import labels
from solvers.sudoku.formats.symbols import digits_of, is_cell, is_full
from solvers.sudoku.grid import SYMBOLS, Grid, first_clash, grid_of, line_of

Symbols = Sequence[str]

DEEPEST = 3  # as in returned[0].sudoku.board
WIDEST = 8  # items of a tuple or list that are looked into


def grids_within(
    place: str, value: Any, puzzle: Grid, wanted: str, depth: int = DEEPEST
) -> Iterator[tuple[str, Symbols]]:
    """The grids in a value, each with its place. Given a `wanted` place, go only towards that."""
    with suppress(Exception):  # their objects may raise anything when looked at
        if symbols := symbols_of(value, puzzle):
            yield place, symbols
        elif depth:
            for step, part in _parts(value):
                if not wanted or wanted.startswith(place + step):
                    yield from grids_within(place + step, part, puzzle, wanted, depth - 1)


def _parts(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list | tuple):
        yield from ((f"[{index}]", item) for index, item in enumerate(value[:WIDEST]))
    elif isinstance(value, dict):
        yield from ((f"[{k!r}]", v) for k, v in list(value.items())[:WIDEST] if isinstance(k, str))
    else:
        names = [*getattr(value, "__dict__", ()), *getattr(value, "__slots__", ())]
        for name in sorted(names, key=lambda name: "sol" not in name.lower()):
            part = getattr(value, name, None)
            if not (name.startswith("__") or callable(part) or isinstance(part, ModuleType)):
                yield f".{name}", part


def symbols_of(value: Any, puzzle: Grid) -> Symbols | None:
    """The cells of a grid of the puzzle's size in any of the forms, or None if it is none."""
    size = puzzle.size
    value = value.cells if isinstance(value, Grid) else value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        return value.strip() if len(value.strip()) == size * size else answer_in(value, puzzle)
    if isinstance(value, Mapping) and len(value) >= size * size:
        keys = labels(size) if labels(size)[-1] in value else sorted(value)
        value = [value[key] for key in keys]
    if not isinstance(value, list | tuple):
        return None
    if len(value) == size and all(hasattr(row, "__len__") and len(row) == size for row in value):
        value = [cell for row in value for cell in row]
    if len(value) != size * size:
        return None
    symbols = [_symbol(cell, size) for cell in value]
    return symbols if 2 * sum(map(is_cell, symbols)) > len(symbols) else None


def _symbol(cell: Any, size: int) -> str:
    """A cell may be an object with a value, or a domain, which is filled once it has one item."""
    cell = getattr(cell, "value", cell)
    is_digit_string = isinstance(cell, str) and size <= 9 and cell.isdigit() and "0" not in cell
    if is_digit_string or isinstance(cell, list | tuple | set | frozenset):
        return str(*cell) if len(cell) == 1 else "."
    return str(cell).strip() or "."


def line_from(symbols: Symbols) -> str | None:
    """None if some symbol is no digit of this grid."""
    with suppress(PuzzleError):
        return line_of(bytes(digits_of(symbols)))
    return None


def solves(symbols: Symbols, puzzle: Grid) -> bool:
    """Only to choose among several grids. The judge has the last word."""
    line = line_from(symbols)
    if not line or not re.fullmatch(_pattern(puzzle), line):
        return False
    return not first_clash(grid_of(line, puzzle))


def keeps_givens(symbols: Symbols, puzzle: Grid) -> bool:
    """Nearly all of them."""
    pairs = zip(puzzle.cells, symbols, strict=True)
    kept = [symbol in (str(given), SYMBOLS[given]) for given, symbol in pairs if given]
    return sum(kept) >= 0.9 * len(kept)


def builds_on(symbols: Symbols, puzzle: Grid) -> bool:
    """Whether it keeps the givens, and fills some blank."""
    pairs = zip(puzzle.cells, symbols, strict=True)
    filled = any(is_full([symbol]) and symbol.isalnum() for given, symbol in pairs if not given)
    return filled and keeps_givens(symbols, puzzle)


def _pattern(puzzle: Grid) -> str:
    return puzzle.line().replace(".", "[^.]")


def answer_in(text: str, puzzle: Grid) -> Symbols | None:
    """The last full grid. Failing a solution there, digits in any dress that fit the givens.

    Last of all, a grid that it has begun to fill.
    """
    if len(text) < len(puzzle.cells):
        return None
    last = last_grid(text, puzzle.size, is_full)
    if last and solves(last, puzzle):
        return last
    digits = re.sub(r"[^1-9]", "", text)
    fitting = re.findall(f"(?=({_pattern(puzzle)}))", digits)[-1000:]
    right = (grid for grid in reversed(fitting) if solves(grid, puzzle))
    found = next(right, last or (fitting[-1] if fitting else None))
    return found or last_grid(text, puzzle.size, lambda grid: builds_on(grid, puzzle))


def last_grid(text: str, size: int, is_wanted: Callable[[Symbols], bool]) -> Symbols | None:
    """Unlike a puzzle file, a program's output may hold anything around the grid."""
    from solvers.sudoku.formats.lines import (
        long_words,
        short_words,
    )  # slow to load, and rarely needed
    from solvers.sudoku.formats.rows import row_of

    rows: deque[Symbols] = deque(maxlen=size)  # the last grid, read from the bottom up
    for line in reversed(text.splitlines()):
        row = row_of(0, line)
        cells = (
            [c for c in row.cells if is_cell(c) and c not in ":="] if row and not row.filler else []
        )
        if len(cells) == size:
            rows.appendleft(cells)
        stacked = [cell for row_cells in rows for cell in row_cells]
        for grid in (*reversed(long_words(line) or short_words(line)), cells, stacked):
            if len(grid) == size * size and is_wanted(grid):
                return grid
    return None
