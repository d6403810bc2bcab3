"""Record the search of an added solver, in a worker like any other run of it."""

import pickle
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, fields, replace
from functools import partial
from threading import Event
from typing import Any

from solvers.core.monitor import FOREVER
from solvers.core.solver import Result, Status
from solvers.errors import UsageError, warn
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.validation import checked
from solvers.lab.harness.workers.cleanup import Cleanup
from solvers.lab.harness.workers.confinement import DENIED, announce
from solvers.lab.harness.workers.entrant import Claim, Player, SolverPlayer
from solvers.lab.harness.workers.supervisor import Supervisor
from solvers.lab.outside.outsider import Outsider
from solvers.lab.outside.run.modules import NotASolver
from solvers.lab.replay.recording import Recording, Story, record
from solvers.model.problem import Problem

UNWATCHABLE = "it cannot be watched: only a subclass of Solver tells its steps"
SENDING = 10.0  # seconds past the time limit, for the worker to send a long story
LONGEST_STORY = 1 << 30  # bytes


@dataclass
class _Watcher(SolverPlayer):
    max_steps: int
    timeout: float | None

    def claim(self, grid: Any, timeout: float, wanted: int) -> Claim:
        recording = record(self.solver, grid, max_steps=self.max_steps, timeout=self.timeout)
        result = recording.result
        claim = Claim(Verdict(result.status), result.seconds, [], result.message, result.stats)
        claim.story = {field.name: getattr(recording, field.name) for field in fields(Story)}
        return claim


def _watcher(load: Callable[[], Player], max_steps: int, timeout: float | None) -> Player:
    if not isinstance(player := load(), SolverPlayer):
        raise NotASolver(UNWATCHABLE)
    return _Watcher(player.solver, max_steps, timeout)


def watched(
    outsider: Outsider, grid: Problem[Any], max_steps: int, timeout: float | None
) -> Recording:
    """Loading its likeliest start tells whether that is a `Solver`, or else what is amiss."""
    announce([outsider.confinement])
    if outsider.failure:
        raise UsageError(f"{outsider.name}: {outsider.failure.message}")
    way = next((way for start in outsider.starts for way in start.ways()), None)
    if not way:
        raise UsageError(f"{outsider.name}: {UNWATCHABLE}")
    recipe = pickle.dumps(partial(_watcher, partial(outsider.load, way), max_steps, timeout))
    entrant = replace(outsider.called(way), recipe=recipe, longest_reply=LONGEST_STORY)
    with (
        closing(Cleanup()) as cleanup,
        closing(Supervisor(entrant, Settings.memory, cleanup, Event(), warms=False)) as supervisor,
    ):
        claim = supervisor.claim(grid, (FOREVER if timeout is None else timeout) + SENDING, 1)
    for line in claim.output.splitlines():
        warn(line)
    if claim.story is None:
        cause = claim.message or "it did not stop at the time limit"
        cause = UNWATCHABLE if claim.cause == NotASolver.__name__ else cause
        cause = f"{cause}. {DENIED}" if claim.was_denied else cause
        raise UsageError(f"{outsider.name}: {' '.join(cause.split())}")
    story = checked(claim.story, Story)
    solution = None if story.values is None else grid.answer(story.values)
    result = Result(Status(claim.verdict), solution, claim.message, claim.seconds, claim.stats)
    return Recording(**vars(story), solver=outsider.name, result=result, timeout=timeout)
