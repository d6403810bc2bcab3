"""Keep one solver ready in a worker process, and replace the worker whenever it is lost."""

import os
import sys
from copy import copy
from threading import Event

from solvers.formats import parse
from solvers.grid import Grid
from solvers.harness.entrant import Answer, Entrant
from solvers.harness.guardian import Guardian
from solvers.harness.process import WorkerProcess
from solvers.harness.run import FAILED, Verdict

# In no bundled set, so that a solver that remembers its answers gains nothing from it.
WARM_UP = parse("7...5.9...1..9...28..7..13........7..7.1.54..32......5...583...1.....2.......6...")
WARM_UP_LIMIT = 1.0


def grace(timeout: float) -> float:
    """How long past the limit a solver has to stop by itself, which saves a restart."""
    return min(0.08 + timeout / 10, 1.0)


class Supervisor:
    def __init__(self, entrant: Entrant, guardian: Guardian, stop: Event) -> None:
        self.entrant, self.guardian, self.stop = entrant, guardian, stop
        self.worker: WorkerProcess | None = None
        self.load_failure: Answer | None = None
        self.warms_up = True

    def answer(self, grid: Grid, timeout: float, wanted: int) -> Answer:
        while not self.load_failure:
            if self.worker and self.worker.alive:
                return self.worker.ask((grid, timeout, wanted), timeout + grace(timeout))
            self._start(wanted)
        return copy(self.load_failure)

    def _start(self, wanted: int) -> None:
        self.worker = WorkerProcess(self.guardian, self.stop)
        path = [os.path.abspath(folder) for folder in sys.path]
        loaded = self.worker.ask((path, self.entrant.player), self.entrant.load_limit)
        if loaded.claim is not Verdict.SOLVED:
            if loaded.claim is Verdict.TIMEOUT:
                loaded.message = f"still not ready after {self.entrant.load_limit:g} s"
            loaded.message = f"while loading: {loaded.message}"
            self.load_failure = loaded  # loading again would only fail again
            self.worker.close()
        elif self.warms_up:
            warmed = self.worker.ask((WARM_UP, WARM_UP_LIMIT, wanted), WARM_UP_LIMIT + 1)
            self.warms_up = warmed.claim not in FAILED and warmed.claim is not Verdict.TIMEOUT

    def close(self) -> None:
        if self.worker:
            self.worker.close()
