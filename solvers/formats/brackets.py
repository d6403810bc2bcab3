"""One small parser for JSON and list literals, which differ only in details that do not matter
here. It keeps line numbers, and evaluates nothing."""

import json
import re
import sys
from dataclasses import dataclass, field
from itertools import accumulate

from solvers.formats.decoding import Lines, plain
from solvers.formats.items import MAX_NESTING, MAX_PARTS, TOO_INTRICATE, Problem, Unreadable
from solvers.shapes import SIZE_BY_CELLS

_DECLARATION = r"""[\w .:;*,\[\]<>]{1,80}=(?:[^\[{"']|\[\w*\]){0,80}"""  # int[][] b = new int[][]
OPENING = re.compile(
    rf"""\s*(?:{_DECLARATION}|[\w.]{{1,30}}\((?:\w+,\s*)?)?"""  # or np.array(, or problem(1,
    r"""(?:\{|\[\s*(?:$|[\[({"'#|]|[\w.*+-]{1,30}\s*(?:,|$)|[\d.-]{1,4}\s+[\d-]|\w+!?[\[(]))"""
    r"""|\s*[\w ]{1,80}=\s*\w*\(\s*(?:$|\w*[\[("'])"""  # a tuple, or strings to be joined
)
# Most of a large file is grids in strict JSON, so a whole grid is one token.
_CELL = r"""(?:-1|\d\d?|null|"[\d.]")"""
_ROW = rf"\[\s*+{_CELL}(?:\s*+,\s*+{_CELL}){{3,624}}+\s*+\]"
_TOKEN = re.compile(
    rf"(?P<grid>\[\s*+{_ROW}(?:\s*+,\s*+{_ROW}){{3,24}}+\s*+\]|{_ROW})"
    r"""|(?P<text>"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?)(?P<colon>[ \t]*+:)?"""
    r"""|(?:#|//|%).*|[^][{}(),;:|\s"'#]+|[^\s,;|]"""
)
_PACKING = str.maketrans("", "", ' \t\n\r"[]')
_CLOSERS = {"[": "]", "{": "}", "(": ")"}
PLAIN_PUZZLE = re.compile(r"[0-9.]{81}")


@dataclass(slots=True)
class Group:
    """A list or a mapping."""

    line: int
    closer: str = ""
    values: list["Value"] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    keys: dict[int, str] = field(default_factory=dict)


@dataclass(slots=True)
class Square:
    """A list that is plainly a whole grid, left as text to save time and memory."""

    line: int
    text: str

    def symbols(self) -> str | list[str]:
        cells = self.text.translate(_PACKING)
        return cells[::2] if len(cells) == 2 * cells.count(",") + 1 else cells.split(",")

    def row_lines(self) -> list[int]:
        """For an error to name, where each row has a line of its own."""
        rows = self.text[1:].split("[")[:-1] if self.text.count("\n") < 27 else []
        return list(accumulate((row.count("\n") for row in rows), initial=self.line))[1:]

    def opened(self) -> Group:
        parser = Parser(self.line, squares=False)
        parser.read(self.text, 0, to_the_end=True)
        (group,) = parser.stack[0].values
        assert isinstance(group, Group)
        return group


Value = Group | Square | str


class _Broken(Exception):
    pass


def parse(number: int, text: str, more: Lines | None) -> Group | Problem:
    """Parse a line, and take lines from `more` until every bracket is closed."""
    parser = Parser(number)
    try:
        parser.read(text, 0, to_the_end=True)
        if parser.stack[1:] and more:
            more.load_whole(number)
            more.make_plain()
            parser.line += 1
            try:
                parser.read(more.text, more.start, to_the_end=False)
            finally:
                more.skip_line_of(parser.position)
    except _Broken as error:
        return Problem(parser.line, str(error))
    last = parser.stack[-1]
    unclosed = Problem(last.line, f"a bracket is never closed: {last.closer!r} is missing")
    return unclosed if last.closer else last


class Parser:
    def __init__(self, line: int, *, squares: bool = True) -> None:
        self.line, self.stack, self.squares = line, [Group(line)], squares
        self.position = self.parts = 0

    def read(self, text: str, start: int, *, to_the_end: bool) -> None:
        """Or else only to the end of the line on which the last bracket closes."""
        self.position = counted = start
        stack, end = self.stack, len(text)
        while match := _TOKEN.search(text, self.position, end):
            self.line += text.count("\n", counted, counted := match.start())
            token, kind, self.position = match[0], match.lastgroup, match.end()
            if kind == "grid":
                if self.squares and _is_square(token):
                    self._add(Square(self.line, token))
                else:
                    self._token("[")
                    self.position = counted + 1
            elif kind:
                self._text(match["text"], is_key=kind == "colon")
            else:
                self._token(token)
            if not to_the_end:
                end = len(text) if stack[1:] else (text.find("\n", self.position) + 1 or len(text))
        self.position = max(end - 1, start)

    def _text(self, token: str, *, is_key: bool) -> None:
        text = token[1:-1] if "\\" not in token else _unescaped(token[1:-1])
        self._add(text, is_key=is_key)
        if is_key:
            self._token(":")

    def _token(self, token: str) -> None:
        group = self.stack[-1]
        if token in _CLOSERS:
            self._add(inner := Group(self.line, _CLOSERS[token]))
            self.stack.append(inner)
            if len(self.stack) > MAX_NESTING + 1:
                raise Unreadable(self.line, f"brackets nest deeper than {MAX_NESTING}")
        elif token in "]})":
            if token != group.closer:
                raise _Broken(f"{token!r} closes no bracket")
            self.stack.pop()
        elif token == ":":
            if group.closer == "}" and group.values and isinstance(group.values[-1], str):
                group.lines.pop()
                group.keys[len(group.lines)] = sys.intern(str(group.values.pop()))
        elif not token.startswith(("#", "//", "%")):
            self._add(token)

    def _add(self, value: Value, *, is_key: bool = False) -> None:
        group = self.stack[-1]
        group.values.append(value)
        group.lines.append(self.line)
        self.parts += 1 if is_key else _parts(value, is_keyed=group.closer == "}")
        if self.parts > MAX_PARTS:
            raise Unreadable(self.line, TOO_INTRICATE)


def _parts(value: Value, *, is_keyed: bool) -> int:
    """About how much work it will be to read, a part being a few microseconds."""
    if not isinstance(value, str):
        return 10 if isinstance(value, Square) else 4
    if len(value) < (12 if is_keyed else 4) or PLAIN_PUZZLE.fullmatch(value):
        return 1
    return 20 + 8 * value.count("\n") + len(value) // 8  # it goes through all the readers


def _is_square(text: str) -> bool:
    """A flat list of 16 may be a row, so only the general path can tell."""
    rows = [row.count(",") for row in text.split("]")[:-2]]
    if not rows:
        return text.count(",") + 1 in SIZE_BY_CELLS and text.count(",") > 25
    size = len(rows)  # sixteen rows may also be sixteen 4x4 puzzles, if no digit is above 4
    is_clear = size != 16 or re.search(r"[5-9]|\d\d", text)
    return {rows[0] + 1, *rows[1:]} == {size} and size * size in SIZE_BY_CELLS and bool(is_clear)


def _unescaped(text: str) -> str:
    try:
        return plain(json.loads(f'"{text}"'))
    except ValueError:
        return text
