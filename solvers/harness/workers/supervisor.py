"""Keep one solver ready in a worker process, and replace the worker whenever it is lost."""

import os
import sys
from copy import copy
from threading import Event

from solvers.formats import parse
from solvers.grid import Grid
from solvers.harness.run import FAILED, Verdict
from solvers.harness.workers.cleanup import Cleanup
from solvers.harness.workers.entrant import Claim, Entrant
from solvers.harness.workers.process import WorkerProcess

# In no bundled set, so that a solver that remembers its answers gains nothing from it.
WARM_UP = parse("7...5.9...1..9...28..7..13........7..7.1.54..32......5...583...1.....2.......6...")
WARM_UP_LIMIT = 4.0  # time enough for a first call that compiles


def grace(timeout: float) -> float:
    """How long past the limit a solver has to stop by itself, which saves a restart."""
    return min(0.08 + timeout / 10, 1.0)


class Supervisor:
    def __init__(self, entrant: Entrant, memory: int, cleanup: Cleanup, stop: Event) -> None:
        self.entrant, self.memory, self.cleanup, self.stop = entrant, memory, cleanup, stop
        self.worker: WorkerProcess | None = None
        self.load_failure: Claim | None = None
        self.warms_up = True

    def claim(self, grid: Grid, timeout: float, wanted: int) -> Claim:
        while not self.load_failure:
            if self.worker and self.worker.alive:
                claim = self._ask(self.worker, grid, timeout, wanted)
                self.worker.clear_up(claim)
                return claim
            self._start(wanted)
        return copy(self.load_failure)

    def _ask(self, worker: WorkerProcess, grid: Grid, timeout: float, wanted: int) -> Claim:
        return worker.ask((grid.cells, grid.box, timeout, wanted), timeout + grace(timeout))

    def _start(self, wanted: int) -> None:
        entrant = self.entrant
        self.worker = WorkerProcess(entrant, self.memory, self.cleanup, self.stop)
        path = [] if entrant.apart else [os.path.abspath(folder) for folder in sys.path]
        loaded = self.worker.ask((path, entrant.recipe), entrant.load_limit)
        if loaded.verdict is not Verdict.SOLVED:
            if loaded.verdict is Verdict.TIMEOUT:
                advice = 'top-level code belongs under `if __name__ == "__main__":`'
                loaded.message = (
                    f"the import had not ended after {entrant.load_limit:g} s; {advice}"
                )
            loaded.message = f"while loading: {loaded.message}"
            self.load_failure = loaded  # loading again would only fail again
            self.worker.close()
        elif self.warms_up:
            warmed = self._ask(self.worker, WARM_UP, WARM_UP_LIMIT, wanted)
            self.warms_up = warmed.verdict not in FAILED and warmed.verdict is not Verdict.TIMEOUT

    def close(self) -> None:
        if self.worker:
            self.worker.close()
