"""Find the puzzles that a user names: a set, a path, a problem, one typed inline, or `-`."""

import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from pathlib import Path
from typing import cast

from solvers.errors import PuzzleError, UsageError, choices, warn, whole_number
from solvers.lab.puzzles import stock
from solvers.lab.puzzles.coded import CODED, coded_problems
from solvers.lab.system import is_path
from solvers.model.instance import Instance
from solvers.model.model import Model
from solvers.sudoku.formats import Puzzle, as_grid
from solvers.sudoku.formats.items import IsAGraph
from solvers.sudoku.formats.puzzles import Batch, Reading
from solvers.sudoku.formats.reading import files_in, items_in, parse_puzzle
from solvers.sudoku.grid import Grid, GridLike, trusted_grid
from solvers.sudoku.rules import Rule
from solvers.sudoku.rules.kinds import whole_grid
from solvers.sudoku.shapes import Box
from solvers.sudoku.words import Words

Source = GridLike | Model | Puzzle | os.PathLike[str]
Readable = Grid | Model  # the kinds of problem that a source can hold
Found = Iterator[Puzzle | Instance]  # a puzzle may yet be given more rules


def bundled_sets() -> dict[str, Path]:
    """The sets lie inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parents[2]
    folder = package / "data" if (package / "data").is_dir() else package.parent / "data"
    return {path.stem: path for path in sorted(folder.glob("*.txt"))}


@dataclass
class Reader:
    """Reads sources lazily, under the options that every command shares.

    `before_wait` is for a caller that streams. It is called before each read of standard input,
    whose puzzles then come at once, without any solution stored below them. Such a caller may also
    give `on_batch`, to be handed long stretches of plain lines whole.
    """

    box: Box | None = None
    limit: int | None = None
    skip_bad: bool = False
    rules: str | Iterable[str | Rule] = ()  # added to every puzzle
    ignore_words: bool = False
    colours: int | None = None  # then each file, stream or text must be a graph
    before_wait: Callable[[], None] | None = None
    on_batch: Callable[[Batch], None] | None = None

    def __post_init__(self) -> None:
        self.added = whole_grid(self.rules)
        self.boxless = any(rule.replaces_boxes for rule in self.added)
        self.places = count(1)  # in the list of sources
        if self.limit is not None:
            whole_number("limit", self.limit, least=1)

    def read(self, source: Source) -> Iterator[Instance]:
        """A source that does not exist is refused now, and a bad puzzle when it is reached."""
        return map(self._as_asked, self._read(source))

    def _as_asked(self, found: Puzzle | Instance) -> Instance:
        """With the added rules. A setter's words are shown even where they are then ignored."""
        if isinstance(found, Instance):
            if self.added:
                raise UsageError(f"--rules is for Sudoku grids, and {found.name} is a model")
            return found
        grid = old = found.grid
        if not (self.added or old.words):
            return found.instance()
        if old.words and old.words.text:
            warn(f"{found.name}: {Words(old.words.text)}")
        if self.added:
            try:
                grid = Grid(old.cells, box=old.box, rules=old.rules + self.added)
            except PuzzleError as error:
                raise PuzzleError(f"{found.name}: {error}") from None
        words = None if self.ignore_words else old.words
        return replace(found, grid=trusted_grid(grid.cells, grid.box, grid.rules, words)).instance()

    def _read(self, source: Source) -> Found:
        place = next(self.places)
        if isinstance(source, Model):
            return iter([stock.own_instance(source, place)])
        if isinstance(source, Puzzle):
            return iter([source])
        if not isinstance(source, str | os.PathLike):
            grid = as_grid(source)
            grid = grid if source is grid else Grid(grid.cells, box=self.box)
            text = grid.words.text if grid.words else ""
            return iter([Puzzle("inline:1", grid, rules_text=text)])
        if source == "-":
            if not sys.stdin:
                raise UsageError("standard input is closed")
            stdin = _Announced(cast(io.BufferedIOBase, sys.stdin.buffer), self.before_wait)
            puzzles = self._stream(stdin, "stdin", "standard input", is_live=True)
        elif source in (sets := bundled_sets()):
            self._warn_of_colours(source)
            puzzles = self._files({str(source): sets[str(source)]}, self._grids)
        elif is_path(source):
            puzzles = self._files(files_in(Path(source)), self._stream)
        elif coded := CODED.fullmatch(os.fspath(source)):
            self._warn_of_colours(source)
            puzzles = coded_problems(*coded.groups())
        elif stock.is_stock(source):
            self._warn_of_colours(source)
            puzzles = stock.stock_instances(str(source))
        else:
            name = os.fspath(source)
            try:
                if isinstance(source, str):
                    return iter([self._text(source)])
            except PuzzleError:
                if _is_inline(name):
                    raise
            advice = choices(name.partition(":")[0], [*sets, *stock.STOCK])
            raise UsageError(f"no file or set named {name!r}: {advice}")
        return islice(puzzles, self.limit and min(self.limit, sys.maxsize))

    def _warn_of_colours(self, name: Source) -> None:
        if self.colours is not None:
            warn(f"--colours does not change {name}: it is for a graph of your own")

    def _text(self, text: str) -> Puzzle | Instance:
        if self.colours is None:
            reading = Reading(
                "", "", self.box, doubt_box=not self.added, keep_clash=True, takes_graphs=True
            )
            with suppress(IsAGraph):
                return _inline(parse_puzzle(text, reading, boxless=self.boxless))
        lines = stock.lines_in(io.BytesIO(text.encode(errors="replace")))
        return stock.graph_instance(lines, "inline", "the text", self.colours)

    def _files(self, files: dict[str, Path], read: Callable[..., Found]) -> Found:
        for name, file in files.items():
            with open(file, "rb") as stream:
                yield from read(stream, name, str(file), is_live=not file.is_file())

    def _stream(self, stream: io.BufferedIOBase, name: str, place: str, *, is_live: bool) -> Found:
        if self.colours is None:
            return self._grids(stream, name, place, is_live=is_live)
        return self._graph(stock.lines_in(stream), name, place)

    def _graph(self, lines: Iterable[tuple[int, str]], name: str, place: str) -> Found:
        try:
            yield stock.graph_instance(lines, name, place, self.colours)
        except PuzzleError as error:
            self._on_bad(error)

    def _on_bad(self, error: PuzzleError) -> None:
        if not self.skip_bad:
            raise error
        warn(f"skipped {error}")

    def _grids(self, stream: io.BufferedIOBase, name: str, place: str, *, is_live: bool) -> Found:
        reading = Reading(
            name,
            place,
            self.box,
            self._on_bad,
            self.on_batch,
            doubt_box=not self.boxless,
            takes_graphs=True,
        )
        bulk = bool(self.on_batch) and not (self.limit or self.added) and self.box in (None, (3, 3))
        items = items_in(stream, bulk=bulk, boxless=self.boxless)
        try:
            yield from reading.puzzles(items, eager=is_live and bool(self.before_wait))
        except IsAGraph as graph:
            yield from self._graph(graph.lines, name, place)


def _inline(puzzle: Puzzle) -> Puzzle:
    """Only a setter's form brings its solution and its words along."""
    is_setters = puzzle.grid.rules or puzzle.rules_text
    return replace(puzzle, name="inline:1") if is_setters else Puzzle("inline:1", puzzle.grid)


class _Announced(io.BufferedIOBase):
    """A stream that says when it is about to wait for more."""

    def __init__(self, stream: io.BufferedIOBase, announce: Callable[[], None] | None) -> None:
        self.stream, self.announce = stream, announce

    def read(self, size: int | None = -1) -> bytes:
        return self.stream.read(size)

    def read1(self, size: int = -1) -> bytes:
        if self.announce:
            self.announce()
        return self.stream.read1(size)


def _is_inline(text: str) -> bool:
    """Whether text that names no file or set was meant as a puzzle. This only picks the error."""
    is_setters = re.match(r"https?://|[{]|3x3:|N4I|\.\w*~|\.[A-Z][a-z]", text)
    if "\n" in text or len(text) > 255 or is_setters:
        return True
    if re.search(r"[a-z]{4}|\.[a-z]{2,4}$", text):
        return False
    return len(text) >= 12 and sum(char.isalpha() for char in text) < len(text) * 0.7
