"""A job, as in `--jobs`: one worker for each solver, of which only one runs at a time."""

import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from threading import Event, Lock

from solvers._threads import run_in_threads
from solvers.formats import Puzzle
from solvers.grid import Grid
from solvers.harness.judging.judge import Judge
from solvers.harness.plan import Plan, Task
from solvers.harness.run import RIGHT, Run
from solvers.harness.workers.cleanup import Cleanup
from solvers.harness.workers.entrant import Claim
from solvers.harness.workers.process import Stopped
from solvers.harness.workers.supervisor import Supervisor
from solvers.monitor import counters_of

REFERENCE_LIMIT = 10.0


class Job:
    def __init__(self, plan: Plan, stop: Event) -> None:
        self.plan, self.settings = plan, plan.settings
        self.cleanup = Cleanup()
        shared = (self.settings.memory, self.cleanup, stop)
        self.reference = Supervisor(plan.reference, *shared)
        self.supervisors = {each.name: Supervisor(each, *shared) for each in plan.entrants}

    def run(self, task: Task) -> Iterator[Run]:
        for variant, puzzle in enumerate(self.settings.variants(task.puzzle)):
            yield from self._run_variant(task, variant, puzzle)

    def _run_variant(self, task: Task, variant: int, puzzle: Puzzle) -> Iterator[Run]:
        timeout, wanted = self.settings.timeout, 2 if self.settings.check_unique else 1
        judge = Judge(puzzle, timeout, self._ask_reference)
        for entrant, repeat in self.plan.turns(task, variant):
            claim = self.supervisors[entrant.name].claim(puzzle.grid, timeout, wanted)
            ruling = judge.rule(claim, wanted)
            ruling["message"] = "; ".join(filter(None, [ruling.get("message"), claim.note]))
            yield Run(
                solver=entrant.name,
                puzzle=puzzle.name,
                variant=variant,
                repeat=repeat,
                seconds=claim.seconds,
                grid=judge.line,
                solutions=tuple(claim.solutions),
                machine=platform.node(),
                output="" if ruling["verdict"] in RIGHT else claim.output,
                **counters_of(claim.stats),
                **ruling,
            )

    def _ask_reference(self, grid: Grid, wanted: int) -> Claim:
        return self.reference.claim(grid, max(REFERENCE_LIMIT, self.settings.timeout), wanted)

    def close(self) -> None:
        for supervisor in (self.reference, *self.supervisors.values()):
            supervisor.close()
        self.cleanup.close()


def run_locally(
    plan: Plan, tasks: Sequence[Task], record: Callable[[Run], None], *, jobs: int = 1
) -> None:
    """Share the puzzles among `jobs` jobs, and record each run as it ends.

    Jobs are threads, so Ctrl-C never lands in the middle of starting a worker or saving a run.
    """
    stop, lock, waiting = Event(), Lock(), iter(tasks)

    def next_task() -> Task | None:
        with lock:
            return next(waiting, None)

    def work() -> None:
        with suppress(Stopped), closing(Job(plan, stop)) as job:
            while not stop.is_set() and (task := next_task()):
                for run in job.run(task):
                    with lock:
                        record(run)

    run_in_threads(work, min(jobs, len(tasks)), stop)
