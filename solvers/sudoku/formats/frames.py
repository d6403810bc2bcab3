"""Find the grids in a block of rows: past labels, borders and the empty margins of a sheet."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from string import ascii_uppercase
from typing import NamedTuple

from solvers.sudoku.formats.items import Entry, Flaw, Item
from solvers.sudoku.formats.rows import Row, by_column
from solvers.sudoku.formats.symbols import BLANKS, canonical, extends, is_cell, is_full
from solvers.sudoku.shapes import SIZES, Box

FEWEST_GIVENS = 17  # of a 9x9 with one solution


class Frame(NamedTuple):
    """Where square grids lie in a block of rows, one below another."""

    size: int
    left: int  # the first column of every grid
    tops: Sequence[int]  # the first row of each
    is_tight: bool = False  # no grid has an empty row or column at its edges
    covers_all: bool = False  # no row or column of the block is left over


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows if not row.filler)
    return widths.most_common(1)[0][0] if widths else len(rows[0].cells)


def grids_in(rows: list[Row], sizes: Sequence[int]) -> list[Item] | Flaw:
    """Every row must be accounted for: a block is read whole, or not at all."""
    choices = list(_row_choices(rows))
    for choice in choices:
        if pair := _beside_solution(choice):
            return [pair]
        for body in _without_labels(_without_notes(choice)):
            frames = _frames(body, sizes)
            if len(frames) > 1:
                cause = "empty rows or columns leave it unclear where the grid lies"
                return Flaw(rows[0].line, f"{cause}: write its blanks as 0")
            if frames:
                found = _entries(body, frames[0])
                empty = {row.line for row in rows if row.cells and not any(row.cells)}
                if isinstance(found, Flaw):
                    return found
                if not any(_lost_a_row(entry, empty) for entry in found):
                    return [*found]
    return _why_no_grid(choices[0] or rows)


def _lost_a_row(grid: Entry, empty_lines: set[int]) -> bool:
    """Where blanks are empty fields, an empty line is a row too, unless it parts two bands."""
    lines, size = grid.row_lines, len(grid.row_lines)
    dropped = empty_lines.intersection(range(lines[0], lines[-1])).difference(lines)
    gaps = sorted({bisect(lines, line) for line in dropped})  # how many rows stand above each
    if not gaps or "" not in grid.symbols:
        return False
    return size % gaps[0] != 0 or gaps != list(range(gaps[0], size, gaps[0]))


def _row_choices(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows, with those that hold no digit kept or dropped: the likeliest choice first."""
    real = [row for row in rows if not row.filler]
    used = {cell for row in real for cell in row.cells}
    if not real or any("" in row.cells for row in rows):
        yield _only(rows, [row for row in rows if not real or not any(row.cells) or not row.filler])
    width = usual_width(rows)
    full_width = [row for row in rows if row.filler and len(row.cells) == width]
    if blank_rows := [row for row in full_width if any(row.cells) and set(row.cells) <= used]:
        yield _only(rows, real + blank_rows)
    if real and all(row.has_bars for row in real) and not set(map(canonical, used)) & BLANKS:
        drawn = _only(rows, [row for row in rows if not (row.filler and row.cells)])
        headless = drawn[1:] if not drawn[0].cells and drawn[1:] and drawn[1].after_border else []
        for body in filter(None, (drawn, headless)):  # a Markdown table must have a header
            if all(row.has_bars for row in body) and (columns := by_column(body)):
                yield columns
    yield _only(rows, real)


def _only(rows: list[Row], kept: list[Row]) -> list[Row]:
    """The kept rows, each noting whether a border was dropped before it."""
    ids, bordered, result = set(map(id, kept)), False, []
    for row in rows:
        bordered |= row.after_border
        if id(row) in ids:
            result.append(replace(row, after_border=bordered))
            bordered = False
        else:
            bordered |= any(row.cells)
    return result


def _beside_solution(rows: list[Row]) -> Entry | None:
    """A grid with its solution drawn to the right. No one grid holds a digit twice in a row."""
    size = len(rows)
    if size not in SIZES or any(len(r.cells) < 2 * size or any(r.cells[size:-size]) for r in rows):
        return None
    puzzle = [cell for row in rows for cell in row.cells[:size]]
    solution = [cell for row in rows for cell in row.cells[-size:]]
    if not (is_full(solution, puzzle) and extends(puzzle, solution)):
        return None
    found = _entries(rows, Frame(size, 0, [0]))
    return None if isinstance(found, Flaw) else found[0]._replace(solution=solution)


def _without_notes(rows: list[Row]) -> list[Row]:
    """The rows less a last or first column that holds only words."""
    if len({len(row.cells) for row in rows}) != 1 or not rows[0].cells:
        return rows
    for end, kept in ((-1, slice(-1)), (0, slice(1, None))):
        column = [row.cells[end] for row in rows if row.cells and row.cells[end]]
        if len(column) > 1 and not any(map(is_cell, column)):
            rows = [replace(row, cells=row.cells[kept]) for row in rows]
    return rows


def _without_labels(rows: list[Row]) -> Iterator[list[Row]]:
    """The rows less any column headings and row numbers; and last, the rows as they are."""
    first = next((index for index, row in enumerate(rows) if not row.filler), 0)
    heads = list(map(canonical, rows[first].cells)) if rows else []
    named = sorted(heads) == list(ascii_uppercase[: min(9, len(heads))])
    if named and {len(row.cells) for row in rows} == {len(heads)}:  # lettered, in any order
        order = [heads.index(letter) for letter in sorted(heads)]
        rows = [replace(row, cells=[row.cells[column] for column in order]) for row in rows]
    headed = bool(rows) and _counts_up([cell for cell in rows[first].cells if cell])
    for body in ([rows[first + 1 :]] if headed else []) + [rows]:
        real = [row for row in body if not row.filler]
        if _counts_up([row.cells[0] for row in real if row.cells]):
            yield [replace(row, cells=row.cells[1:]) for row in body]
        yield body


def _counts_up(labels: list[str]) -> bool:
    labels = [canonical(label) for label in labels]
    numbers = [str(number) for number in range(len(labels) + 1)]
    runs = (numbers[:-1], numbers[1:], list(ascii_uppercase[: len(labels)]))
    return len(labels) >= 4 and labels in runs


def _frames(rows: list[Row], sizes: Sequence[int]) -> list[Frame]:
    """The likeliest frame, or all of them if it is unclear which empty fields are margins."""
    frames = list(_possible_frames(rows, sizes))
    tight = [frame for frame in frames if frame.is_tight]
    covering = [frame for frame in frames if frame.covers_all]
    symbols = [cell for row in rows for cell in row.cells if cell]
    used = set(map(canonical, set(symbols)))
    if used & {".", "-1"} or any(row.cells.count("0") > 1 for row in rows):
        # Blanks have a mark, so empty fields are margins, unless the grid needs them to be square.
        return (tight or covering)[:1]
    # A real 9x9 with a margin is far likelier than a 10x10 with empty edges.
    classic = [frame for frame in tight if frame.size == 9 and len(symbols) >= FEWEST_GIVENS]
    return (classic or covering or tight)[:1] or frames


def _possible_frames(rows: list[Row], sizes: Sequence[int]) -> Iterator[Frame]:
    """Every frame that holds all the filled fields."""
    filled = {index: row.cells for index, row in enumerate(rows) if any(row.cells)}
    if not filled:
        if len(rows) in sizes and all(len(row.cells) == len(rows) for row in rows):
            yield Frame(len(rows), 0, [0], covers_all=True)
        return
    columns = {column for cells in filled.values() for column, cell in enumerate(cells) if cell}
    widths = set(map(len, filled.values()))
    first, last, width = min(columns), max(columns), min(widths)
    # Trailing separators may come and go, but not where a lost field could pass for one.
    if len(widths) > 1 and any("" in cells[:width] for cells in filled.values()):
        return
    for size in sizes:
        if last - first < size <= width:
            lefts = _starts(first, last, size, width)
            for tops, left in product(_stackings(list(filled), size, len(rows)), lefts):
                edges_filled = all(top in filled and top + size - 1 in filled for top in tops)
                is_tight = edges_filled and size == last - first + 1
                covers_all = size == width and size * len(tops) == len(rows)
                yield Frame(size, left, tops, is_tight, covers_all)


def _starts(first: int, last: int, size: int, room: int) -> range:
    """Where a side of this size can start, so as to span `first` to `last` within the room."""
    return range(max(0, last + 1 - size), min(first, room - size) + 1)


def _stackings(filled: list[int], size: int, height: int) -> list[Sequence[int]]:
    """Each way to cover the filled rows with grids, as the top rows of those grids."""
    if filled[-1] - filled[0] < size:  # one grid is enough
        return [[top] for top in _starts(filled[0], filled[-1], size, height)]
    tops: list[int] = []
    for index in filled:
        if not tops or index >= tops[-1] + size:
            tops.append(index)
    if {top + size - 1 for top in tops} <= set(filled):  # each starts and ends on a filled row
        return [tops]
    back_to_back = height == size * len({index // size for index in filled})
    return [range(0, height, size)] if back_to_back else []


def _entries(rows: list[Row], frame: Frame) -> list[Entry] | Flaw:
    size, entries = frame.size, []
    for top in frame.tops:
        grid = rows[top : top + size]
        cut = [row.cells[frame.left : frame.left + size] for row in grid]
        symbols = [cell for cells in cut for cell in [*cells, *[""] * (size - len(cells))]]
        box = _drawn_box(grid)
        if box and box[0] * box[1] != size:
            cause = f"the borders draw {box[0]}x{box[1]} boxes"
            return Flaw(grid[0].line, f"{cause}, which do not fit a {size}x{size} grid")
        entries.append(Entry(grid[0].line, symbols, None, box, [row.line for row in grid]))
    return entries


def _drawn_box(rows: list[Row]) -> Box | None:
    size = len(rows)
    width = max(row.box_width for row in rows)
    bordered = [index for index, row in enumerate(rows) if index and row.after_border]
    height = bordered[0] if bordered else 0
    if height < 2 or size % height or bordered != list(range(height, size, height)):
        height = 0  # these borders part no bands
    if not (width or height):
        return None
    return height or size // width, width or size // height


def _why_no_grid(rows: list[Row]) -> Flaw:
    width, real = usual_width(rows), [row for row in rows if not row.filler] or rows
    if len(real) == 1:
        return Flaw(real[0].line, f"found {width} cells: neither a puzzle nor part of a grid")
    for row in real:
        if len(row.cells) != width:
            return Flaw(row.line, f"this row has {len(row.cells)} cells, the others {width}")
    for row in real:
        if words := [cell for cell in row.cells if not is_cell(cell)]:
            return Flaw(row.line, f"{words[0][:20]!r} is not a cell")
    span = f"lines {rows[0].line} to {rows[-1].line} hold {len(rows)} rows of {width} cells"
    if len(rows) == width and width not in SIZES:
        return Flaw(rows[0].line, f"{span}, but sizes are {', '.join(map(str, SIZES))}")
    return Flaw(rows[0].line, f"{span}, which do not make a square grid")
