"""Record the steps of a real search through its monitor."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from solvers.core.monitor import Monitor
from solvers.core.reasons import Phrase, Reason
from solvers.core.solver import Result, Solver, Status, admit, attempt, attempt_best
from solvers.core.wording import phrase
from solvers.lab.replay.losing import Follower
from solvers.lab.replay.narration import Event, Kind, Narrator, Step
from solvers.lab.replay.repairs import Walk, Walker
from solvers.model.numbered import NumberedModel
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, geometry_of

DEFAULT_SOLVERS = ("backtracking", "best-cell", "propagation")
SOLVERS_FOR_RULES = ("csp:mrv:forward", "csp:mrv:arc", "csp:mrv:alldiff")
SOLVERS_FOR_MODELS = ("csp:first:none", "csp:mrv:forward", "csp:mrv:arc")
MAX_STEPS = 50_000
TIME_LIMIT = 30.0
ENDED = (Status.SOLVED, Status.OPTIMAL, Status.UNSOLVABLE)  # and was not stopped


@dataclass(frozen=True)
class Story:
    """What a search did. It is plain data, so that a worker can send it."""

    steps: list[Step]
    cut: bool
    watched: bool
    model: str
    strikes_peers: bool  # it reports even the plainest removals, so its domains are known
    why_none: str  # why there is no solution, if that is the result
    values: list[int] | None  # those of its solution
    left: list[list[int]]  # of each domain, if it gave up before any guess
    solution_count: int | None  # if it was asked for all
    walk: Walk | None  # what a local search has in place of `steps`
    improvements: list[tuple[int, int]]  # the step, which may be past the cut, and the value


@dataclass(frozen=True)
class Recording(Story):
    solver: str
    result: Result[Any]
    timeout: float | None
    has_lost: bool = False  # whether the problem is known to have a solution that it did not give
    better: int | None = None  # the value of one that beats what it called optimal


class Recorder(Monitor):
    """Past `max_steps` it only counts, and the search runs on to its end."""

    recording = True

    def __init__(
        self, problem: Problem[Any], max_steps: int, timeout: float | None, all_solutions: bool
    ) -> None:
        self.problem, self.narrator, self.max_steps = problem, Narrator(problem), max_steps
        self.model, self.has_reported, self.solution_count = "", False, 0
        self.walker: Walker | None = None
        self.improvements: list[tuple[int, int]] = []
        wanted = None if all_solutions or problem.objective else 1
        super().__init__(timeout=timeout, max_solutions=wanted)

    def run(self, solver: Solver, convert: Callable[[Sequence[int]], Any]) -> Result[Any]:
        if self.problem.objective:
            return attempt_best(solver, self.problem, self, convert)
        keep = None if self.max_solutions else lambda _: None
        return attempt(solver, self.problem, self, convert, keep)[0]

    def solved(self) -> None:
        super().solved()
        self.solution_count += 1
        if self.max_solutions is None:
            self._note(Kind.SOLUTION, 0, 0, "")

    def improved(self, values: Sequence[int], value: int) -> None:
        if self.recording:
            self.narrator.improve(value)
            if self.walker:
                self.walker.fill(self.narrator.steps[-1].words, values, self.walker.model)
        steps = self.walker.repairs if self.walker else self.narrator.steps
        self.improvements.append((len(steps), value))

    def start_again(self) -> None:
        super().start_again()
        self._note(Kind.AGAIN, 0, 0, "")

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

    def jump(self, kept: int, reason: str) -> None:
        self._note(Kind.JUMP, kept, 0, reason)

    def fill(self, values: Sequence[int]) -> None:
        if not (self.walker and self.improvements):
            self.walker = Walker(self.narrator.model, self.narrator.labels, values)
        elif self.recording:
            self.walker.fill("Start again from a full assignment", values, self.narrator.model)

    def repair(self, x: int, value: int, counts: Mapping[int, int], is_random: bool) -> None:
        if self.recording and self.walker:
            self.walker.repair(x, value, counts, is_random)
            self.recording = len(self.walker.repairs) <= self.max_steps

    def phrase(self, reason: Reason, model: NumberedModel) -> str:
        return phrase(reason, model, self.problem.is_obvious, self.narrator.labels)

    def report(self, **counters: int | None) -> None:
        super().report(**counters)
        self.has_reported = True

    def describe(self, model: str) -> None:
        self.model = model

    def _note(self, kind: Kind, cell: int, digit: int, reason: str) -> None:
        if self.recording:
            self.check()  # to record a long run of removals takes more time than to make them
            self.narrator.hear(Event(kind, int(cell), int(digit), self._as_phrase(reason)))
            self.recording = len(self.narrator.steps) <= self.max_steps

    def _as_phrase(self, reason: object) -> Phrase:
        """A solver of your own may give plain text, which is then all that there is to go by."""
        if isinstance(reason, Phrase):
            return reason
        text, model = str(reason or ""), self.narrator.model
        cells = [model.names.index(n) for n in re.findall(r"\br\d+c\d+", text) if n in model.names]
        if " in " in text:
            named = [each for each in model.constraints if text.endswith(f" in {each.name}")]
            cells += [x for constraint in named for x in constraint.cells]
        return Phrase(text, cells, is_forced="the only" in text)


class _Lost(BaseException):
    """Ends a search that has shown what it was watched for."""


class Tracer(Recorder):
    """Watches the search for all solutions, or for the best, up to the step that loses one."""

    def __init__(self, problem: Problem[Any], lost: Sequence[int], timeout: float) -> None:
        super().__init__(problem, MAX_STEPS, timeout, all_solutions=True)
        self.follower = Follower(self.narrator.model, lost)

    def _note(self, kind: Kind, cell: int, digit: int, reason: str) -> None:
        self.recording = len(self.narrator.steps) <= self.max_steps
        super()._note(kind, cell, digit, reason)
        self.recording = True  # the follower must hear even what is past the last step kept
        self.follower.hear(kind, int(cell), int(digit))
        if self.follower.loss:
            raise _Lost


def loss_of(
    solver: Solver, problem: Problem[Any], lost: Sequence[int], timeout: float
) -> tuple[str, int]:
    """How it loses that solution, and at which step of its replay. Each may be unknown."""
    tracer = Tracer(problem, lost, timeout)

    def stop_at_it(values: Sequence[int]) -> None:
        if list(values) == list(lost):
            raise _Lost

    with suppress(_Lost):
        if tracer.run(solver, stop_at_it).status in ENDED:
            tracer.follower.end()
    loss, step = tracer.follower.loss, len(tracer.narrator.steps)
    return loss, step if loss and step <= MAX_STEPS else 0


def usual_solvers(grid: Problem[Any]) -> tuple[str, ...]:
    if not isinstance(grid, Grid):
        return SOLVERS_FOR_MODELS
    return SOLVERS_FOR_RULES if geometry_of(grid).beyond_units else DEFAULT_SOLVERS


def solution_in(problem: Problem[Any], values: Sequence[int]) -> Any:
    """None for a wrong answer, which a replay shows. PuzzleError if it is no answer at all."""
    checked = problem.values_in(problem.as_line(values))
    return None if problem.fault(checked) else problem.answer(checked)


def record(
    solver: Solver,
    problem: Problem[Any],
    *,
    max_steps: int,
    timeout: float | None,
    all_solutions: bool = False,
) -> Recording:
    problem = admit(solver, problem.without_objective() if all_solutions else problem)
    recorder, goal = Recorder(problem, max_steps, timeout, all_solutions), problem.objective
    found: list[list[int]] = []

    def answer(values: Sequence[int]) -> Any:
        solution = solution_in(problem, values)
        is_better = goal and found and goal.is_better(goal.value(values), goal.value(found[0]))
        # A wrong answer is the one to show.
        if not found or solution is None or (is_better and not problem.fault(found[0])):
            found[:] = [problem.values_in(problem.as_line(values))]
        return solution

    result = recorder.run(solver, answer)
    narrator, walker, stats = recorder.narrator, recorder.walker, result.stats
    silent = bool(found) and len(narrator.model.givens) < len(narrator.struck)
    hidden = recorder.has_reported and stats.removals is None  # or it would have shown them
    ours = (Kind.SOLUTION, Kind.AGAIN) if goal else ()  # even a library's search has these steps
    watched = any(step.kind not in ours for step in narrator.steps) or not (silent or hidden)
    if not watched:
        narrator.steps.clear()
    why_none = narrator.why_none(watched) if result.status is Status.UNSOLVABLE else ""
    gave_up = result.status is Status.UNKNOWN
    is_stuck = gave_up and watched and recorder.recording and not stats.nodes
    return Recording(
        solver=solver.name,
        result=result,
        timeout=timeout,
        steps=[] if walker else narrator.first_steps(max_steps),
        cut=len(walker.repairs if walker else narrator.steps) > max_steps,
        watched=watched or bool(walker),
        model=recorder.model,
        strikes_peers=narrator.strikes_peers,
        why_none=why_none,
        values=found[0] if found else None,
        left=narrator.domains() if is_stuck else [],
        solution_count=recorder.solution_count if all_solutions else None,
        walk=walker.first_steps(max_steps) if walker else None,
        improvements=recorder.improvements,
    )
