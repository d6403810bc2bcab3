"""A job, as in `--jobs`: one worker for each solver, of which only one runs at a time."""

import math
import platform
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from threading import Event, Lock
from typing import Any

import psutil

from solvers.core.monitor import counters_of
from solvers.core.threads import run_in_threads
from solvers.errors import UsageError
from solvers.lab.harness.judge import Judge
from solvers.lab.harness.listing import ListJudge
from solvers.lab.harness.optimum import judge_of
from solvers.lab.harness.plan import Plan, Task
from solvers.lab.harness.run import FAILED, LEFT_OVER, RIGHT, Run
from solvers.lab.harness.workers.cleanup import Cleanup
from solvers.lab.harness.workers.confinement import DENIED
from solvers.lab.harness.workers.process import OPEN_FILES, Stopped
from solvers.lab.harness.workers.spec import Claim, SolverSpec
from solvers.lab.harness.workers.supervisor import WARM_UP_LIMIT, Hear, Supervisor
from solvers.model.instance import Instance
from solvers.model.problem import Problem

REFERENCE_LIMIT = 10.0
TRACE_LIMIT = 5.0
SPARE_FILES = 20  # for each job: to start a worker or two, to watch it and to clean up after it


class Job:
    def __init__(self, plan: Plan, stop: Event) -> None:
        self.plan, self.settings = plan, plan.settings
        self.cleanup = Cleanup()
        self.shared = shared = (self.settings.memory, self.cleanup, stop)
        self.recurred: dict[str, tuple[int, ...]] = {}  # the complexity at which each one did
        self.reference = Supervisor(plan.reference, *shared)
        self.supervisors = {each.name: Supervisor(each, *shared) for each in plan.specs}

    def run(self, task: Task) -> Iterator[Run]:
        for variant, instance in enumerate(self.settings.variants(task.instance)):
            yield from self._run_variant(task, variant, instance)

    def _run_variant(self, task: Task, variant: int, instance: Instance) -> Iterator[Run]:
        timeout = self.settings.timeout
        kind = ListJudge if self.settings.all_solutions else judge_of(instance.problem)
        with closing(kind(instance, timeout, self._ask_reference)) as judge:
            claims: Iterable[tuple[SolverSpec, int, Claim]] = (
                (spec, repeat, self._claim(self.supervisors[spec.name], judge, timeout))
                for spec, repeat in self.plan.turns(task, variant)
            )
            if isinstance(judge, ListJudge):
                claims = list(claims)
                judge.weigh([(spec, claim) for spec, _, claim in claims])
            for spec, repeat, claim in claims:
                keys = {
                    "solver": spec.name,
                    "puzzle": instance.name,
                    "variant": variant,
                    "repeat": repeat,
                }
                run = self._judged(claim, judge, keys)
                if run.lost and run.nodes is not None:  # so it may tell of its steps
                    run = self._traced(run, judge.problem)
                yield self._retried_alone(run, spec, judge) if run.verdict in FAILED else run

    def _claim(self, supervisor: Supervisor, judge: Judge, timeout: float) -> Claim:
        hear = judge.hear if isinstance(judge, ListJudge) else None
        return supervisor.claim(judge.problem, timeout, self.settings.wanted, hear)

    def _judged(self, claim: Claim, judge: Judge, keys: dict[str, Any]) -> Run:
        decision = judge.decide(claim, self.settings.wanted)
        decision.setdefault("solutions", tuple(claim.solutions))
        decision["message"] = "; ".join(filter(None, [decision.get("message"), claim.note]))
        if claim.was_denied:
            decision["message"] = f"{decision['message']}\n{DENIED}".strip()
        is_counted = decision["verdict"] in RIGHT or "lost" in decision
        return Run(
            seconds=claim.seconds,
            grid=judge.problem.line(),
            machine=platform.node(),
            megabytes=claim.megabytes and round(claim.megabytes, 1),
            output="" if decision["verdict"] in RIGHT else claim.output,
            stage=claim.stage,
            refused_rule=claim.refused_rule,
            build_seconds=claim.build_seconds,
            solution_count=claim.solution_count if is_counted else None,
            **keys,
            **counters_of(claim.stats),
            **decision,
        )

    def _traced(self, run: Run, problem: Problem[Any]) -> Run:
        """With the step at which it lost a solution."""
        limit = max(TRACE_LIMIT, 10 * run.seconds)  # to be watched slows a search
        found = self.supervisors[run.solver].trace(problem, limit, run.lost)
        if not found.message:
            return run
        return replace(run, message=f"{run.message}\n{found.message}.", step=found.step)

    def _retried_alone(self, run: Run, spec: SolverSpec, judge: Judge) -> Run:
        """Tell a fault on this puzzle from one that earlier puzzles have left behind.

        That takes a new process. So once a failure has recurred, only a simpler one is retried.
        """
        recurred = self.recurred.get(spec.name)
        has_state = spec.contained and spec.stays_loaded
        if not has_state or run.stage == "loading":
            return run
        if recurred and recurred <= judge.problem.complexity():
            return run
        with closing(Supervisor(spec, *self.shared, warms=False)) as alone:
            claim = self._claim(alone, judge, max(self.settings.timeout, WARM_UP_LIMIT))
        if judge.decide(replace(claim, seconds=0.0), self.settings.wanted)["verdict"] in RIGHT:
            return replace(run, message=f"{run.message}\n{LEFT_OVER}", depends_on_earlier=True)
        self.recurred[spec.name] = judge.problem.complexity()
        return run

    def _ask_reference(self, problem: Problem[Any], wanted: int, hear: Hear | None = None) -> Claim:
        limit = max(REFERENCE_LIMIT, self.settings.timeout)
        return self.reference.claim(problem, limit, wanted, hear)

    def close(self) -> None:
        for supervisor in (self.reference, *self.supervisors.values()):
            supervisor.close()
        self.cleanup.close()


def groups_that_fit(plan: Plan, jobs: int) -> list[Plan]:
    """The plan; or, if its workers would need too many open files, its solvers in even groups."""
    if sys.platform == "win32":
        return [plan]
    import resource

    limit = resource.getrlimit(resource.RLIMIT_NOFILE)[0]
    if limit == resource.RLIM_INFINITY:
        return [plan]
    room = ((limit - psutil.Process().num_fds()) // jobs - SPARE_FILES) // OPEN_FILES
    if room < 1:
        cause = f"{limit} open files are too few for --jobs {jobs}"
        raise UsageError(f"{cause}: use fewer jobs, or raise the limit with ulimit -n")
    count = math.ceil(len(plan.specs) / room)
    return [replace(plan, specs=plan.specs[first::count]) for first in range(count)]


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

    run_in_threads(work, jobs, stop)
