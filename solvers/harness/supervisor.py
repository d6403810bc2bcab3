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
WARM_UP_LIMIT = 4.0  # time enough for a first call that compiles


def grace(timeout: float) -> float:
    """How long past the limit a solver has to stop by itself, which saves a restart."""
    return min(0.08 + timeout / 10, 1.0)


class Supervisor:
    def __init__(self, entrant: Entrant, memory: int, guardian: Guardian, stop: Event) -> None:
        self.entrant, self.memory, self.guardian, self.stop = entrant, memory, guardian, stop
        self.worker: WorkerProcess | None = None
        self.load_failure: Answer | None = None
        self.warms_up = True

    def answer(self, grid: Grid, timeout: float, wanted: int) -> Answer:
        while not self.load_failure:
            if self.worker and self.worker.alive:
                answer = self._ask(self.worker, grid, timeout, wanted)
                self.worker.clear_up(answer)
                return answer
            self._start(wanted)
        return copy(self.load_failure)

    def _ask(self, worker: WorkerProcess, grid: Grid, timeout: float, wanted: int) -> Answer:
        return worker.ask((grid.cells, grid.box, timeout, wanted), timeout + grace(timeout))

    def _start(self, wanted: int) -> None:
        entrant = self.entrant
        self.worker = WorkerProcess(entrant, self.memory, self.guardian, self.stop)
        path = [] if entrant.apart else [os.path.abspath(folder) for folder in sys.path]
        loaded = self.worker.ask((path, entrant.player), entrant.load_limit)
        if loaded.claim is not Verdict.SOLVED:
            if loaded.claim is Verdict.TIMEOUT:
                advice = 'top-level code belongs under `if __name__ == "__main__":`'
                loaded.message = (
                    f"the import had not ended after {entrant.load_limit:g} s; {advice}"
                )
            loaded.message = f"while loading: {loaded.message}"
            self.load_failure = loaded  # loading again would only fail again
            self.worker.close()
        elif self.warms_up:
            warmed = self._ask(self.worker, WARM_UP, WARM_UP_LIMIT, wanted)
            self.warms_up = warmed.claim not in FAILED and warmed.claim is not Verdict.TIMEOUT

    def close(self) -> None:
        if self.worker:
            self.worker.close()
