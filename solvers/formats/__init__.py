"""Text to puzzles: one-line puzzles and plain grids."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from solvers.errors import PuzzleError
from solvers.grid import SYMBOLS, Box, Grid, cell_name, size_of

GridLike = Grid | str | Iterable[Any]


@dataclass(frozen=True, slots=True)
class Puzzle:
    name: str
    grid: Grid
    solution: Grid | None = None
    level: str = ""


def as_grid(grid: GridLike) -> Grid:
    if isinstance(grid, Grid):
        return grid
    return parse(grid) if isinstance(grid, str) else Grid(grid)


def parse(text: str, *, box: Box | None = None) -> Grid:
    symbols = re.sub(r"[\s|+-]", "", text).upper().replace("0", ".")
    size = size_of(len(symbols))
    for cell, symbol in enumerate(symbols):
        if symbol not in SYMBOLS[: size + 1]:
            raise PuzzleError(f"{cell_name(cell, size)} holds {symbol!r}")
    return Grid([SYMBOLS.index(symbol) for symbol in symbols], box=box)


def read_puzzles(path: str | PathLike[str], *, box: Box | None = None) -> Iterator[Puzzle]:
    rows: list[str] = []
    level, count = "", 0
    with open(path, encoding="utf-8", errors="replace") as file:
        for number, line in enumerate(file, 1):
            if line.startswith("# level:"):
                level = line[8:].split()[0]
            if row := re.sub(r"#.*|[\s|+-]", "", line):
                rows.append(row)
                if len(row) > 25 or len(rows) == len(row) or re.fullmatch("[.0-4]{16}", row):
                    try:
                        grid = parse("".join(rows), box=box)
                    except PuzzleError as error:
                        raise PuzzleError(f"{path}, line {number}: {error}") from None
                    rows, count = [], count + 1
                    yield Puzzle(f"{Path(path).name}:{count}", grid, level=level)
    if rows or not count:
        raise PuzzleError(f"{path}: ends without a whole puzzle")
