"""The ways in: text, a stream, a file or a folder."""

import io
import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from solvers.errors import PuzzleError, loaded
from solvers.model.foreign import refuse_foreign
from solvers.model.model import Model
from solvers.sudoku.formats.decoding import Lines, decoded, unpacked
from solvers.sudoku.formats.items import MAX_WHOLE, TOO_LARGE, Item, Unreadable
from solvers.sudoku.formats.litter import is_litter
from solvers.sudoku.formats.puzzles import Puzzle, Reading
from solvers.sudoku.formats.scanner import Scanner
from solvers.sudoku.formats.symbols import digits_of
from solvers.sudoku.grid import Grid, GridLike, trusted_grid
from solvers.sudoku.shapes import Box, size_of

_BINARY = {b"PK\x03\x04": ("workbook", "reading .xlsx"), b"\x93NUMPY": ("arrays", "reading .npy")}


def parse(text: str, *, box: Box | None = None, ignore_words: bool = False) -> Grid:
    """The one puzzle in a text, in any form that `read_puzzles` takes."""
    return parse_puzzle(text, Reading("", "", box, keep_clash=True, ignore_words=ignore_words)).grid


def parse_puzzle(text: str, reading: Reading, *, boxless: bool = False) -> Puzzle:
    if not isinstance(text, str):
        raise PuzzleError(f"parse takes text, not {type(text).__name__}")
    items = Scanner(boxless=boxless).scan(Lines([io.StringIO(text, newline=None).read()]))
    first, *others = islice(reading.puzzles(items), 2)
    if others:
        raise PuzzleError("the text holds more than one puzzle: put it in a file to read them all")
    return first


def as_grid(grid: GridLike, *, ignore_words: bool = False) -> Grid:
    """A grid from text, numbers, or rows of symbols such as `[["5", "3", "."], ...]`."""
    if isinstance(grid, Grid | str):
        grid = grid if isinstance(grid, Grid) else parse(grid)
        return trusted_grid(grid.cells, grid.box, grid.rules) if ignore_words else grid
    if isinstance(grid, Model):
        raise PuzzleError("this takes a Sudoku grid, not a Model")
    rows = grid.tolist() if hasattr(grid, "tolist") else grid
    refuse_foreign(rows[0] if isinstance(rows, list | tuple) and rows else rows)
    if not isinstance(rows, list | tuple) or not rows:
        return Grid(rows)
    if all(isinstance(row, str | list | tuple) and len(row) == len(rows) for row in rows):
        rows = [cell for row in rows for cell in row]
    if not any(cell is None or isinstance(cell, str) for cell in rows):
        return Grid(rows)
    size_of(len(rows))
    return Grid(digits_of([str(cell).strip() for cell in rows]))


def as_problem(problem: GridLike | Model, *, ignore_words: bool = False) -> Grid | Model:
    return problem if isinstance(problem, Model) else as_grid(problem, ignore_words=ignore_words)


def read_puzzles(
    path: str | os.PathLike[str], *, box: Box | None = None, ignore_words: bool = False
) -> Iterator[Puzzle]:
    """Read a file, or each file in a folder, lazily. Raises PuzzleError at the first bad puzzle."""
    for name, file in files_in(Path(path)).items():
        with open(file, "rb") as stream:
            reading = Reading(name, str(file), box, ignore_words=ignore_words)
            yield from reading.puzzles(items_in(stream))


def items_in(
    stream: io.BufferedIOBase, *, bulk: bool = False, boxless: bool = False
) -> Iterator[Item]:
    """If the puzzles are to be `boxless`, text may also hold 5x5 grids, 7x7 and so on."""
    with unpacked(stream) as (head, rest):
        if reader := next((r for start, r in _BINARY.items() if head.startswith(start)), None):
            module = loaded(f"solvers.sudoku.formats.{reader[0]}", reader[1])
            if len(data := head + rest.read(MAX_WHOLE)) > MAX_WHOLE:
                raise Unreadable(0, TOO_LARGE)
            yield from module.items_in(data)
        elif head.startswith(b"\xd0\xcf\x11\xe0"):
            raise Unreadable(0, "this is an old .xls or an encrypted workbook: save it as .xlsx")
        else:
            yield from Scanner(bulk=bulk, boxless=boxless).scan(Lines(decoded(head, rest)))


def files_in(path: Path) -> dict[str, Path]:
    """A file, or a folder's files by name: 2.txt before 10.txt, and no hidden or lock files."""
    if not path.is_dir():
        return {path.name: path}
    names = [file.relative_to(path) for file in path.rglob("*") if file.is_file()]
    names = [name for name in names if not any(p[0] == "." or is_litter(p) for p in name.parts)]
    if not names:
        raise PuzzleError(f"{path}: the folder holds no files")
    names.sort(key=lambda name: re.sub(r"\d+", lambda run: run[0].zfill(20), name.as_posix()))
    return {name.as_posix(): path / name for name in names}
