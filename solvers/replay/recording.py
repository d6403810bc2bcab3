"""Record the steps of a real search through its monitor."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from solvers.base import Result, Solver, Status, admit, attempt
from solvers.grid import Grid, geometry_of
from solvers.monitor import Monitor
from solvers.reasons import Reason
from solvers.replay.narration import Event, Kind, Narrator, Step
from solvers.replay.wording import as_phrase, phrase

DEFAULT_SOLVERS = ("backtracking", "best-cell", "propagation")
SOLVERS_FOR_RULES = ("csp:mrv:forward", "csp:mrv:arc", "csp:mrv:alldiff")
MAX_STEPS = 50_000
TIME_LIMIT = 30.0


@dataclass(frozen=True)
class Story:
    """What a search did. It is plain data, so that a worker can send it."""

    steps: list[Step]
    cut: bool
    watched: bool
    model: str
    strikes_peers: bool  # it reports even the plainest removals, so its domains are known
    why_none: str  # why there is no solution, if that is the result


@dataclass(frozen=True)
class Recording(Story):
    solver: str
    result: Result
    timeout: float | None


class Recorder(Monitor):
    """Past `max_steps` it only counts, and the search runs on to its end."""

    recording = True

    def __init__(self, grid: Grid, max_steps: int, timeout: float | None) -> None:
        self.grid, self.narrator, self.max_steps = grid, Narrator(grid), max_steps
        self.plain_units = {*grid.units[: 2 * grid.size], *grid.regions}
        self.model, self.has_reported = "", False
        super().__init__(timeout=timeout, max_solutions=1)

    def place(self, cell: int, digit: int, reason: str = "") -> None:
        super().place(cell, digit)
        self._note(Kind.GUESS, cell, digit, reason)

    def undo(self, cell: int) -> None:
        super().undo(cell)
        self._note(Kind.UNDO, cell, 0, "")

    def deduce(self, cell: int, digit: int, reason: str) -> None:
        self._note(Kind.DEDUCTION, cell, digit, reason)

    def remove(self, cell: int, digit: int, reason: str) -> None:
        self._note(Kind.STRIKE, cell, digit, reason)

    def fail(self, reason: str) -> None:
        self._note(Kind.DEAD_END, 0, 0, reason)

    def _jump(self, kept: int, reason: str) -> None:
        self._note(Kind.JUMP, kept, 0, reason)

    def _phrase(self, reason: Reason, names: Sequence[Hashable]) -> str:
        return phrase(reason, names, lambda constraint: tuple(constraint.cells) in self.plain_units)

    def report(self, **counters: int | None) -> None:
        super().report(**counters)
        self.has_reported = True

    def describe(self, model: str) -> None:
        self.model = model

    def _note(self, kind: Kind, cell: int, digit: int, reason: str) -> None:
        if self.recording:
            self.narrator.hear(Event(kind, int(cell), int(digit), as_phrase(reason, self.grid)))
            self.recording = len(self.narrator.steps) <= self.max_steps


def usual_solvers(grid: Grid) -> tuple[str, ...]:
    return SOLVERS_FOR_RULES if geometry_of(grid).beyond_units else DEFAULT_SOLVERS


def record(solver: Solver, grid: Grid, *, max_steps: int, timeout: float | None) -> Recording:
    admit(solver, grid)
    recorder = Recorder(grid, max_steps, timeout)
    result, _ = attempt(solver, grid, recorder)
    narrator, stats = recorder.narrator, result.stats
    silent = result.status is Status.SOLVED and not all(grid.cells)
    hidden = recorder.has_reported and stats.removals is None  # or it would have shown them
    watched = bool(narrator.steps) or not (silent or hidden)
    why_none = narrator.why_none(watched) if result.status is Status.UNSOLVABLE else ""
    return Recording(
        solver=solver.name,
        result=result,
        timeout=timeout,
        steps=narrator.steps[:max_steps],
        cut=len(narrator.steps) > max_steps,
        watched=watched,
        model=recorder.model,
        strikes_peers=narrator.strikes_peers,
        why_none=why_none,
    )
