"""CSV and TSV: split a line into fields, and see whether they are a row of cells."""

import csv
import re
from collections.abc import Sequence

from solvers.sudoku.formats.items import Entry, Flaw, Item, role_of
from solvers.sudoku.formats.lines import LONGEST_ROW, entries, short_words
from solvers.sudoku.formats.rows import Row
from solvers.sudoku.formats.symbols import are_rows, is_cell, is_full, mostly_cells

_QUOTED = re.compile(r'"[^"]*"')
_ASIDE = re.compile(r"\s(#|//|%).*")


def fields_of(text: str) -> list[str]:
    """Split at the commonest separator outside quotes."""
    bare = _QUOTED.sub("", text)
    separator = max(",;\t", key=bare.count)
    if separator == "," and bare.count(",") <= bare.count(";") + 1 and ";" in bare:
        separator = ";"  # decimal commas
    if separator not in bare:
        return [text]
    try:
        text = text if '"' in text else _ASIDE.sub("", text)
        return next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error:
        return [text]


def row_of_fields(line: int, fields: Sequence[str]) -> Row | None:
    """A cell a field, an empty field being a blank."""
    cells = [field.strip().strip("'[]{}()=\"").strip() for field in fields]
    if len(cells) > LONGEST_ROW + 1:  # a whole puzzle: drop a name or level at either end
        kept = [index for index, cell in enumerate(cells) if is_cell(cell)]
        cells = cells[kept[0] : kept[-1] + 1] if kept else []
    if are_rows(cells):
        return None
    filled = sum(map(bool, cells))
    words = sum(not is_cell(cell) for cell in cells)
    # One word may be a damaged cell among others, or a remark after the last.
    one_word = words == 1 and (filled > 2 or (len(cells) > 9 and not is_cell(cells[-1])))
    if len(cells) < 4 or not (mostly_cells(cells) or one_word) or short_words(" ".join(cells)):
        return None
    may_be_title = len(cells) < 9 and (filled == 1 or words > 0)
    return Row(line, cells, may_be_title=may_be_title, filler=set(cells) <= {"", "-"})


class Columns:
    """What a table's header promises, so that a row that lacks its puzzle is not passed over."""

    def __init__(self) -> None:
        self.roles: list[str | None] = []  # of the header's columns
        self.paired = False

    def title(self, line: int, fields: Sequence[str]) -> list[Item]:
        """See a line with no puzzle in it."""
        if sum(map(bool, fields)) > 1 and "puzzle" in (roles := list(map(role_of, fields))):
            self.roles, self.paired = roles, "solution" in roles
        elif len(fields) == len(self.roles) and all(map(str.strip, fields[:2])):
            column = self.roles.index("puzzle")
            if column or self.paired:
                return [Flaw(line, f"{fields[column][:30]!r} is not a puzzle")]
        return []

    def entries(self, line: int, text: str, words: list[str]) -> list[Item]:
        """The puzzles among the words of one line."""
        items = entries(line, words)
        if len(items) == 1 and isinstance(entry := items[0], Entry):
            if entry.solution:
                self.paired = True
            elif self.paired and re.search("[,;\t]", text) and is_full(entry.symbols):
                return [Flaw(line, "this row has a solution but no puzzle")]
        return items
