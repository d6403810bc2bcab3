"""Lists and mappings with their line numbers, and the way to them from strict JSON.

A JSON list is checked by the library one item at a time, and each item stays as text until it is
needed. So memory stays near the size of the file.
"""

import json
import re
import sys
from dataclasses import dataclass, field
from itertools import accumulate

from solvers.sudoku.formats.decoding import undo_typography
from solvers.sudoku.formats.items import MAX_NESTING, Unreadable
from solvers.sudoku.shapes import SIZE_BY_CELLS

CLOSERS = {"[": "]", "{": "}", "(": ")"}
_CELL = r"""(?:-1|[1-9]?[0-9]|null|"[0-9.]")"""
_ROW = rf"\[\s*+{_CELL}(?:\s*+,\s*+{_CELL}){{3,624}}+\s*+\]"
GRID = re.compile(rf"\[\s*+{_ROW}(?:\s*+,\s*+{_ROW}){{3,24}}+\s*+\]|{_ROW}")
_NINE_STRINGS = re.compile(r'\[\s*+"[0-9.]{9}"(?:\s*+,\s*+"[0-9.]{9}"){8}\s*+\]')
_MORE_EMPTIES = re.compile(r"(?:\s*+,\s*+(?:\[\]|\{\}))*+")
_ONLY_CELLS = str.maketrans("", "", ' \t\n\r"[]')
_MARK = re.compile(r"\s*+([,:\]}]?)\s*+")
_decode = json.JSONDecoder().raw_decode


@dataclass(slots=True)
class Group:
    """A list or a mapping."""

    line: int
    closer: str = ""
    values: list["Value"] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    keys: dict[int, str] = field(default_factory=dict)  # by the index of their values

    def pairs(self) -> list[tuple[str, "Value"]]:
        """Each value after its key, which is empty where it has none."""
        return [(self.keys.get(index, ""), value) for index, value in enumerate(self.values)]


@dataclass(slots=True)
class JsonText:
    """A list or a mapping in strict JSON, still as text."""

    line: int
    text: str
    depth: int = 0

    @property
    def is_grid(self) -> bool:
        """Whether it is surely one whole grid. A flat list of 16 may be a row, so it is not."""
        if not GRID.fullmatch(text := self.text):
            return bool(_NINE_STRINGS.fullmatch(text))
        if not (rows := [row.count(",") for row in text.split("]")[:-2]]):
            return text.count(",") + 1 in SIZE_BY_CELLS and text.count(",") > 25
        size = len(rows)  # sixteen rows may also be sixteen 4x4 puzzles, if no digit is above 4
        is_clear = size != 16 or bool(re.search(r"[5-9]|\d\d", text))
        return {rows[0] + 1, *rows[1:]} == {size} and size * size in SIZE_BY_CELLS and is_clear

    def symbols(self) -> str | list[str]:
        """Of a grid, without opening it."""
        cells = self.text.translate(_ONLY_CELLS)
        joined = cells.replace(",", "")  # right for nine strings, and if each cell is one symbol
        return joined if cells.count(",") in (8, len(joined) - 1) else cells.split(",")

    def row_lines(self) -> list[int]:
        """For an error to name, where each row of a grid has a line of its own."""
        rows = self.text[1:].split("[")[:-1] if self.text.count("\n") < 27 else []
        return list(accumulate((row.count("\n") for row in rows), initial=self.line))[1:]


Value = Group | JsonText | str


def opened(value: Value) -> Value:
    """Split JSON that is still text, unless it is a grid, which is quicker to read as text."""
    if isinstance(value, JsonText) and not value.is_grid:
        return split(value.text, 0, value.line, value.depth)[0]
    return value


def check_depth(depth: int, line: int) -> None:
    if depth > MAX_NESTING:
        raise Unreadable(line, f"brackets nest deeper than {MAX_NESTING}")


def split(text: str, start: int, line: int, depth: int = 0) -> tuple[Group, int]:
    """The JSON list or mapping at `start`, and where it ends. ValueError if it is not strict."""
    check_depth(depth + 1, line)
    group, counted = Group(line, CLOSERS[text[start]]), start
    is_mapping, (mark, at) = group.closer == "}", _mark(text, start + 1)
    while mark == ("," if group.values else ""):
        if is_mapping:
            key, end = _decode(text, at)
            mark, at = _mark(text, end)
            if mark != ":" or not isinstance(key, str):
                raise ValueError("no key")
            group.keys[len(group.values)] = sys.intern(undo_typography(key))
        if breaks := text.count("\n", counted, counted := at):
            line += breaks
        value: Value
        if is_mapping and text.startswith(("[", "{"), at) and not GRID.match(text, at):
            value, end = split(text, at, line, depth + 1)  # it may hold all the rest of the file
        else:
            data, end = _decode(text, at)
            value = undo_typography(data) if type(data) is str else text[at:end]
            if type(data) in (list, dict):
                value = JsonText(line, text[at:end], depth + 1)
                if not (data or depth or is_mapping) and (run := _MORE_EMPTIES.match(text, end)):
                    end = run.end()  # in the outermost list, a run of them says no more than one
        group.values.append(value)
        group.lines.append(line)
        mark, at = _mark(text, end)
    if mark != group.closer:
        raise ValueError("not closed")
    return group, text.rindex(mark, 0, at) + 1


def _mark(text: str, at: int) -> tuple[str, int]:
    """The punctuation here, if any, and where the next value starts."""
    found = _MARK.match(text, at)
    assert found
    return found[1], found.end()
