"""A solver as the harness sees it: a name, and a recipe that only a worker opens."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from typing import Any, Protocol

import cloudpickle

from solvers.base import MalformedAnswer, Solver, Status, admit, attempt
from solvers.errors import UsageError
from solvers.grid import Grid
from solvers.harness.run import Verdict
from solvers.monitor import Monitor


@dataclass(slots=True)
class Answer:
    """What a solver claims. Nothing in it has been checked."""

    claim: Verdict
    seconds: float = 0.0
    solutions: list[str] = field(default_factory=list)
    message: str = ""
    counters: tuple[int | None, ...] = (None, None, None)
    exhausted: bool = False  # it claims to have listed every solution
    output: str = ""
    threads: int = 0  # those that it left running
    pid: int = 0  # of the worker itself, which on Windows is the child of a launcher
    note: str = ""  # misbehaviour that does not change the verdict


class Player(Protocol):
    """The worker's side of an entrant."""

    def load(self) -> None: ...

    def answer(self, grid: Grid, timeout: float, wanted: int) -> Answer: ...


@dataclass(frozen=True)
class Entrant:
    name: str
    player: bytes  # a pickled Player
    settings: dict[str, Any]
    load_limit: float = 300.0
    contained: bool = False  # not our code: watch its memory, and what it leaves running
    apart: bool = False  # it gets a scratch working folder, and none of our import path


@dataclass
class SolverPlayer:
    solver: Solver

    def load(self) -> None:
        self.solver.prepare()

    def answer(self, grid: Grid, timeout: float, wanted: int) -> Answer:
        if not self.solver.supports(grid):
            message = f"does not support {grid.size}x{grid.size} grids"
            return Answer(Verdict.UNSUPPORTED, message=message)
        admit(self.solver, grid)
        monitor = Monitor(timeout=timeout, max_solutions=wanted)
        try:
            result, found = attempt(self.solver, grid, monitor)
        except MalformedAnswer as error:
            return Answer(Verdict.WRONG, monitor._seconds, message=str(error))
        stats = result.stats
        return Answer(
            Verdict(result.status),
            result.seconds,
            [solution.line() for solution in found],
            result.message if result.status is Status.INVALID else "",
            (stats.nodes, stats.backtracks, stats.conflicts),
            exhausted=len(found) < wanted,
        )


@dataclass
class LatePlayer:
    """Makes its solver in the worker, so that the main process need not import it."""

    make: Callable[[], Solver]

    def load(self) -> None:
        self.player = SolverPlayer(self.make())
        self.player.load()

    def answer(self, grid: Grid, timeout: float, wanted: int) -> Answer:
        return self.player.answer(grid, timeout, wanted)


def entrant_for(solver: Solver) -> Entrant:
    kind = type(solver)
    settings = {"class": f"{kind.__module__}.{kind.__qualname__}"}
    for key, value in vars(solver).items():
        if key != "name" and not key.startswith("_"):
            settings[key] = _plain(value)
    return Entrant(solver.name, pickled(SolverPlayer(solver), solver.name, kind), settings)


def pickled(player: Player, name: str, origin: object) -> bytes:
    """Pickle a player; by value if a worker could not import the module of `origin`."""
    module = sys.modules.get(getattr(origin, "__module__", ""))
    package = module.__name__.partition(".")[0] if module else "solvers"
    by_value = package not in ("solvers", "__main__") and not PathFinder.find_spec(package)
    try:
        if by_value:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(player))
    except Exception as error:
        raise UsageError(f"solver {name!r} cannot be sent to a worker: {error}") from error
    finally:
        if by_value:
            cloudpickle.unregister_pickle_by_value(module)


def _plain(value: object) -> Any:
    """A setting as JSON. Other objects show their type: a repr may differ between runs."""
    try:
        return json.loads(json.dumps(value, default=lambda part: f"<{type(part).__name__}>"))
    except (TypeError, ValueError):
        return f"<{type(value).__name__}>"
