"""Run a comparison on this machine."""

from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from threading import Event, Lock

from solvers.harness.lane import Lane
from solvers.harness.plan import Lineup, Task
from solvers.harness.process import Stopped
from solvers.harness.run import Run
from solvers.threads import run_in_threads


def run_locally(
    lineup: Lineup, tasks: Sequence[Task], record: Callable[[Run], None], *, jobs: int = 1
) -> None:
    """Share the puzzles among `jobs` lanes, and record each run as it ends.

    Lanes are threads, so Ctrl-C never lands in the middle of starting a worker or saving a run.
    """
    stop, lock, waiting = Event(), Lock(), iter(tasks)

    def next_task() -> Task | None:
        with lock:
            return next(waiting, None)

    def work() -> None:
        with suppress(Stopped), closing(Lane(lineup, stop)) as lane:
            while not stop.is_set() and (task := next_task()):
                for run in lane.run(task):
                    with lock:
                        record(run)

    run_in_threads(work, min(jobs, len(tasks)), stop)
