"""Wide tables: a puzzle a row and a cell a field, under a header that numbers the cells.

Only such a header can tell an id or a rating from a cell. Without one, a row with a field too
many is an error.
"""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from solvers.sudoku.formats.grids import whole_puzzle
from solvers.sudoku.formats.items import Entry, Flaw
from solvers.sudoku.formats.lines import LONGEST_ROW
from solvers.sudoku.formats.rows import Row
from solvers.sudoku.shapes import SIZE_BY_CELLS

_NUMBER = re.compile(r"[0-9]+")
# A puzzle, or one with its solution. Sixteen numbered columns belong to a 16x16 grid.
_RUNS = {count * grids for count in SIZE_BY_CELLS if count > LONGEST_ROW for grids in (1, 2)}


class WideHeader(NamedTuple):
    fields: int
    cells: list[int]  # the columns that hold them, in order

    def row(self, line: int, fields: Sequence[str]) -> Entry | Flaw | None:
        """None for a line that is no row of this table."""
        border = not "".join(fields).strip("-=_* ")  # or an empty row
        if len(fields) <= LONGEST_ROW or border or header_in(fields):
            return None
        # A trailing separator may come or go, but not where a lost field could pass for one.
        if len(fields) == self.fields + 1 and not fields[-1] and all(fields[:-1]):
            fields = fields[:-1]
        if len(fields) != self.fields:
            return Flaw(line, f"this row has {len(fields)} fields, its header {self.fields}")
        return whole_puzzle(Row(line, [fields[column].strip() or "." for column in self.cells]))


def header_in(fields: Sequence[str]) -> WideHeader | None:
    """Look for a run of labels that differ only in their numbers: 0-80, c1-c81 or r1c1-r9c9."""
    labels = [field.strip() for field in fields]
    if len(set(labels)) < min(_RUNS):
        return None
    runs = []
    for shape, run in groupby(range(len(labels)), lambda column: _NUMBER.sub("0", labels[column])):
        columns = list(run)
        if len({labels[column] for column in columns}) == len(columns) > LONGEST_ROW:
            if shape.count("0") == 1:  # some programs sort c10 before c2
                columns.sort(key=lambda column: (len(labels[column]), labels[column]))
            runs.append(columns)
    # A run that has lost a column still counts where an id or a solution could take its place.
    if runs and _RUNS & {len(labels), *map(len, runs)}:
        return WideHeader(len(labels), [column for run in runs for column in run])
    return None
