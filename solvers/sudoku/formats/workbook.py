"""An .xlsx workbook: each sheet is read as a table."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import repeat
from operator import is_not
from typing import Any

import openpyxl

from solvers.sudoku.formats.decoding import undo_typography
from solvers.sudoku.formats.items import MAX_WHOLE, TOO_LARGE, Heading, Item, Unreadable
from solvers.sudoku.formats.scanner import Scanner
from solvers.sudoku.formats.symbols import canonical

MAX_CELLS = 5_000_000
MARGIN = 50  # more empty rows or columns than this cannot be part of a grid
EXACT_DIGITS = 15  # Excel turns any further digits of a number into zeros
NOT_COMPUTED = "uncomputed formula"  # no blank, and so an error in a grid

Rows = dict[int, list[str]]  # by number


def items_in(data: bytes) -> Iterator[Item]:
    for title, rows in _sheets(data).items():
        yield Heading(sheet=title)
        # A sheet does not store the empty rows and columns at the end of a grid.
        width = max(map(len, rows.values()), default=0)
        numbers = (canonical(cell) for row in rows.values() for cell in row if cell.isdecimal())
        if 6 < width < 9 and "9" in numbers:
            width = 9
        rows |= {number: [] for number in range(max(rows, default=0) + 1, min(width, MARGIN) + 1)}
        scanner = Scanner()
        for number, row in rows.items():
            padding = [""] * min(width - len(row), 2 * MARGIN)
            yield from scanner.sheet_row(number, row + padding)
        yield from scanner.assembler.close()
        yield from () if scanner.assembler.found_any else scanner.short_links


def _sheets(data: bytes) -> dict[str, Rows]:
    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_WHOLE:
            raise Unreadable(0, TOO_LARGE)
        with warnings.catch_warnings(action="ignore"):  # about styles and the like
            values, formulas = (
                openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=computed)
                for computed in (True, False)
            )
            with closing(values), closing(formulas):
                return {s.title: _rows(s, formulas[s.title]) for s in values.worksheets}
    except Unreadable:
        raise
    except Exception as error:  # a damaged workbook can raise nearly anything
        reason = str(error.__cause__ or error).partition("\n")[0]
        raise Unreadable(0, f"this zip file is not a readable .xlsx workbook ({reason})") from None


def _rows(values: Any, formulas: Any) -> Rows:
    """Without the far empty cells that a colour or a border makes a sheet store."""
    values.reset_dimensions()  # some programs store a wrong extent
    formulas.reset_dimensions()
    rows: Rows = {}
    cells = last_filled = 0
    for number, (row, sources) in enumerate(zip(values.rows, formulas.values, strict=True), 1):
        if (cells := cells + max(len(row), 1)) > MAX_CELLS:
            raise Unreadable(0, f"sheet {values.title!r} spans more than {MAX_CELLS:,} cells")
        end = bytes(map(is_not, sources, repeat(None))).rfind(1) + 1
        last_filled = number if end else last_filled
        if number <= last_filled + MARGIN:
            width = len(row) if len(row) <= end + 2 * MARGIN else end
            rows[number] = list(map(_text, row[:width], sources))
    return rows


def _text(cell: Any, source: object) -> str:
    if (value := cell.value) is None:  # a formula that came out empty has the type "str"
        return "" if source is None or cell.data_type == "str" else NOT_COMPUTED
    if isinstance(value, int | float) and abs(value) >= 10**EXACT_DIGITS:
        return f"{value:.1E}"
    return undo_typography(str(value))
