"""One worker process, seen from outside: send it a request, and wait under hard limits."""

import json
import logging
import os
import pickle
import shutil
import subprocess
import tempfile
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Thread
from time import perf_counter

import psutil

from solvers.harness.run import Verdict, fate
from solvers.harness.workers import worker
from solvers.harness.workers.cleanup import Cleanup
from solvers.harness.workers.entrant import Claim, Entrant
from solvers.harness.workers.process_tree import MARK, ProcessTree, start_module
from solvers.monitor import Stats

POLL_SECONDS = 0.02
MAX_OUTPUT = 4000  # bytes kept of what a solver prints in one run
FLOOD = 1_000_000
MAX_REPLY = 1 << 16


class Stopped(Exception):
    """The comparison was interrupted."""


class WorkerProcess:
    def __init__(self, entrant: Entrant, memory: int, cleanup: Cleanup, stop: Event) -> None:
        self.cleanup, self.stop = cleanup, stop
        self.contained, self.memory = entrant.contained, memory
        self.scratch = tempfile.mkdtemp(prefix="sudoku-solvers-")
        environment = {
            **os.environ,
            **dict.fromkeys((MARK, "TMPDIR"), self.scratch),
            "OPENBLAS_NUM_THREADS": "1",  # or NumPy starts a thread for each core
            "PYTHONIOENCODING": "utf-8",
        }
        older = psutil.pids()
        self.process = start_module(
            worker.__name__,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=environment,
            cwd=self.scratch if entrant.apart else None,
        )
        cleanup.watch(self.process.pid, self.scratch)
        self.tree = ProcessTree(self.process.pid, self.scratch, older)
        self.printed = 0
        self.alive = True
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self.output = b""
        # Threads, because Windows cannot wait on a pipe with a time limit.
        self.readers = [
            Thread(target=read, daemon=True) for read in (self._read_replies, self._read_output)
        ]
        for reader in self.readers:
            reader.start()

    def ask(self, request: object, limit: float) -> Claim:
        """The worker's answer; or, after killing the worker, the reason why none came."""
        assert self.process.stdin
        self.output, self.printed = b"", 0
        start = perf_counter()
        with suppress(OSError):  # a dead worker is noticed below
            self.process.stdin.write(pickle.dumps(request))
            self.process.stdin.flush()
        claim = self._wait(start, limit)
        claim.output = self.output.decode(errors="replace")
        if self.printed > FLOOD:
            claim.note = f"it printed {self.printed / 1e6:,.0f} MB, which takes time: print less"
        return claim

    def clear_up(self, claim: Claim) -> None:
        """End whatever a run left running, before it can slow the next solver."""
        if self.contained and self.alive:
            children = sum(child.pid != claim.pid for child in self.tree.descendants())
            left = {"child processes": children, "threads": claim.threads}
            if what := next((what for what, count in left.items() if count), None):
                claim.note = f"it left {what} running ({left[what]}), which were ended"
                self.close()

    def _overweight(self, start: float) -> Claim | None:
        if not self.contained or self.tree.megabytes() <= self.memory:
            return None
        self.close()
        message = f"it used more than {self.memory} MB of memory (--memory sets the limit)"
        return Claim(Verdict.MEMORY, perf_counter() - start, message=message)

    def _wait(self, start: float, limit: float) -> Claim:
        while not self.stop.is_set():
            try:
                reply = json.loads(self.replies.get(timeout=POLL_SECONDS))
                if "notice" not in reply:
                    claim = Claim(
                        **{
                            **reply,
                            "verdict": Verdict(reply["verdict"]),
                            "stats": Stats(**reply["stats"]),
                        }
                    )
                    return self._overweight(start) or claim
                logging.getLogger("solvers").warning("%s", reply["notice"])
            except Empty:
                if self.process.poll() is not None and self.replies.empty():
                    return self._died(start)
            except (ValueError, TypeError, KeyError):
                return self._died(start)
            if overweight := self._overweight(start):
                return overweight
            if (seconds := perf_counter() - start) > limit:
                self.close()
                return Claim(Verdict.TIMEOUT, seconds)
        raise Stopped

    def _died(self, start: float) -> Claim:
        seconds = perf_counter() - start
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0.5)
        self.close()
        return Claim(Verdict.CRASHED, seconds, message=f"the process {fate(self.process.wait())}")

    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        self.tree.end()
        self.process.wait()
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.cleanup.forget(self.process.pid)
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
                self.printed += len(chunk)
