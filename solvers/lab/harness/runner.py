"""A comparison under way: what is left to run, where it runs, and where its runs are kept."""

import os
import sys
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from operator import call
from pathlib import Path
from typing import Any

from solvers.errors import UsageError, warn, whole_number
from solvers.lab.harness.connecting import Connectable, connect_all, connected, needs_of
from solvers.lab.harness.job import groups_that_fit, run_locally
from solvers.lab.harness.plan import Plan, Task
from solvers.lab.harness.run import Run, RunKey, key_of
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.environment import Environment, cores, environment
from solvers.lab.harness.store.folder import Store, open_store
from solvers.lab.harness.store.manifest import Manifest
from solvers.lab.harness.workers.confinement import announce
from solvers.model.instance import Instance

MOST_TRIALS = 4  # at a time: they are not timed, but each needs open files and a core


class Runner:
    """After an interruption, `findings` covers what had finished."""

    def __init__(
        self,
        instances: list[Instance],
        plan: Plan,
        *,
        jobs: int = 1,
        cluster: str | None = None,
        out: str | os.PathLike[str] | None = None,
        retry: bool = False,
        baseline: str | None = None,
        by: str = "time",
    ) -> None:
        whole_number("jobs", jobs, least=1)
        if cluster is not None and jobs > 1:
            raise UsageError("--jobs is for this machine: a cluster runs a job on each thread")
        for option in ("repeat", "shuffle"):
            whole_number(option, getattr(plan.settings, option), least=0, most=sys.maxsize)
        if retry and out is None:
            raise UsageError("--retry goes with --out")
        if out == "":
            raise UsageError("--out needs the name of a folder")
        self.plan, self.jobs, self.cluster, self.out = plan, jobs, cluster, out
        if cluster is None:  # there, each machine checks for itself
            announce(spec.confinement for spec in plan.specs)
        solvers = {spec.name: spec.settings for spec in plan.specs}
        specs = {spec.name: spec for spec in plan.specs}
        self.manifest = Manifest(plan.settings, solvers, instances, by=by, specs=specs)
        self.retry, self.baseline, self.by, self.runs = retry, baseline, by, list[Run]()
        self.findings()  # which checks its options, before there is anything to lose
        for instance in instances:
            instance.problem.to_json()  # likewise, since it may be too large

    def run(self, progress: Callable[[int], None] = lambda done: None) -> None:
        if self.out is None:
            self._run(None, progress)
            return
        with open_store(Path(self.out), self.manifest, retry=self.retry) as store:
            self.manifest, self.runs = store.manifest, store.runs
            if self.runs:
                planned = self.manifest.planned_runs
                warn(f"Resuming: {len(self.runs):,} of {planned:,} runs are already done.")
            self._run(store, progress)

    def findings(self) -> Findings:
        return Findings(self.manifest, self.runs, self.baseline, self.by)

    def _run(self, store: Store | None, progress: Callable[[int], None]) -> None:
        def record(run: Run) -> None:
            if store:
                store.add(run)
            self.runs.append(run)
            progress(len(self.runs))

        def note(where: Environment) -> None:
            if where not in self.manifest.environments:
                self.manifest.environments.append(where)
                if store:
                    store.save_manifest()

        if not (tasks := self._tasks()):
            return
        progress(len(self.runs))
        if self.cluster is not None:
            from solvers.lab.harness.cluster import Cluster

            with closing(Cluster(self.cluster)) as cluster:
                cluster.run(self._connected(store, cluster.call), tasks, record, note)
            return
        jobs = min(self.jobs, len(tasks))
        if jobs > cores():
            warn(f"Warning: {jobs} jobs share {cores()} cores, which inflates times.")
        groups = groups_that_fit(self._connected(store, call), jobs)
        where = environment(self.jobs, self.plan.versions())
        note({**where, "groups": len(groups)} if groups[1:] else where)
        for group in groups:
            run_locally(group, tasks, record, jobs=jobs)

    def _connected(self, store: Store | None, run: Callable[[Callable[[], Any]], Any]) -> Plan:
        """The plan with a way for each added solver: the stored one, or one that it finds now."""
        ways = self.manifest.ways
        untried = [each for each in self.plan.specs if isinstance(each, Connectable)]
        known = {n.name: n.recalled(ways[n.name]) for n in untried if n.name in ways}
        new = [each for each in untried if not known.get(each.name)]
        needs, memory = needs_of(self.manifest.instances), self.plan.settings.memory
        if new:
            known |= run(partial(connect_all, new, needs, memory, min(cores(), MOST_TRIALS)))
        ways.update({name: way for name, way in known.items() if isinstance(way, dict)})
        if store:
            store.save_manifest()
        specs = [connected(each, known.get(each.name)) for each in self.plan.specs]
        return replace(self.plan, specs=specs)

    def _tasks(self) -> list[Task]:
        done: dict[str, set[RunKey]] = defaultdict(set)
        for run in self.runs:
            done[run.puzzle].add(key_of(run))
        full = self.manifest.planned_runs // len(self.manifest.instances)
        return [
            Task(number, instance, frozenset(done[instance.name]))
            for number, instance in enumerate(self.manifest.instances)
            if len(done[instance.name]) < full
        ]
