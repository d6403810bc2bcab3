"""Run a comparison on a Dask cluster: each task is a chunk of puzzles, run in an ordinary job.

Dask does all the scheduling, and runs a lost worker's chunks again elsewhere.
"""

import uuid
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from threading import Event, Lock, Timer
from typing import Any

from solvers.errors import UsageError, extra_hint, warn
from solvers.lab.harness.job import Job
from solvers.lab.harness.plan import Plan, Task
from solvers.lab.harness.run import Run
from solvers.lab.harness.store.environment import Environment, environment

CONNECT_SECONDS = 4
CHUNK_SECONDS = 60  # if every run times out: the most work that a lost worker can cost
LARGEST_CHUNK = 50
IDLE_SECONDS = 3


class Cluster:
    def __init__(self, address: str) -> None:
        self.address, self.client = address, _connect(address)
        self.threads = sum(self.client.nthreads().values())
        if not self.threads:
            warn(f"Waiting for a worker to join {address}...")

    def call(self, function: Callable[[], Any]) -> Any:
        """On any one of its machines."""
        return self._result(self.client.submit(function, key=f"sudoku-{uuid.uuid4().hex}"))

    def run(
        self,
        plan: Plan,
        tasks: Sequence[Task],
        record: Callable[[Run], None],
        note: Callable[[Environment], None],
    ) -> None:
        from distributed import as_completed

        client, settings = self.client, plan.settings
        worst = settings.timeout * settings.runs_per_puzzle * len(plan.specs)
        share = len(tasks) // (4 * max(self.threads, 2))
        size = max(1, min(int(CHUNK_SECONDS / worst), LARGEST_CHUNK, share))
        chunks = [tasks[start : start + size] for start in range(0, len(tasks), size)]
        token = uuid.uuid4().hex
        futures = (
            client.submit(run_chunk, token, plan, _Chunk(chunk), key=f"sudoku-{token}-{number}")
            for number, chunk in enumerate(chunks)
        )
        for where, runs in map(self._result, as_completed(futures, loop=client.loop)):
            note(where)
            for run in runs:
                record(run)

    def close(self) -> None:
        self.client.close()

    def _result(self, future: Any) -> Any:
        try:
            return future.result()
        except (Exception, CancelledError) as error:
            raise UsageError(f"the cluster at {self.address} failed: {error!r}") from error


def _connect(address: str) -> Any:
    try:
        from distributed import Client
        from distributed.comm.addressing import get_address_host_port
    except ImportError:
        raise UsageError(f"--cluster needs Dask: {extra_hint('cluster')}") from None
    if not address.strip():  # Dask would start a cluster of its own
        raise UsageError("--cluster needs a scheduler's address, such as tls://host:8786")
    try:
        get_address_host_port(address)  # a client that fails on this cannot even be closed
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except TypeError:  # all that Dask raises when it has no certificate
        raise UsageError(
            f"{address} needs a certificate: see docs/method.md, on clusters"
        ) from None
    except (OSError, ValueError, RuntimeError) as error:
        raise UsageError(f"cannot reach a Dask scheduler at {address}: {error}") from None


class _Chunk:
    """Keeps Dask from searching the puzzles for tasks of its own."""

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks


# On a Dask worker, jobs wait here between chunks: starting one takes seconds.
_idle: dict[Job, tuple[str, Timer]] = {}
_idle_lock = Lock()


def run_chunk(token: str, plan: Plan, chunk: _Chunk) -> tuple[Environment, list[Run]]:
    from distributed import get_worker

    with _idle_lock:
        job = next((job for job, (owner, _) in _idle.items() if owner == token), None)
        if job:
            _idle.pop(job)[1].cancel()
    job = job or Job(plan, Event())
    try:
        runs = [run for task in chunk.tasks for run in job.run(task)]
    except BaseException:
        job.close()
        raise
    timer = Timer(IDLE_SECONDS, _retire, [job])
    timer.daemon = True
    with _idle_lock:
        _idle[job] = token, timer
        timer.start()
    return environment(get_worker().state.nthreads, plan.versions()), runs


def _retire(job: Job) -> None:
    with _idle_lock:
        unclaimed = _idle.pop(job, None)
    if unclaimed:
        job.close()
