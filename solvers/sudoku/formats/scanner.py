"""Decide, line by line, which reader a text needs. There is no format to detect up front, so a
title may stand above a table and a grid below a list.

    setters/       a link, or another form with extra rules: these are strict, so they come first
    lines.py       a long word is a whole puzzle
    tables.py      separated fields are a row of cells
    wide.py        or a whole puzzle, under a header that numbers its cells
    rows.py        a line of a drawn grid is a row of cells too
    grids.py       rows add up to grids
    structured.py  a bracket opens JSON or a list literal, which brackets.py parses
    markup.py      a tag opens XML

Anything else is a title.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, starmap

from solvers.sudoku.formats import brackets, lines, structured, wide
from solvers.sudoku.formats.causes import is_coordinates, likely_cause
from solvers.sudoku.formats.decoding import Lines, undo_typography
from solvers.sudoku.formats.grids import Assembler
from solvers.sudoku.formats.items import (
    MAX_LINE,
    TOO_LONG,
    BulkLines,
    Entry,
    Flaw,
    Heading,
    IsAGraph,
    Item,
    Unreadable,
    role_of,
)
from solvers.sudoku.formats.rows import Row, is_border, row_of
from solvers.sudoku.formats.setters import detect, iss
from solvers.sudoku.formats.tables import Columns, fields_of, row_of_fields
from solvers.sudoku.shapes import BOXLESS

# The lines that files of millions are made of. The general path gives the same, more slowly.
_BARE_PUZZLE = re.compile(r"([0-9.]{81})(?:,([1-9]{81}))?\n?")
# A dot or ten zeros tell a puzzle from a solution, and from a map of regions with the label 0.
_BULK_LINES = re.compile(r"(?:(?=[1-9]*+\.|(?:[1-9]*+0){10})[0-9.]{81}\n)++")
# 5x5, 7x7 and so on. A line of 25 with higher digits is a row of a 25x25.
_BOXLESS_PUZZLE = re.compile(
    "[0-5._*-]{25}" + "".join(rf"|[\w.*-]{{{n * n}}}" for n in BOXLESS[1:])
)
_BLANK_LINES = re.compile(r"(?: *+\n)++")
_WHOLE_ISS = re.compile(r"(?=\.).*\.[A-Z].*\.~|\.~.*\.[A-Z]")  # both givens and constraints
_LINK_OR_KILLER = re.compile(r"N4I|3x3:|[~^]")
_COMMENT = re.compile(r"\s*(#(?!N/A\b|[A-Z/0]{3,}[!?])|//|%)")  # but not a spreadsheet's #REF!
_LEVEL = re.compile(r"#\s*level:\s*([\w-]+)")
_BOX = re.compile(r"#\s*box:\s*(\d\d?)x(\d\d?)\b")
_BOX_HEADER = re.compile(r"(?:\d\d?[\s,;]+)?(\d\d?)[\s,;x]+(\d\d?)[\s,;]*")  # "3 2", or "6 3 2"
_SECTION = re.compile(r"\[([A-Za-z][\w ]+)\]")
_GRAPH = re.compile(r"(?m)^[ \t]*+p[ \t]+(edges?|col)[ \t]+\d+[ \t]+\d")
_MARKUP = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|opensudoku|\w+[^<>]*>\s*(<|$))")


class Scanner:
    def __init__(self, *, bulk: bool = False, boxless: bool = False) -> None:
        self.bulk = bulk
        self.assembler = Assembler(boxless=boxless)
        self.columns = Columns()
        self.wide: wide.WideHeader | None = None
        self.skipping = False  # inside a section such as [PencilMarks]
        self.json_lines = False
        self.short_links: list[Flaw] = []
        self.recent: deque[tuple[int, str]] = deque(maxlen=40)  # lines that the heuristics read

    def scan(self, source: Lines) -> Iterator[Item]:
        is_empty = True
        for item in self._scan(source):
            is_empty &= isinstance(item, Heading)
            yield self._explained(item) if isinstance(item, Flaw) else item
        why = self._explained(Flaw(self.recent[0][0], "")) if is_empty and self.recent else None
        if why and why.cause:
            yield why

    def _explained(self, problem: Flaw) -> Flaw:
        near = [text for number, text in self.recent if number >= problem.line]
        return problem._replace(cause=likely_cause("\n".join(near)) or problem.cause)

    def _scan(self, source: Lines) -> Iterator[Item]:
        assembler = self.assembler
        for number, text in source:
            bare = None if assembler.rows or self.skipping else _BARE_PUZZLE.fullmatch(text)
            if bare and not (bare[2] and len(set(bare[2][:9])) < 9):  # that may be a map of regions
                assembler.found_any = True
                self.columns.paired |= bool(bare[2])
                yield Entry(number, bare[1], bare[2])
                if self.bulk and (run := source.take(_BULK_LINES)):
                    yield BulkLines(run[:-82])
                    yield Entry(source.number, run[-82:-1])  # the next line may belong with it
                continue
            text = undo_typography(text).rstrip("\n\x1a")
            # Look ahead at first, since a graph's comments may pass for broken puzzles.
            if _GRAPH.search(source.text, 0, MAX_LINE) if number == 1 else _GRAPH.match(text):
                if assembler.found_any:
                    raise Unreadable(number, "a graph needs a file of its own")
                source.load_whole(number)
                raise IsAGraph(chain([(number, text)], source))
            if detect.starts_iss(text) and not self.skipping:
                yield from self._iss(number, text, source)
            elif not assembler.found_any and _MARKUP.match(text[:200]):
                from solvers.sudoku.formats import markup

                yield from markup.items_in(number, text + "\n", source)
            elif brackets.OPENING.match(text[:200]) and not self.skipping:
                yield from self._structure(number, text, source)
            else:
                self.recent.append((number, text[:1000]))
                yield from self.line(number, text)
                if not text.strip():  # further blank lines say nothing more
                    source.take(_BLANK_LINES)
        yield from assembler.close(end=True)
        if not assembler.found_any:  # beside a grid, such a link only says where that came from
            yield from self.short_links

    def _iss(self, number: int, first: str, source: Lines) -> Iterator[Item]:
        """All the rest of the text is one puzzle, as it is for ISS."""
        yield from self.assembler.close()
        source.load_whole(number)
        texts = [first, *(undo_typography(text).rstrip("\n") for _, text in source)]
        if self.assembler.found_any:
            yield Flaw(number, "these constraints may belong to the grid above: put them before it")
        elif sum(bool(_WHOLE_ISS.match(text)) for text in texts) > 1:
            cause = "several lines have givens, but ISS reads all lines as one puzzle"
            yield Flaw(number, f"{cause}: join them, or give each puzzle a file or a link")
        elif found := detect.read(number, iss.draft_of, "\n".join(texts)):
            yield found

    def line(self, number: int, text: str) -> Iterator[Item]:
        if len(text) > MAX_LINE:
            raise Unreadable(number, TOO_LONG)
        if section := _SECTION.fullmatch(text.strip()):
            self.skipping = role_of(section[1]) == "scratch"
        elif self.skipping and re.search(r"\[[A-Za-z]{4}|[A-Za-z]{4}\]", text):
            self.skipping = False
            yield Flaw(number, "the name of a section must stand alone, in [brackets]")
            return
        if self.skipping:
            yield from self.assembler.close()
        elif _COMMENT.match(text):
            yield from self.assembler.gap()
            if level := _LEVEL.match(text):
                yield from self.assembler.close()
                yield Heading(level=level[1])
            if box := _BOX.match(text):
                yield from self.assembler.close()
                yield Heading(box=(int(box[1]), int(box[2])), is_sure=True)
        elif not text.strip() and text.count("\t") < 3:
            yield from self.assembler.gap()
        elif found := detect.in_line(number, text):
            yield from self.assembler.close()
            yield found
        elif link := detect.on_a_server(number, text):
            self.short_links.append(link)
            yield from self.assembler.close()
        else:
            yield from self._content(number, text, None)

    def sheet_row(self, number: int, fields: list[str]) -> Iterator[Item]:
        filled = [field for field in fields if field.strip()]
        if len(filled) == 1 and len(filled[0]) > 3:  # text pasted into one column
            if ruled := detect.in_text(number, filled[0]):
                yield ruled
                return
            for part in filled[0].splitlines():
                yield from self.line(number, part)
        elif filled or len(fields) >= 4:
            yield from self._content(number, "\t".join(fields), fields)
        else:
            yield from self.assembler.gap()

    def _content(self, number: int, text: str, fields: Sequence[str] | None) -> Iterator[Item]:
        """Look for whole puzzles first. `fields` is given where a sheet has split the line."""
        if puzzle := _ruled_field(number, text, fields) or self._wide_row(number, text, fields):
            yield from self._emit([puzzle])
            return
        text = lines.unformatted(text)
        words = lines.long_words(text)
        if self.assembler.boxless and _BOXLESS_PUZZLE.fullmatch(text.strip()):
            yield from self._emit([Entry(number, text.strip())])
        elif flaw := lines.rounded(number, text, beside_puzzle=bool(words)):
            yield from self._emit([flaw])
        elif words:
            yield from self._emit(self.columns.entries(number, text, words))
        else:
            yield from self._short_content(number, text, fields or fields_of(text))

    def _wide_row(self, number: int, text: str, fields: Sequence[str] | None) -> Item | None:
        return self.wide.row(number, fields or fields_of(text)) if self.wide else None

    def _short_content(self, number: int, text: str, fields: Sequence[str]) -> Iterator[Item]:
        """A line with no long word. A 4x4 puzzle comes late, since a 16x16 row looks the same."""
        if header := wide.header_in(fields):
            self.wide = header
        elif row := _grid_row(number, text, fields):
            row.is_coordinates = is_coordinates(text)
            yield from self.assembler.add(row)
        elif is_border(text):
            yield from self.assembler.border()
        elif not text.strip(",;\t \"'"):  # nothing but empty fields
            yield from self.assembler.gap()
        elif words := lines.short_words(text):
            yield from self._emit(self.columns.entries(number, text, words))
        else:
            yield from self._title(number, text, fields)

    def _title(self, number: int, text: str, fields: Sequence[str]) -> Iterator[Item]:
        """A title ends the grid above it, and may say something of the next."""
        yield from self.assembler.close()
        if flaw := lines.near_miss(number, text):
            yield flaw
        yield from self.columns.title(number, fields)
        if role_of(text[:100]) == "solution":
            yield Heading(solution=True)
        if box := _BOX_HEADER.fullmatch(text[:100].replace('"', "").strip()):
            yield Heading(box=(int(box[1]), int(box[2])))

    def _emit(self, found: Iterable[Item]) -> Iterator[Item]:
        """Yield what is complete in itself, after any grid whose rows stand above it."""
        if self.assembler.rows:
            yield from self.assembler.close()
        for item in found:
            self.assembler.found_any = True
            yield item

    def _structure(self, number: int, text: str, source: Lines) -> Iterator[Item]:
        # In JSON Lines a broken line must not swallow the ones after it.
        alone = self.json_lines and len(text.strip()) > 25 and text[0] in "[{"
        top = brackets.parse(number, text, None if alone else source)
        if isinstance(top, Flaw):
            yield from self._emit([top])
            return
        self.json_lines = not source.is_loaded and text[0] in "[{"
        groups = [value for value in top.values if not isinstance(value, str)]
        if text.lstrip()[0] in "[{" and groups and all(rows := [*map(structured.as_row, groups)]):
            for row in filter(None, rows):  # a grid printed a list at a time
                yield from self.assembler.add(row)
            return
        beside = lines.long_words(" ".join(value for value in top.values if isinstance(value, str)))
        found = (item for group in groups for item in structured.items_in(group, _read_text))
        yield from self._emit(chain(found, lines.entries(number, beside)))


def _ruled_field(number: int, text: str, fields: Sequence[str] | None) -> Item | None:
    """A puzzle with extra rules, such as a link, in one field of a table."""
    if not fields and _LINK_OR_KILLER.search(text):
        fields = fields_of(text)
    for field in fields or ():
        if len(field) > 30 and (ruled := detect.in_text(number, field)):
            return ruled
    return None


def _grid_row(number: int, text: str, fields: Sequence[str]) -> Row | None:
    """The cells of a line: one in each field, or all in one long field, or drawn along the line."""
    row = row_of_fields(number, fields) if len(fields) > 1 else None
    for field in fields:
        if not row and len(field) > 50:
            row = row_of(number, field)
    return row or row_of(number, text.strip(",;"))


def _read_text(texts: list[tuple[int, str]]) -> Iterator[Item]:
    """The puzzles in strings that stand inside structured data."""
    if texts:
        scanner = Scanner()
        found = chain(chain.from_iterable(starmap(scanner.line, texts)), scanner.assembler.close())
        yield from (item for item in found if not isinstance(item, Heading))
