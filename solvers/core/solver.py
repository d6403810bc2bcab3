"""The interface that every solver shares."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Literal, NamedTuple, TypeVar

from solvers.core.monitor import Monitor, Stats
from solvers.errors import GaveUp, InDoubt, PuzzleError, Unsupported, displayed
from solvers.model.numbered import NumberedModel
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, first_clash, geometry_of, other_box_hint

if TYPE_CHECKING:
    import typing_extensions

    Answer = typing_extensions.TypeVar("Answer", default=Grid)
else:
    Answer = TypeVar("Answer")  # a `Grid`; or, for a `Model`, a dict

Written = str | Iterable[Any]  # a puzzle as text, nested lists or an array
Search = Callable[[Monitor], Iterable[Sequence[int]]]


class Status(StrEnum):
    SOLVED = "solved"
    OPTIMAL = "optimal"  # with an objective: the best solution, and proved to be so
    FEASIBLE = "feasible"  # the best so far, when the search was stopped or gave up
    UNSOLVABLE = "unsolvable"
    INVALID = "invalid"
    TIMEOUT = "timeout"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Result(Generic[Answer]):
    """The outcome of `Solver.solve`. Without a solution, or a proof, `message` says why."""

    status: Status
    solution: Answer | None
    message: str
    seconds: float
    stats: Stats
    build_seconds: float | None = None  # the part of `seconds` spent before the search itself
    objective: int | None = None  # the best value
    # The seconds and the objective's value at each solution that was better than the last.
    improvements: list[tuple[float, int]] = field(default_factory=list)
    timed_out: bool = False  # tells a search that was stopped from one that gave up

    def _repr_html_(self) -> str | None:
        return displayed("result_html", self)


class MalformedAnswer(RuntimeError):
    """A search yielded something that is no answer to its problem."""

    def __init__(self, message: str, cells: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.cells = cells


class Solver(ABC):
    """One approach to Sudoku. A subclass sets `name` and writes `search`."""

    name: str
    # Which extra rules `search` keeps: "units" if it knows of nothing but `grid.units` and
    # `grid.peers`. It is never inherited, since a subclass may search in a way of its own.
    takes_rules: ClassVar[Literal["none", "units", "all"]] = "none"
    takes_models: ClassVar[bool] = False  # whether `search` takes any problem, and not only a grid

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
    def search(self, grid: Any, monitor: Monitor) -> Iterable[Sequence[int]]:
        """Yield each solution of a `Grid` once, as a flat list of digits. Givens never clash."""

    def optimise(self, model: NumberedModel, monitor: Monitor) -> Iterable[Sequence[int]]:
        """Yield better and better solutions. To end is to say that none is better than those."""
        raise Unsupported(f"{self.name} takes no objective: that needs a ModelSolver, such as csp")

    def supports(self, grid: Grid) -> bool:
        """Whether this solver takes grids of this shape."""
        return True

    def prepare(self) -> None:  # noqa: B027
        """Import or compile whatever the search needs. Called before each clock starts."""

    def solve(
        self, grid: Problem[Answer] | Written, *, timeout: float | None = None
    ) -> Result[Answer]:
        """Find one solution, or the best, within `timeout` seconds. That of a `Model` is a dict."""
        problem = admit(self, grid)
        if problem.objective:
            return attempt_best(self, problem, Monitor(timeout=timeout))
        words = problem.words if isinstance(problem, Grid) else None
        monitor = Monitor(timeout=timeout, max_solutions=2 if words else 1)
        result, found = attempt(self, problem, monitor)
        try:
            if words and result.status not in (Status.TIMEOUT, Status.UNKNOWN):
                words.check([solution.cells for solution in found])
        except InDoubt as doubt:
            return replace(result, status=Status.UNKNOWN, solution=None, message=str(doubt))
        return result

    def solutions(
        self,
        grid: Problem[Answer] | Written,
        *,
        max_solutions: int | None = None,
        timeout: float | None = None,
    ) -> Iterator[Answer]:
        """Iterate lazily over the solutions. Raises TimeoutError `timeout` seconds from now."""
        problem = admit(self, grid)
        monitor = Monitor(timeout=timeout, max_solutions=max_solutions)
        if clash_message(problem):
            return iter(())
        search = limited(partial(self.search, problem), monitor)
        return (_converted(problem.answer, values) for values in search)

    def count(
        self,
        grid: Problem[Any] | Written,
        *,
        max_solutions: int | None = None,
        timeout: float | None = None,
    ) -> int:
        """Count the solutions. Raises TimeoutError or GaveUp rather than return a partial count."""
        return sum(1 for _ in self.solutions(grid, max_solutions=max_solutions, timeout=timeout))

    def __repr__(self) -> str:
        return f"{type(self).__name__}(name={self.name!r})"


def admit(solver: Solver, problem: Problem[Any] | Written) -> Problem[Any]:
    """Do all that must stay off the clock: reading, imports and the geometry."""
    if not isinstance(problem, Problem):
        from solvers.sudoku.formats import as_grid  # the readers would double the time to import

        problem = as_grid(problem)
    if refused := refusal(solver, problem):
        raise Unsupported(f"{solver.name} {refused}")
    solver.prepare()
    if isinstance(problem, Grid):
        geometry = geometry_of(problem)
        if not solver.takes_models:  # a model has no use for these
            _ = geometry.peers, geometry.unit_masks
    return problem


class Refusal(NamedTuple):
    size: int = 0  # of the grid, if it is one
    rule: str = ""  # the kind that it does not take; empty if the size is at fault

    def __str__(self) -> str:
        if not self.size:
            return "takes a Sudoku grid, not a Model: that needs a general solver, such as csp"
        what = f"the {self.rule} rule" if self.rule else f"{self.size}x{self.size} grids"
        return f"does not support {what}"


def refusal(solver: Solver | type[Solver], grid: Problem[Any]) -> Refusal | None:
    """Why a solver does not take a problem. Rules are checked here, where none can forget.

    The bare class `Solver` stands for a function or a program, which takes any plain grid.
    """
    if not isinstance(grid, Grid):
        return None if solver.takes_models else Refusal()
    if grid.rules and solver.takes_rules != "all":
        takes_units = solver.takes_rules == "units"
        if kind := geometry_of(grid).beyond_units if takes_units else grid.rules[0].kind:
            return Refusal(grid.size, kind)
    return None if isinstance(solver, type) or solver.supports(grid) else Refusal(grid.size)


def attempt(
    solver: Solver,
    problem: Problem[Any],
    monitor: Monitor,
    convert: Callable[[Sequence[int]], Any] | None = None,
    keep: Callable[[Any], None] | None = None,
) -> tuple[Result[Any], list[Any]]:
    """Search for `monitor.max_solutions` solutions. Return the result and all that were found.

    Only the search is timed. A plain function does not pay for our checks, so no solver does.
    With `keep`, each solution goes to that, on the clock, and only the first is returned.
    """
    if message := clash_message(problem):
        return Result(Status.INVALID, None, message, monitor.seconds, Stats()), []
    found: list[Any] = []

    def hear(values: Sequence[int], seconds: float) -> Any:
        solution = _converted(convert or problem.answer, values)
        if not (keep and found):
            found.append(solution)
        if keep:
            keep(solution)
        return found[0]

    return _timed(partial(solver.search, problem), monitor, hear, pauses=not keep), found


def attempt_best(
    solver: Solver,
    problem: Problem[Any],
    monitor: Monitor,
    convert: Callable[[Sequence[int]], Any] | None = None,
    tell: Callable[[float, int, Any], None] = lambda seconds, value, solution: None,
) -> Result[Any]:
    """The same for a problem with an objective. `tell` hears of each improvement, off the clock."""
    objective = problem.objective
    assert objective
    improvements: list[tuple[float, int]] = []
    best = best_value = None

    def hear(values: Sequence[int], seconds: float) -> None:
        nonlocal best, best_value
        solution = _converted(convert or problem.answer, values)
        if objective.is_better(value := objective.value(values), than=best_value):
            best, best_value = solution, value
            improvements.append((seconds, value))
            monitor.improved(values, value)
            tell(seconds, value, solution)

    result = _timed(partial(solver.optimise, problem.numbered()), monitor, hear, pauses=True)
    if not improvements:
        return result
    if result.status is Status.UNKNOWN:
        result = replace(result, message=f"it found no better solution: {result.message}")
    status = Status.OPTIMAL if result.status is Status.SOLVED else Status.FEASIBLE
    return replace(
        result, status=status, solution=best, objective=best_value, improvements=improvements
    )


def _timed(
    search: Search, monitor: Monitor, hear: Callable[[Sequence[int], float], Any], *, pauses: bool
) -> Result[Any]:
    """Run a search. Each solution goes to `hear`, which returns the one for the result.

    If it `pauses`, the clock stands still meanwhile.
    """
    status, solution, message = Status.UNSOLVABLE, None, "no solution exists"
    start = begun = perf_counter()
    try:
        with closing(limited(search, monitor)) as solutions:
            for values in solutions:
                pause = perf_counter()
                status, solution, message = Status.SOLVED, hear(values, pause - start), ""
                if pauses:
                    start += perf_counter() - pause
    except TimeoutError:
        status, solution, message = Status.TIMEOUT, None, "the time limit was reached"
    except GaveUp as reason:
        status, solution, message = Status.UNKNOWN, None, str(reason) or "the search gave up"
    seconds = perf_counter() - start
    built, timed_out = monitor.build_seconds(seconds, begun), status is Status.TIMEOUT
    return Result(status, solution, message, seconds, monitor.stats, built, timed_out=timed_out)


def clash_message(grid: Problem[Any]) -> str | None:
    if isinstance(grid, Grid) and (clash := first_clash(grid)):
        return f"the givens clash: {clash.message}{other_box_hint(grid)}"
    return None


def limited(start: Search, monitor: Monitor) -> Generator[Sequence[int], None, None]:
    """A search, ended as soon as it has given enough."""
    monitor.check()
    if monitor.max_solutions == 0:
        return
    if (solutions := start(monitor)) is None:
        cause = "it must yield its solutions, or return a generator. Is a `return` missing"
        raise MalformedAnswer(f"the search returned None, but {cause}?")
    search = iter(solutions)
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


def _converted(convert: Callable[[Sequence[int]], Answer], values: Sequence[int]) -> Answer:
    try:
        return convert(values)
    except PuzzleError as error:
        raise MalformedAnswer(str(error), error.cells) from None
