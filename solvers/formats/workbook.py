"""An .xlsx workbook: each sheet is read as a table."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import openpyxl

from solvers.formats.decoding import plain
from solvers.formats.items import MAX_WHOLE, TOO_LARGE, Heading, Item, Unreadable
from solvers.formats.scanner import Scanner

MAX_CELLS = 5_000_000
EXACT_DIGITS = 15  # Excel turns any further digits of a number into zeros


def items_in(stream: io.BufferedReader) -> Iterator[Item]:
    for title, rows in _sheets(stream.read(MAX_WHOLE + 1)).items():
        yield Heading(sheet=title)
        # A sheet does not store the empty rows and columns at the end of a grid.
        digits = [int(cell) for row in rows for cell in row if cell.isdecimal() and len(cell) < 3]
        width = max(map(len, rows), default=0)
        width = 9 if 6 < width < 9 and 9 in digits else width
        rows += [[]] * (width - len(rows))
        scanner = Scanner()
        for number, row in enumerate(rows, 1):
            yield from scanner.sheet_row(number, row + [""] * (width - len(row)))
        yield from scanner.assembler.close()
        yield from () if scanner.assembler.found_any else scanner.short_links


def _sheets(data: bytes) -> dict[str, list[list[str]]]:
    try:
        if len(data) > MAX_WHOLE:
            raise Unreadable(0, TOO_LARGE)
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


def _rows(values: Any, formulas: Any) -> list[list[str]]:
    values.reset_dimensions()  # some programs store a wrong extent
    formulas.reset_dimensions()
    rows: list[list[str]] = []
    width = 1
    for row, sources in zip(values.values, formulas.values, strict=True):
        width = max(width, len(row))
        if width * len(rows) > MAX_CELLS:
            raise Unreadable(0, f"sheet {values.title!r} spans more than {MAX_CELLS:,} cells")
        rows.append([_text(value, source) for value, source in zip(row, sources, strict=True)])
    return rows


def _text(value: object, source: object) -> str:
    if value is None:  # a formula that was never computed is no blank
        return "" if source is None or '""' in str(source) else "formula"
    if isinstance(value, int | float) and abs(value) >= 10**EXACT_DIGITS:
        return f"{value:.1E}"
    return plain(str(value))
