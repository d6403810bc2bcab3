"""Keep one solver ready in a worker process, and replace the worker whenever it is lost."""

import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from functools import partial
from threading import Event
from typing import Any

from solvers.errors import Unsupported
from solvers.lab.harness.handing import SMALL_MODEL, packed
from solvers.lab.harness.run import RIGHT, Verdict
from solvers.lab.harness.workers import sandbox
from solvers.lab.harness.workers.cleanup import Cleanup
from solvers.lab.harness.workers.confinement import NotConfined
from solvers.lab.harness.workers.process import Disturbed, WorkerProcess
from solvers.lab.harness.workers.spec import Claim, SolverSpec, failure_to_load, pickled
from solvers.lab.harness.workers.warm_up import warm_up_puzzle
from solvers.model.model import Model
from solvers.model.problem import Problem
from solvers.sudoku.shapes import Box

Hear = Callable[[Claim, Iterator[str]], None]

WARM_UP_LIMIT = 4.0  # time enough for a first call that compiles
QUICK = 0.005  # seconds on the warm-up puzzle; cold caches cost a slower solver next to nothing
SLOW = 0.1  # so far beyond that, that noise cannot explain it
TRIES = 3  # a run that is disturbed every time has brought that on itself


def grace(timeout: float) -> float:
    """How long past the limit a solver has to stop by itself, which saves a restart."""
    return min(0.08 + timeout / 10, 1.0)


class Supervisor:
    """Unless it `warms`, the solver meets no puzzle but those that it is asked."""

    def __init__(
        self, spec: SolverSpec, memory: int, cleanup: Cleanup, stop: Event, *, warms: bool = True
    ) -> None:
        self.memory, self.cleanup, self.stop, self.warms = memory, cleanup, stop, warms
        self.worker: WorkerProcess | None = None
        self.switch(spec)
        self.last_try = False
        # The shapes of grid whose warm-up puzzle this worker has seen, and those that it fails.
        self.met: set[Box] = set()
        self.failed: set[Box] = set()
        self.quick: dict[Box, bool] = {}

    def switch(self, spec: SolverSpec) -> None:
        """Load this afresh before the next puzzle. The same process will do."""
        self.spec, self.load_failure, self.is_loaded = spec, spec.failure, False

    def claim(
        self, problem: Problem[Any], timeout: float, wanted: int, hear: Hear | None = None
    ) -> Claim:
        """A disturbed run is done again, in a new worker that cannot remember the puzzle.

        If it lists solutions to its end, `hear` is given them all.
        """
        self.last_try = False
        for _ in range(TRIES - 1):
            with suppress(Disturbed):
                return self._claim(problem, timeout, wanted, hear)
        self.last_try = True
        return self._claim(problem, timeout, wanted, hear)

    def trace(self, problem: Problem[Any], timeout: float, lost: str) -> Claim:
        """Its message and step say where the search loses this solution, if that can be seen."""
        self.last_try = True
        with suppress(Disturbed):
            self._load()  # afresh, as for a replay: it may have kept something from its runs
            if self.worker and self.worker.alive and not self.load_failure:
                request = {"do": "trace", "timeout": timeout, "lost": lost}
                claim = self._request(self.worker, problem, request, timeout + 1)
                if claim.verdict is Verdict.SOLVED:
                    return claim
        return Claim(Verdict.UNKNOWN)

    def _claim(
        self, problem: Problem[Any], timeout: float, wanted: int, hear: Hear | None
    ) -> Claim:
        box = problem.warm_up_box()
        while not self.load_failure:
            if not (self.worker and self.worker.alive and self.is_loaded):
                self._load()
            elif self.warms and box not in self.met | self.failed:
                self._introduce(self.worker, box, min(wanted, 2))
            else:
                warmed = self.quick.get(box, False)
                claim = self._ask(self.worker, problem, timeout, wanted, warmed)
                if hear and claim.verdict in RIGHT:
                    hear(claim, self._listed(self.worker, claim))
                self.worker.clear_up(claim)
                return claim
        return copy(self.load_failure)

    def _listed(self, worker: WorkerProcess, claim: Claim) -> Iterator[str]:
        ask = partial(worker.ask, {"do": "page"}, SolverSpec.load_limit, last_try=self.last_try)
        while (page := ask()).solutions:
            yield from page.solutions
        if page.verdict is not Verdict.SOLVED:  # so the list is not whole
            claim.verdict, claim.message, claim.exhausted = page.verdict, page.message, False

    def _ask(
        self,
        worker: WorkerProcess,
        problem: Problem[Any],
        timeout: float,
        wanted: int,
        warmed: bool = False,
    ) -> Claim:
        request = {"do": "solve", "timeout": timeout, "wanted": wanted, "warmed": warmed}
        return self._request(worker, problem, request, timeout + grace(timeout))

    def _request(
        self, worker: WorkerProcess, problem: Problem[Any], request: object, limit: float
    ) -> Claim:
        own = problem.own_rules()
        classes = pickled(own, ", ".join(own), own.values()) if own else b""
        try:
            is_handed = self.spec.takes_the_model
            data = (
                packed(problem) if is_handed and isinstance(problem, Model) else problem.to_json()
            )
        except Unsupported as error:
            return Claim(Verdict.UNSUPPORTED, message=str(error))
        # The problem goes ahead, since the time to read a large one must not count.
        reading = {"do": "read", "data": data, "own_rules": classes}
        read = worker.ask(reading, SolverSpec.load_limit, last_try=self.last_try)
        if read.verdict is not Verdict.SOLVED:
            return read
        return worker.ask(request, limit, last_try=self.last_try)

    def start(self, *, last_try: bool = True) -> Claim:
        """A process with nothing loaded, so that a slow start counts against no solver's limit."""
        confinement = self.spec.confinement
        first: Callable[[], object] = object
        if confinement:
            confinement.check()  # on a cluster, this machine has not been asked yet
            first = partial(confinement.apply, sandbox.available())
        self.worker = WorkerProcess(self.spec, self.memory, self.cleanup, self.stop)
        request = {"do": "load", "path": [], "recipe": pickle.dumps(first)}
        started = self.worker.ask(request, SolverSpec.load_limit, last_try=last_try)
        if started.verdict is not Verdict.SOLVED:
            self.worker.close()
        if started.verdict is Verdict.CRASHED and not last_try:  # no solver's code has run yet
            raise Disturbed
        if started.verdict is Verdict.CRASHED and confinement and not started.exit_status:
            cause = started.message.partition("\n")[0]
            raise NotConfined(f"{self.spec.name} could not be confined, so it is not run: {cause}")
        return started

    def _load(self) -> None:
        spec, self.met, self.is_loaded = self.spec, set(), True
        if not (self.worker and self.worker.alive):
            loaded = self.start(last_try=self.last_try)
        assert self.worker
        if self.worker.alive:
            path = [] if spec.apart else [os.path.abspath(folder) for folder in sys.path]
            request = {"do": "load", "path": path, "recipe": spec.recipe}
            loaded = self.worker.ask(request, spec.load_limit, last_try=self.last_try)
        if loaded.verdict is not Verdict.SOLVED:
            if loaded.verdict is Verdict.TIMEOUT:
                advice = 'top-level code belongs under `if __name__ == "__main__":`'
                loaded.message = f"the import had not ended after {spec.load_limit:g} s; {advice}"
            self.load_failure = failure_to_load(loaded)  # loading again would only fail again
            if self.warms:  # a trial goes on to another way, in this process
                self.worker.close()

    def _introduce(self, worker: WorkerProcess, box: Box, wanted: int) -> None:
        """Make the first call, which may compile, off the clock; and learn if warming would pay."""
        problem = SMALL_MODEL if self.spec.takes_the_model else warm_up_puzzle(box)
        for call in range(3):
            claim = self._ask(worker, problem, WARM_UP_LIMIT, wanted)
            if claim.verdict not in (*RIGHT, Verdict.UNKNOWN):
                self.failed.add(box)
                self.quick[box] = False
            elif claim.threads or not self.spec.stays_loaded or (call and claim.seconds > SLOW):
                self.quick[box] = False
            elif claim.seconds < QUICK:
                self.quick.setdefault(box, True)
            if box in self.quick:
                break
        self.quick.setdefault(box, False)
        self.met.add(box)

    def close(self) -> None:
        if self.worker:
            self.worker.close()
