"""What the readers find in a file, and the limits they all keep."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from solvers.sudoku.grid import Grid
from solvers.sudoku.shapes import Box

MAX_LINE = 1 << 20
MAX_WHOLE = 64 << 20  # for formats that are loaded whole, after decompression
MAX_NESTING = 50
TOO_LARGE = f"this format is loaded whole, and the limit is {MAX_WHOLE >> 20} MiB"
TOO_LONG = (
    f"the line is longer than {MAX_LINE >> 20} MiB, or {MAX_WHOLE >> 20} MiB for JSON and XML"
)
MAX_RULES_TEXT = 20_000  # characters that are kept of a puzzle's rules in words

_ROLE = re.compile(
    r"(?i)(?P<puzzle>\W*(puzzle|quiz|quizze|question|grid|board|sudoku|problem)s?\W*)"
    r"|(?P<solution>\W*(\w+[ _])?(solution|answer|solved)s?([ _]?(\d+|grid|board))?\W*)"
    r"|(?P<scratch>state|candidates|notes|pencil_?marks|colou?rs|moves|history)"
)


def role_of(name: str) -> str | None:
    """What the name of a column, key or section announces: "puzzle", "solution" or "scratch"."""
    return found.lastgroup if (found := _ROLE.fullmatch(name)) else None


class Entry(NamedTuple):
    """A grid's symbols as the file has them."""

    line: int
    symbols: Sequence[str]
    solution: Sequence[str] | None = None
    box: Box | None = None  # as drawn
    row_lines: Sequence[int] = ()  # if it spans several lines
    rules_text: str = ""


class Flaw(NamedTuple):
    """Something that was meant as a puzzle but cannot be read. Reading can go on after it."""

    line: int
    cause: str


class Heading(NamedTuple):
    """A line that says something about the entries after it."""

    level: str | None = None
    sheet: str | None = None
    solution: bool = False
    box: Box | None = None
    is_sure: bool = False  # of that box: a bare "3 2" does not say which number is the rows


class BulkLines(NamedTuple):
    """Lines that are each a 9x9 puzzle and nothing else, left unsplit for speed."""

    text: str


class Ruled(NamedTuple):
    """A puzzle from one of the strict readers, which make the grid themselves."""

    line: int
    grid: Grid
    solution: Grid | None
    rules_text: str
    doubts: list[str]  # what it holds that may be a rule, and is not read


Item = Entry | Flaw | Heading | BulkLines | Ruled


class Unreadable(Exception):
    """A problem past which reading cannot go on. Line 0 stands for the whole file."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.problem = Flaw(line, cause)


class IsAGraph(Unreadable):
    """Its numbered lines are for a caller that takes graphs too."""

    def __init__(self, lines: Iterable[tuple[int, str]]) -> None:
        super().__init__(0, "this is a graph, and not a Sudoku")
        self.lines = lines
