"""A solver as the harness sees it: a name, and a recipe that only a worker opens."""

import json
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from importlib.machinery import PathFinder
from typing import Any, Protocol

from solvers.core.monitor import Monitor, Stats
from solvers.core.options import defaults_of, options_of
from solvers.core.solver import (
    MalformedAnswer,
    Refusal,
    Result,
    Solver,
    Status,
    admit,
    attempt,
    attempt_best,
    refusal,
)
from solvers.errors import PuzzleError, Unsupported, UsageError
from solvers.lab.harness.run import RIGHT, Stage, Verdict
from solvers.lab.harness.workers.confinement import Confinement
from solvers.model.problem import Problem

LISTING = 3  # when so many solutions or more are wanted, they wait in the worker, on disk
ALL = sys.maxsize  # of the solutions
PAGE = 200_000  # characters of them in one reply

Tell = Callable[[float, str], None]  # hears of each improvement at once, in case of a kill
Record = dict[str, Any]  # plain data, as a result folder stores it


@dataclass(slots=True)
class Claim:
    """What a solver claims. Nothing in it has been checked."""

    verdict: Verdict
    seconds: float = 0.0
    solutions: list[str] = field(default_factory=list)
    message: str = ""
    stats: Stats = field(default_factory=Stats)
    exhausted: bool = False  # it claims to have listed every solution
    output: str = ""
    threads: int = 0  # those that it left running
    pid: int = 0  # of the worker itself, which on Windows is the child of a launcher
    exit_status: int = 0  # of a process whose end is the reason for the verdict
    note: str = ""  # misbehaviour that does not change the verdict
    megabytes: float | None = None  # the peak so far
    places: list[str] = field(default_factory=list)  # for a trial: where the answer was found,
    reaction: str = ""  # a digest of what it did,
    is_own_fault: bool = False  # and whether it raised an error that no puzzle could explain
    stage: Stage = "solving"  # these are as in a `Run`
    cause: str = ""
    cells: tuple[int, ...] = ()
    refused_rule: str = ""
    build_seconds: float | None = None
    was_denied: bool = False  # it tried something that its confinement forbids
    solution_count: int | None = None  # these two are for the judge to fill in, for a long list
    list_number: int = 0
    step: int = 0  # of its replay, at which it lost a solution
    story: Any = None  # the steps of a search that was watched, as plain data
    # With an objective: the seconds and the solution, each time that it found a better one.
    improvements: list[tuple[float, str]] = field(default_factory=list)

    @property
    def found(self) -> int:
        return len(self.solutions) if self.solution_count is None else self.solution_count


def failure_to_load(claim: Claim) -> Claim:
    return replace(claim, stage="loading", message=f"while loading: {claim.message}")


def unsupported(refused: Refusal) -> Claim:
    return Claim(Verdict.UNSUPPORTED, message=str(refused), refused_rule=refused.rule)


def malformed(error: MalformedAnswer | PuzzleError, seconds: float, cause: str) -> Claim:
    return Claim(Verdict.WRONG, seconds, message=str(error), cause=cause, cells=error.cells)


class Adapter(Protocol):
    """The worker's side of a solver."""

    def claim(self, problem: Any, timeout: float, wanted: int, /) -> Claim: ...


@dataclass(frozen=True)
class SolverSpec:
    name: str
    recipe: bytes  # pickled: a call that does all the importing and compiling, and gives an Adapter
    settings: dict[str, Any]
    defaults: dict[str, Any] = field(default_factory=dict)  # of settings that a folder may lack
    load_limit: float = 300.0
    contained: bool = False  # not our code: watch its memory, and what it leaves running
    apart: bool = False  # it gets a scratch working folder, and none of our import path
    confinement: Confinement | None = None  # None for code that is the user's own, or trusted
    longest_reply: int = 1 << 20  # bytes
    stays_loaded: bool = True  # unlike a program, which starts cold each time whatever we do
    takes_the_model: bool = False  # in its author's names and values, and not in numbers
    failure: Claim | None = None  # why it cannot be loaded, if that is known already
    unchecked: tuple[str, ...] = ()  # settings that may differ when a comparison is resumed
    is_of_a_class: bool = False  # so it may join a comparison that has begun

    def difference(self, settings: Record, way: Record | None) -> str | None:
        """Why it is not the solver whose runs were stored with these settings, and this way."""
        before = self.defaults | settings  # a folder may be older than an option
        for key in sorted((before.keys() | self.settings.keys()) - {*self.unchecked}):
            if (old := before.get(key)) != (value := self.settings.get(key)):
                return f"the {key} of solver {self.name} changed from {old} to {value}"
        return None


@dataclass
class SolverAdapter:
    solver: Solver
    tell: Tell = field(default=lambda seconds, line: None, kw_only=True)

    def __post_init__(self) -> None:
        self.solver.prepare()

    def claim(self, problem: Problem[Any], timeout: float, wanted: int) -> Claim:
        if refused := refusal(self.solver, problem):
            return unsupported(refused)
        admit(self.solver, problem)
        most = None if wanted == ALL or problem.objective else wanted
        monitor = Monitor(timeout=timeout, max_solutions=most)
        try:
            if problem.objective:
                return self._optimise(problem, monitor)
            if wanted < LISTING:
                result, lines = attempt(self.solver, problem, monitor, problem.as_line)
                count = len(lines)
            else:
                result, lines, count = self._list(problem, monitor)
        except MalformedAnswer as error:
            return malformed(error, monitor.seconds, "no grid")
        except Unsupported as error:
            return Claim(Verdict.UNSUPPORTED, message=str(error))
        return Claim(
            Verdict(result.status),
            result.seconds,
            lines,
            result.message if result.status in (Status.INVALID, Status.UNKNOWN) else "",
            result.stats,
            exhausted=count < wanted,
            build_seconds=result.build_seconds,
        )

    def _optimise(self, problem: Problem[Any], monitor: Monitor) -> Claim:
        result = attempt_best(
            self.solver, problem, monitor, problem.as_line, lambda at, _, line: self.tell(at, line)
        )
        verdict, best = Verdict(result.status), str(result.solution)
        if verdict is Verdict.FEASIBLE:
            verdict = Verdict.TIMEOUT if result.timed_out else Verdict.UNKNOWN
        return Claim(
            verdict,
            result.seconds,
            [best] if result.improvements else [],
            result.message if verdict is Verdict.UNKNOWN else "",
            result.stats,
            exhausted=verdict in RIGHT,
            improvements=[(seconds, best) for seconds, _ in result.improvements[-1:]],
            build_seconds=result.build_seconds,
        )

    def _list(self, problem: Problem[Any], monitor: Monitor) -> tuple[Result[Any], list[str], int]:
        """The result, the first solution and the count. `page` then gives all the solutions."""
        from tempfile import TemporaryFile

        self.listed, count = TemporaryFile("w+", encoding="ascii"), 0  # noqa: SIM115

        def keep(line: str) -> None:
            nonlocal count
            self.listed.write(line + "\n")
            count += 1

        result, lines = attempt(self.solver, problem, monitor, problem.as_line, keep)
        self.listed.seek(0)
        return result, lines, count

    def page(self) -> Claim:
        """The next solutions of the latest list."""
        return Claim(Verdict.SOLVED, solutions=[line[:-1] for line in self.listed.readlines(PAGE)])


def made_late(make: Callable[[], Solver]) -> Adapter:
    """Make a solver in the worker, so that the main process need not import it."""
    return SolverAdapter(make())


def spec_for(solver: Solver) -> SolverSpec:
    kind, options = type(solver), options_of(solver)
    settings = {"class": f"{kind.__module__}.{kind.__qualname__}"}
    for key, value in (options | vars(solver)).items():
        if key != "name" and not key.startswith("_"):
            settings[key] = _plain(value)
    recipe = pickled(partial(SolverAdapter, solver), solver.name, [kind, *options.values()])
    # A folder that lacks these is older than objectives, so none of its runs depended on them.
    unused = {key: value for key, value in settings.items() if key.endswith("_to_optimise")}
    return SolverSpec(solver.name, recipe, settings, defaults_of(solver) | unused)


def pickled(recipe: object, name: str, origins: Iterable[object] = ()) -> bytes:
    """By value for each of `origins` whose module a worker could not import."""
    import cloudpickle  # here, since a worker may not need it

    with ExitStack() as by_value:
        for module in {sys.modules.get(getattr(origin, "__module__", "")) for origin in origins}:
            package = module.__name__.partition(".")[0] if module else "solvers"
            if package not in ("solvers", "__main__") and not PathFinder.find_spec(package):
                cloudpickle.register_pickle_by_value(module)
                by_value.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return bytes(cloudpickle.dumps(recipe))
        except Exception as error:
            raise UsageError(f"{name!r} cannot be sent to a worker: {error}") from error


def _plain(value: object) -> Any:
    """A setting as JSON. Other objects show their type: a repr may differ between runs."""
    try:
        return json.loads(json.dumps(value, default=lambda part: f"<{type(part).__name__}>"))
    except (TypeError, ValueError):
        return f"<{type(value).__name__}>"
