"""Turn what the readers found into named puzzles, each with its box shape and solution."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import isqrt
from typing import Any

from solvers.errors import PuzzleError, warn
from solvers.model.instance import Instance
from solvers.sudoku.formats.boxes import check_boxes
from solvers.sudoku.formats.causes import MINIZINC, about_code
from solvers.sudoku.formats.items import (
    MAX_RULES_TEXT,
    BulkLines,
    Entry,
    Flaw,
    Heading,
    IsAGraph,
    Item,
    Ruled,
    Unreadable,
)
from solvers.sudoku.formats.setters.one_line import is_region_map
from solvers.sudoku.formats.symbols import digit_bytes, digits_of, extends, is_full
from solvers.sudoku.grid import Grid, first_clash, other_box_hint, trusted_grid
from solvers.sudoku.rules import NoBoxes
from solvers.sudoku.shapes import Box, box_shapes, fitting_box, in_words
from solvers.sudoku.words import Words

OnBad = Callable[[PuzzleError], None]


@dataclass(frozen=True, slots=True)
class Puzzle:
    """A grid from a file. A stored `solution` is as the file has it: nothing has checked it."""

    name: str
    grid: Grid
    solution: Grid | None = None
    level: str = ""
    rules_text: str = ""  # its rules in the setter's words, which no solver reads

    def instance(self) -> Instance:
        grid = self.grid
        solution = self.solution and trusted_grid(self.solution.cells, grid.box, grid.rules)
        return Instance(self.name, grid, solution, self.level, self.rules_text)


class Batch(Sequence[Instance]):
    """Many plain 9x9 puzzles as bytes. An `Instance` is made only for one that is asked for."""

    def __init__(self, text: str, name: str, first: int, level: str) -> None:
        self.digits = digit_bytes(text.replace("\n", ""))
        self.name, self.first, self.level = name, first, level

    def __len__(self) -> int:
        return len(self.digits) // 81

    def __getitem__(self, index: Any) -> Any:
        start = range(0, len(self.digits), 81)[index]
        grid = trusted_grid(tuple(self.digits[start : start + 81]), (3, 3))
        return Instance(f"{self.name}:{self.first + start // 81}", grid, level=self.level)


@dataclass
class Reading:
    """The state of reading one file. Without `on_bad`, the first problem is raised."""

    name: str  # puzzles are called name:1, name:2...
    place: str  # what errors call the file; empty for text that has no file
    box: Box | None = None
    on_bad: OnBad | None = None
    on_batch: Callable[[Batch], None] | None = None  # takes `BulkLines`, in their turn
    doubt_box: bool = True  # refuse a puzzle that seems meant for other boxes than those assumed
    keep_clash: bool = False  # but not if its givens clash in those: solving it will say so
    ignore_words: bool = False
    takes_graphs: bool = False  # then the caller gets `IsAGraph`
    header: Heading = Heading()  # noqa: RUF009  # the latest that names a shape of box
    count: int = 0
    level: str = ""
    sheet: str = ""

    def puzzles(self, items: Iterable[Item], *, eager: bool = False) -> Iterator[Puzzle]:
        """A solution may follow its puzzle, so each is held until the next entry is seen.

        If `eager`, it is yielded at once instead, and such a solution is dropped. Clashing givens
        are held even then, since a map of regions may follow and explain them.
        """
        held: Puzzle | None = None
        previous: Entry | None = None  # the latest puzzle, while it lacks a solution
        announced = after_bad = False
        for item in _until_unreadable(items, self.takes_graphs):
            if isinstance(item, Heading):
                announced = item.solution
                self.level, self.sheet = item.level or self.level, item.sheet or self.sheet
                self.header = item if item.box else self.header
                continue
            is_shown = False  # whether this is a puzzle that was yielded before, with its solution
            if isinstance(item, Entry) and not item.solution and is_region_map(item.symbols):
                is_of_held = previous and len(previous.symbols) == len(item.symbols)
                item, held = Flaw(item.line, _REGIONS), None if is_of_held else held
            elif isinstance(item, Entry) and previous and _solves(item, previous, announced):
                item, is_shown, held = previous._replace(solution=item.symbols), not held, None
                self.count -= 1
            if held:
                yield held
            held, previous, announced = None, None, False
            if isinstance(item, BulkLines):
                assert self.on_batch
                self.on_batch(batch := Batch(item.text, self.name, self.count + 1, self.level))
                self.count, after_bad = self.count + len(batch), False
                continue
            self.count += 1
            is_orphan = after_bad and isinstance(item, Entry) and _may_be_a_solution(item)
            made = Flaw(item.line, _ORPHAN) if is_orphan else self._made(item)
            if isinstance(made, Flaw):
                after_bad = not is_orphan
                self._refuse(made)
                continue
            after_bad = False
            previous = item if isinstance(item, Entry) and not item.solution else None
            if previous and (not eager or first_clash(made.grid)):
                held = made
            elif not is_shown:
                yield made
        if held:
            yield held
        if not self.count:
            self._refuse(Flaw(0, _EMPTY))

    def _made(self, item: Entry | Ruled | Flaw) -> Puzzle | Flaw:
        if isinstance(item, Flaw):
            return item
        try:
            grids = self._grids(item) if isinstance(item, Entry) else self._ruled(item)
        except PuzzleError as error:
            if isinstance(item, Entry) and item.row_lines and error.cells:
                return Flaw(item.row_lines[error.cells[0] // len(item.row_lines)], str(error))
            return Flaw(item.line, str(error))
        (grid, solution), text = grids, item.rules_text[:MAX_RULES_TEXT]
        drawings = in_words(item.doubts[:5]) if isinstance(item, Ruled) else ""
        if (text or drawings) and not self.ignore_words:
            carried = solution.cells if solution and all(solution.cells) else None
            grid = trusted_grid(grid.cells, grid.box, grid.rules, Words(text, drawings, carried))
        return Puzzle(f"{self.name}:{self.count}", grid, solution, self.level, text)

    def _grid(self, digits: tuple[int, ...], drawn: Box | None) -> Grid:
        size = isqrt(len(digits))
        if not (shapes := box_shapes(size)):
            return Grid(digits, rules=[NoBoxes()])
        if stated := drawn or self.box:
            return trusted_grid(digits, fitting_box(stated, size))
        headed = self.header.box if self.header.box in shapes else None
        grid = trusted_grid(digits, headed or shapes[0])
        if len(shapes) == 1 or not self.doubt_box or (headed and self.header.is_sure):
            return grid
        if not first_clash(grid):
            check_boxes(grid)
        elif not self.keep_clash and (hint := other_box_hint(grid)):
            usual = f"{grid.box[0]}x{grid.box[1]}"
            advice = f"or --box {usual} if they are meant to clash"
            raise PuzzleError(f"the givens clash in {usual} boxes{hint}, {advice}")
        return grid

    def _grids(self, entry: Entry) -> tuple[Grid, Grid | None]:
        grid = self._grid(digits_of(entry.symbols, entry.solution), entry.box)
        if not entry.solution:
            return grid, None
        if len(entry.solution) != len(entry.symbols):
            raise PuzzleError("the solution is not the size of its puzzle")
        try:
            digits = digits_of(entry.solution, entry.symbols)
        except PuzzleError as error:
            raise PuzzleError(f"in the solution, {error}") from None
        return grid, trusted_grid(digits, grid.box, grid.rules)

    def _ruled(self, item: Ruled) -> tuple[Grid, Grid | None]:
        if self.box and tuple(self.box) != item.grid.box:
            raise PuzzleError("this puzzle states its own boxes or regions, and --box differs")
        if drawings := in_words(item.doubts[:5]):
            cause = f"it has {drawings}, which may stand for a rule that is not read"
            warn(self._located(Flaw(item.line, cause)))
        return item.grid, item.solution

    def _located(self, problem: Flaw) -> str:
        line = f"sheet {self.sheet!r}, row {problem.line}" if self.sheet else f"line {problem.line}"
        where = ([self.place] if self.place else []) + ([line] if problem.line else [])
        return f"{', '.join(where)}: {problem.cause}" if where else problem.cause

    def _refuse(self, problem: Flaw) -> None:
        error = PuzzleError(self._located(problem))
        if self.count <= 1 and problem.cause != MINIZINC and (code := about_code(self.place)):
            error = PuzzleError(f"{self.place}: {code}. As a Sudoku, {self._located(problem)}")
        if not self.on_bad:
            raise error
        self.on_bad(error)


_EMPTY = "no puzzle found: expected a line of cells or a square grid, with . or 0 for each blank"
_REGIONS = "this is a map of jigsaw regions: write the givens and then the map, all on one line"
_ORPHAN = "a full grid after a bad puzzle may be its solution"


def _may_be_a_solution(entry: Entry) -> bool:
    return not entry.solution and is_full(entry.symbols)


def _solves(entry: Entry, puzzle: Entry, announced: bool) -> bool:
    if entry.solution:
        return False
    if announced:
        return True
    symbols = entry.symbols
    if "." in symbols or symbols.count("0") > 25:  # nearly always, and quick to see
        return False
    return is_full(symbols, puzzle.symbols) and extends(puzzle.symbols, symbols)


def _until_unreadable(items: Iterable[Item], takes_graphs: bool) -> Iterator[Item]:
    try:
        yield from items
    except Unreadable as error:
        if takes_graphs and isinstance(error, IsAGraph):
            raise
        yield error.problem
