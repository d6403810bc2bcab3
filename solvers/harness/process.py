"""One worker process, seen from outside: send it a request, and wait under hard limits."""

import json
import logging
import os
import pickle
import signal
import subprocess
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import perf_counter

from solvers.harness import family
from solvers.harness.entrant import Answer
from solvers.harness.guardian import Guardian
from solvers.harness.run import Verdict

POLL_SECONDS = 0.02
MAX_OUTPUT = 4000  # bytes kept of what a solver prints in one run
MAX_REPLY = 1 << 16


class Stopped(Exception):
    """The comparison was interrupted."""


class WorkerProcess:
    def __init__(self, guardian: Guardian, stop: Event) -> None:
        self.guardian, self.stop = guardian, stop
        # One thread each: OpenBLAS would otherwise start, and reserve memory for, one a core.
        environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1", "PYTHONIOENCODING": "utf-8"}
        self.process = family.start(
            "solvers.harness.worker",
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
        )
        guardian.watch(self.process.pid)
        self.alive = True
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self.output = b""
        # Threads, because Windows cannot wait on a pipe with a time limit.
        self.readers = [
            Thread(target=read, daemon=True) for read in (self._read_replies, self._read_output)
        ]
        for reader in self.readers:
            reader.start()

    def ask(self, request: object, limit: float) -> Answer:
        """The worker's answer; or, after killing the worker, the reason why none came."""
        assert self.process.stdin
        self.output = b""
        start = perf_counter()
        with suppress(OSError):  # a dead worker is noticed below
            self.process.stdin.write(pickle.dumps(request))
            self.process.stdin.flush()
        answer = self._wait(start, limit)
        answer.output = self.output.decode(errors="replace")
        return answer

    def _wait(self, start: float, limit: float) -> Answer:
        while not self.stop.is_set():
            try:
                reply = json.loads(self.replies.get(timeout=POLL_SECONDS))
                if "notice" not in reply:
                    return Answer(**{**reply, "claim": Verdict(reply["claim"])})
                logging.getLogger("solvers").warning("%s", reply["notice"])
            except Empty:
                if self.process.poll() is not None and self.replies.empty():
                    return self._died(start)
            except (ValueError, TypeError, KeyError):
                return self._died(start)
            if (seconds := perf_counter() - start) > limit:
                self.close()
                return Answer(Verdict.TIMEOUT, seconds, message="killed at the time limit")
        raise Stopped

    def _died(self, start: float) -> Answer:
        seconds = perf_counter() - start
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0.5)
        self.close()
        return Answer(Verdict.CRASHED, seconds, message=f"the process {fate(self.process.wait())}")

    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        family.end(self.process.pid)
        self.process.wait()
        self.guardian.forget(self.process.pid)
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
        for reader in self.readers:
            reader.join(0.5)

    def _read_replies(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while line := pipe.readline(MAX_REPLY):
                self.replies.put(line)
        self.replies.put(b"")

    def _read_output(self) -> None:
        assert self.process.stderr
        with self.process.stderr as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                self.output = (self.output + chunk)[-MAX_OUTPUT:]


def fate(status: int) -> str:
    """An exit status in words."""
    if status >= 0:
        return f"exited with status {status}"
    with suppress(ValueError):
        return f"was killed by {signal.Signals(-status).name} ({signal.strsignal(-status)})"
    return f"was killed by signal {-status}"
