"""Read what stands in brackets: strict JSON through `values`, and the list literals of most
languages by one small parser, which keeps line numbers and evaluates nothing."""

import json
import re
import sys
from contextlib import suppress

from solvers.errors import PuzzleError
from solvers.sudoku.formats.decoding import Lines, undo_typography
from solvers.sudoku.formats.items import Flaw
from solvers.sudoku.formats.values import CLOSERS, GRID, Group, JsonText, Value, check_depth, split

_DECLARATION = r"""[\w .:;*,\[\]<>]{1,80}=(?:[^\[{"']|\[\w*\]){0,80}"""  # int[][] b = new int[][]
OPENING = re.compile(
    rf"""\s*(?:{_DECLARATION}|[\w.]{{1,30}}\((?:\w+,\s*)?)?"""  # or np.array(, or problem(1,
    r"""(?:\{|\[\s*(?:$|[\[({"'#|]|[\w.*+-]{1,30}\s*(?:,|$)|[\d.-]{1,4}\s+[\d-]|\w+!?[\[(]))"""
    r"""|\s*[\w ]{1,80}=\s*\w*\(\s*(?:$|\w*[\[("'])"""  # a tuple, or strings to be joined
)
_TOKEN = re.compile(
    rf"(?P<grid>{GRID.pattern})"  # most of a large file is grids, so a whole one is one token
    r"""|(?P<text>"(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?)(?P<colon>[ \t]*+:)?"""
    r"""|(?:#|//|%).*|[^][{}(),;:|\s"'#]+|[^\s,;|]"""
)
_REST_OF_LINE = re.compile(r"[ \t\x1a]*+(\n|\Z)")


def parse(number: int, text: str, more: Lines | None) -> Group | Flaw:
    """Parse a line, and take lines from `more` until every bracket is closed."""
    if strict := _as_json(number, text):
        return strict[0]
    parser = Parser(number)
    try:
        parser.read(text, 0, to_the_end=True)
        if parser.stack[1:] and more:
            if not more.is_loaded:  # several documents in a row are no strict JSON
                more.load_whole(number)
                more.text = undo_typography(more.text)
                if strict := _as_json(number, f"{text}\n{more.text}"):
                    more.skip_line_of(strict[1] - len(text) - 2)
                    return strict[0]
            parser.line += 1
            try:
                parser.read(more.text, more.start, to_the_end=False)
            finally:
                more.skip_line_of(parser.position)
    except PuzzleError as error:
        return Flaw(parser.line, str(error))
    last = parser.stack[-1]
    unclosed = Flaw(last.line, f"a bracket is never closed: {last.closer!r} is missing")
    return unclosed if last.closer else last


def _as_json(number: int, text: str) -> tuple[Group, int] | None:
    """The JSON with which a text starts, if nothing follows on its last line; and where it ends."""
    if opening := re.match(r"\s*[\[{]", text):
        with suppress(ValueError, RecursionError):
            group, end = split(text, opening.end() - 1, number)
            if _REST_OF_LINE.match(text, end):
                value = grid if (grid := JsonText(number, text[:end].lstrip())).is_grid else group
                return Group(number, "", [value], [number]), end
    return None


class Parser:
    def __init__(self, line: int) -> None:
        self.line, self.stack, self.position = line, [Group(line)], 0

    def read(self, text: str, start: int, *, to_the_end: bool) -> None:
        """Or else only to the end of the line on which the last bracket closes."""
        self.position = counted = start
        stack, end = self.stack, len(text)
        while match := _TOKEN.search(text, self.position, end):
            self.line += text.count("\n", counted, counted := match.start())
            token, kind, self.position = match[0], match.lastgroup, match.end()
            if kind == "grid":
                if (grid := JsonText(self.line, token)).is_grid:
                    self._add(grid)
                else:
                    self._token("[")
                    self.position = counted + 1
            elif kind:
                self._add(_unquoted(match["text"]))
                if kind == "colon":
                    self._token(":")
            else:
                self._token(token)
            if not to_the_end:
                end = len(text) if stack[1:] else (text.find("\n", self.position) + 1 or len(text))
        self.position = max(end - 1, start)

    def _token(self, token: str) -> None:
        group = self.stack[-1]
        if token in CLOSERS:
            self._add(inner := Group(self.line, CLOSERS[token]))
            self.stack.append(inner)
            check_depth(len(self.stack) - 1, self.line)
        elif token in "]})":
            if token != group.closer:
                raise PuzzleError(f"{token!r} closes no bracket")
            self.stack.pop()
        elif token == ":":
            if group.closer == "}" and group.values and isinstance(group.values[-1], str):
                group.lines.pop()
                group.keys[len(group.lines)] = sys.intern(str(group.values.pop()))
        elif not token.startswith(("#", "//", "%")):
            self._add(token)

    def _add(self, value: Value) -> None:
        group = self.stack[-1]
        group.values.append(value)
        group.lines.append(self.line)


def _unquoted(token: str) -> str:
    text = token[1:-1]
    try:
        return undo_typography(json.loads(f'"{text}"')) if "\\" in text else text
    except ValueError:
        return text
