"""The interface that every solver shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, ClassVar, Generic, Literal, NamedTuple, TypeVar

from solvers._pickles import may_grow
from solvers.errors import GaveUp, InDoubt, PuzzleError, displayed
from solvers.grid import Grid, GridLike, first_clash, geometry_of, other_box_hint
from solvers.monitor import Monitor, Stats

if TYPE_CHECKING:
    import typing_extensions

    Answer = typing_extensions.TypeVar("Answer", default=Grid)
else:
    Answer = TypeVar("Answer")  # a `Grid`; or, for a `Model`, a dict

Search = Callable[[Monitor], Iterable[Sequence[int]]]


class Status(StrEnum):
    SOLVED = "solved"
    UNSOLVABLE = "unsolvable"
    INVALID = "invalid"
    TIMEOUT = "timeout"
    UNKNOWN = "unknown"


@may_grow()
@dataclass(frozen=True, slots=True)
class Result(Generic[Answer]):
    """The outcome of `Solver.solve`. Without a solution, `message` says why."""

    status: Status
    solution: Answer | None
    message: str
    seconds: float
    stats: Stats
    build_seconds: float | None = None  # the part of `seconds` spent before the search itself

    def _repr_html_(self) -> str | None:
        return displayed("result_html", self)


class MalformedAnswer(RuntimeError):
    """A search yielded something that is not a grid."""

    def __init__(self, message: str, cells: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self._cells = cells


class Solver(ABC):
    """One approach to Sudoku. A subclass sets `name` and writes `search`."""

    name: str
    # Which extra rules `search` keeps: "units" if it knows of nothing but `grid.units` and
    # `grid.peers`. It is never inherited, since a subclass may search in a way of its own.
    takes_rules: ClassVar[Literal["none", "units", "all"]] = "none"

    def __init__(self, *, name: str | None = None) -> None:
        if name is not None:
            self.name = name

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "name" not in vars(cls):
            cls.name = cls.__name__
        if "takes_rules" not in vars(cls):
            cls.takes_rules = "none"

    @abstractmethod
    def search(self, grid: Grid, monitor: Monitor) -> Iterable[Sequence[int]]:
        """Yield each solution once, as a flat sequence of digits. The givens never clash."""

    def supports(self, grid: Grid) -> bool:
        """Whether this solver takes grids of this shape."""
        return True

    def prepare(self) -> None:  # noqa: B027
        """Import or compile whatever the search needs. Called before each clock starts."""

    def solve(self, grid: GridLike, *, timeout: float | None = None) -> Result:
        """Find one solution, within `timeout` seconds if given."""
        puzzle = admit(self, grid)
        if not puzzle.words:
            return attempt(self, puzzle, Monitor(timeout=timeout, max_solutions=1))[0]
        result, found = attempt(self, puzzle, Monitor(timeout=timeout, max_solutions=2))
        try:
            if result.status not in (Status.TIMEOUT, Status.UNKNOWN):
                puzzle.words.check([solution.cells for solution in found])
        except InDoubt as doubt:
            return replace(result, status=Status.UNKNOWN, solution=None, message=str(doubt))
        return result

    def solutions(
        self, grid: GridLike, *, max_solutions: int | None = None, timeout: float | None = None
    ) -> Iterator[Grid]:
        """Iterate lazily over the solutions. Raises TimeoutError `timeout` seconds from now."""
        puzzle = admit(self, grid)
        monitor = Monitor(timeout=timeout, max_solutions=max_solutions)
        search = () if first_clash(puzzle) else limited(partial(self.search, puzzle), monitor)
        return (_as_solution(puzzle, cells) for cells in search)

    def count(
        self, grid: GridLike, *, max_solutions: int | None = None, timeout: float | None = None
    ) -> int:
        """Count the solutions. Raises TimeoutError or GaveUp rather than return a partial count."""
        return sum(1 for _ in self.solutions(grid, max_solutions=max_solutions, timeout=timeout))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(name={self.name!r})"


def read_grid(grid: GridLike) -> Grid:
    if isinstance(grid, Grid):
        return grid
    from solvers.formats import as_grid  # the readers would double the time to import

    return as_grid(grid)


def admit(solver: Solver, grid: GridLike) -> Grid:
    """Do all that must stay off the clock: reading, imports and the geometry."""
    grid = read_grid(grid)
    if refused := refusal(solver, grid):
        raise PuzzleError(f"{solver.name} {refused}")
    solver.prepare()
    geometry_of(grid)
    return grid


class Refusal(NamedTuple):
    size: int
    rule: str = ""  # the kind that it does not take; empty if the size is at fault

    def __str__(self) -> str:
        what = f"the {self.rule} rule" if self.rule else f"{self.size}x{self.size} grids"
        return f"does not support {what}"


def refusal(solver: Solver, grid: Grid) -> Refusal | None:
    """Why a solver does not take a grid. Rules are checked here, where no subclass can forget."""
    if grid.rules and solver.takes_rules != "all":
        takes_units = solver.takes_rules == "units"
        if kind := geometry_of(grid).beyond_units if takes_units else grid.rules[0].kind:
            return Refusal(grid.size, kind)
    return None if solver.supports(grid) else Refusal(grid.size)


def attempt(solver: Solver, grid: Grid, monitor: Monitor) -> tuple[Result, list[Grid]]:
    """Search for `monitor.max_solutions` solutions. Return the result and all that were found."""
    if message := clash_message(grid):
        return Result(Status.INVALID, None, message, monitor.seconds, Stats()), []
    return timed(partial(solver.search, grid), partial(_as_solution, grid), monitor)


def timed(
    search: Search, as_answer: Callable[[Sequence[int]], Answer], monitor: Monitor
) -> tuple[Result[Answer], list[Answer]]:
    """Only the search is timed. A plain function does not pay for our checks, so no solver does."""
    found: list[Answer] = []
    start = begun = perf_counter()
    try:
        with closing(limited(search, monitor)) as solutions:
            for values in solutions:
                pause = perf_counter()
                found.append(as_answer(values))
                start += perf_counter() - pause
    except TimeoutError:
        status, message = Status.TIMEOUT, "the time limit was reached"
    except GaveUp as reason:
        status, message = Status.UNKNOWN, str(reason) or "the search gave up"
    else:
        status = Status.SOLVED if found else Status.UNSOLVABLE
        message = "" if found else "no solution exists"
    seconds = perf_counter() - start
    solution = found[0] if status is Status.SOLVED else None
    built = monitor._build_seconds(begun, seconds)
    return Result(status, solution, message, seconds, monitor.stats, built), found


def clash_message(grid: Grid) -> str | None:
    clash = first_clash(grid)
    return f"the givens clash: {clash.message}{other_box_hint(grid)}" if clash else None


def limited(start: Search, monitor: Monitor) -> Generator[Sequence[int], None, None]:
    """A search, ended as soon as it has given enough."""
    monitor.check()
    if monitor.max_solutions == 0:
        return
    search = iter(start(monitor))
    try:
        for number, cells in enumerate(search, 1):
            monitor.solved()
            yield cells
            if number == monitor.max_solutions:
                return
            monitor.check()
    finally:
        if hasattr(search, "close"):
            search.close()


def _as_solution(puzzle: Grid, cells: Sequence[int]) -> Grid:
    try:
        return puzzle.with_cells(cells)
    except PuzzleError as error:
        raise MalformedAnswer(f"the answer is not a grid: {error}", error._cells) from None
