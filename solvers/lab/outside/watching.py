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
from solvers.errors import Unsupported, UsageError, warn
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.validation import checked
from solvers.lab.harness.workers.cleanup import Cleanup
from solvers.lab.harness.workers.confinement import DENIED, announce
from solvers.lab.harness.workers.spec import Adapter, Claim, SolverAdapter
from solvers.lab.harness.workers.supervisor import Supervisor
from solvers.lab.outside.added import AddedSpec
from solvers.lab.outside.run.modules import NotASolver
from solvers.lab.replay.recording import Recording, Story, record, solution_in
from solvers.model.problem import Problem

UNWATCHABLE = "it cannot be watched: only a subclass of Solver tells its steps"
SENDING = 10.0  # seconds past the time limit, for the worker to send a long story
LONGEST_STORY = 1 << 30  # bytes


@dataclass
class _Watcher(SolverAdapter):
    options: dict[str, Any]  # those of `record`

    def claim(self, grid: Any, timeout: float, wanted: int) -> Claim:
        recording = record(self.solver, grid, **self.options)
        result = recording.result
        claim = Claim(Verdict(result.status), result.seconds, [], result.message, result.stats)
        claim.story = {field.name: getattr(recording, field.name) for field in fields(Story)}
        return claim


def _watcher(load: Callable[[], Adapter], options: dict[str, Any]) -> Adapter:
    if not isinstance(adapter := load(), SolverAdapter):
        raise NotASolver(UNWATCHABLE)
    return _Watcher(adapter.solver, options)


def watched(added: AddedSpec, grid: Problem[Any], **options: Any) -> Recording:
    """Loading its likeliest start tells whether that is a `Solver`, or else what is amiss."""
    announce([added.confinement])
    if added.failure:
        raise UsageError(f"{added.name}: {added.failure.message}")
    way = next((way for start in added.starts for way in start.ways()), None)
    if not way:
        raise UsageError(f"{added.name}: {UNWATCHABLE}")
    recipe = pickle.dumps(partial(_watcher, partial(added.load, way), options))
    timeout = options["timeout"]
    spec = replace(added.called(way), recipe=recipe, longest_reply=LONGEST_STORY)
    with (
        closing(Cleanup()) as cleanup,
        closing(Supervisor(spec, Settings.memory, cleanup, Event(), warms=False)) as supervisor,
    ):
        claim = supervisor.claim(grid, (FOREVER if timeout is None else timeout) + SENDING, 1)
    for line in claim.output.splitlines():
        warn(line)
    if claim.story is None:
        cause = claim.message or "it did not stop at the time limit"
        cause = UNWATCHABLE if claim.cause == NotASolver.__name__ else cause
        cause = f"{cause}. {DENIED}" if claim.was_denied else cause
        kind = Unsupported if claim.verdict is Verdict.UNSUPPORTED else UsageError
        raise kind(f"{added.name}: {' '.join(cause.split())}")
    story = checked(claim.story, Story)
    solution = None if story.values is None else solution_in(grid, story.values)
    result = Result(Status(claim.verdict), solution, claim.message, claim.seconds, claim.stats)
    result = replace(result, objective=story.improvements[-1][1] if story.improvements else None)
    return Recording(**vars(story), solver=added.name, result=result, timeout=timeout)
