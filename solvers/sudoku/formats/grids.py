"""Grids drawn over several lines: gather rows until they make whole puzzles."""

from collections.abc import Iterator

from solvers.errors import PuzzleError
from solvers.sudoku.formats.causes import COORDINATES
from solvers.sudoku.formats.frames import grids_in, usual_width
from solvers.sudoku.formats.items import Entry, Flaw, Item
from solvers.sudoku.formats.lines import LONGEST_ROW
from solvers.sudoku.formats.rows import Row
from solvers.sudoku.formats.symbols import BLANKS, canonical, is_full
from solvers.sudoku.shapes import BOXLESS, SIZE_BY_CELLS, SIZES, size_of

MAX_BLOCK = 20_000  # rows held back while no blank line or title says where a grid ends
_SMALL = BLANKS | {"1", "2", "3", "4"}


class Assembler:
    """Takes rows, borders and blank lines in order, and yields what they add up to."""

    def __init__(self, *, boxless: bool = False) -> None:
        self.sizes, self.boxless = SIZES + BOXLESS if boxless else SIZES, boxless
        self.rows: list[Row] = []
        self.real = 0  # rows that are no fillers
        self.last_gap = 0  # rows before the latest blank line
        self.bordered = False
        self.found_any = False

    def add(self, row: Row) -> Iterator[Item]:
        row.after_border, self.bordered = self.bordered, False
        if len(row.cells) > LONGEST_ROW and not row.filler and not _is_padded(row):
            yield from self.close()
            yield whole_puzzle(row)
            return
        before = self.rows[-1] if self.rows else row
        is_new_width = len(before.cells) != len(row.cells) and not row.filler
        if is_new_width and not (row.has_bars or before.has_bars):
            if self.real == 1 and before.may_be_title:
                self._hold([])
            elif not before.filler and isinstance(found := self._read(self.rows), list):
                self._hold([])
                yield from found
        self.rows.append(row)
        self.real += not row.filler
        count = len(self.rows)
        overdue = count >= MAX_BLOCK and count % max(1, len(row.cells)) == 0
        if overdue or (count == 16 and _four_by_fours(self.rows)):
            yield from self.close()

    def border(self) -> Iterator[Item]:
        if self.bordered:  # the bottom of one frame and the top of the next
            yield from self.gap()
        self.bordered = True

    def gap(self) -> Iterator[Item]:
        """A blank line ends a grid that is whole, but may also part its bands or rows."""
        if self.last_gap == len(self.rows) or not self.real:
            return
        width, count = usual_width(self.rows), len(self.rows)
        if not (width == 16 and count < 16) and isinstance(found := self._read(self.rows), list):
            self._hold([])
            yield from found
        elif count < width:
            self.last_gap = count
        elif self._fell_short():
            yield from self._close_before_gap()
            yield from self.gap()
        else:
            yield from self.close()

    def _fell_short(self) -> bool:
        """Whether the rows before the last blank line are nearer to one grid than all of them."""
        width, count = usual_width(self.rows), len(self.rows)
        return 0 < self.last_gap < count and width - self.last_gap <= count - width

    def _close_before_gap(self) -> Iterator[Item]:
        before, after = self.rows[: self.last_gap], self.rows[self.last_gap :]
        self._hold(before)
        yield from self.close()
        self._hold(after)

    def close(self, *, end: bool = False) -> Iterator[Item]:
        """No more rows belong with these."""
        if self.real and self._fell_short() and isinstance(self._read(self.rows), Flaw):
            yield from self._close_before_gap()
        rows, real, self.bordered = self.rows, self.real, False
        self._hold([])
        if not real:
            # Borders and padding; but a file of nothing else may be one empty grid.
            if rows and end and not self.found_any:
                whole = len(rows) == 1 and len(rows[0].cells) in SIZE_BY_CELLS
                found = [whole_puzzle(rows[0])] if whole else self._read(rows)
                yield from found if isinstance(found, list) and len(found) == 1 else ()
        elif isinstance(found := self._read(rows), list):
            yield from found
        elif real > 1 or not any(row.may_be_title for row in rows if not row.filler):
            yield found

    def _hold(self, rows: list[Row]) -> None:
        self.rows, self.real, self.last_gap = rows, sum(not row.filler for row in rows), 0

    def _read(self, rows: list[Row]) -> list[Item] | Flaw:
        if fact := next((row for row in rows if row.is_coordinates), None):
            return Flaw(fact.line, COORDINATES)
        if _four_by_fours(rows):
            self.found_any = True
            return [whole_puzzle(row) for row in rows if not row.filler]
        found = grids_in(rows, self.sizes)
        self.found_any |= isinstance(found, list)
        return found


def _four_by_fours(rows: list[Row]) -> bool:
    """Lines of 16 are 4x4 puzzles, unless there are sixteen and some symbol exceeds 4."""
    if usual_width(rows) != 16 or any(row.has_bars and len(row.cells) != 16 for row in rows):
        return False
    real = [row for row in rows if not row.filler]
    small = sum(set(map(canonical, row.cells)) <= _SMALL for row in real)
    if len(rows) < 16:
        return small >= len(real) / 2 > 0 or (len(real) == 1 and not real[0].may_be_title)
    if small < len(real) or not real or any(row.after_border and row.has_bars for row in rows):
        return False
    # Spaced out, they are more likely one sparse 16x16, as long as no row repeats a digit.
    givens = [[cell for cell in map(canonical, row.cells) if cell not in BLANKS] for row in real]
    packed = all(len(row.text.strip()) == 16 for row in real)
    return packed or any(len(set(row)) < len(row) for row in givens)


def _is_padded(row: Row) -> bool:
    """Whether a long row is a row of a grid after all, with a label or a sheet's margins."""
    filled = [column for column, cell in enumerate(row.cells) if cell]
    near_miss = any(abs(len(row.cells) - count) <= 1 for count in SIZE_BY_CELLS if count > 25)
    return not near_miss and filled[-1] - filled[0] <= LONGEST_ROW


def whole_puzzle(row: Row) -> Entry | Flaw:
    """A whole puzzle in one row of cells, perhaps followed by its solution."""
    if row.is_coordinates:
        return Flaw(row.line, COORDINATES)
    cells, half = row.cells, len(row.cells) // 2
    if len(cells) - 1 in SIZE_BY_CELLS and not cells[-1] and "" not in cells[:-1]:
        cells = cells[:-1]
    if 2 * half == len(cells) and half in SIZE_BY_CELLS and is_full(cells[half:], cells[:half]):
        return Entry(row.line, cells[:half], cells[half:])
    try:
        size_of(len(cells))
    except PuzzleError as error:
        return Flaw(row.line, str(error))
    return Entry(row.line, cells)
