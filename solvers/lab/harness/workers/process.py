"""One worker process, seen from outside: send it a request, and wait under hard limits."""

import json
import math
import os
import pickle
import subprocess
import tempfile
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Event, Semaphore, Thread
from time import monotonic, time
from typing import Any

import psutil

from solvers.core.monitor import Stats, check_counters
from solvers.errors import warn
from solvers.lab.harness import MARK
from solvers.lab.harness.run import Verdict, fate
from solvers.lab.harness.validation import MALFORMED, check_amounts, checked
from solvers.lab.harness.workers import worker
from solvers.lab.harness.workers.cleanup import Cleanup
from solvers.lab.harness.workers.confinement import DENIAL, IN_A_COPY, private_environment
from solvers.lab.harness.workers.process_tree import ProcessTree, is_pythons_own, start_module
from solvers.lab.harness.workers.spec import Claim, SolverSpec

POLL_SECONDS = 0.02
MAX_OUTPUT = 4000  # bytes kept of what a solver prints in one run
MOST_IMPROVEMENTS = 1000  # in one run; past this, every second one is dropped
FLOOD = 1_000_000
OPEN_FILES = 3  # the pipes to one worker
# Hang up, interrupt, kill and terminate come from outside, unlike a segfault. A shell or Java
# passes one on as 128 plus its number.
TOLD_TO_END = {status for number in (1, 2, 9, 15) for status in (-number, 128 + number)}
TOLD_TO_END.add(0xC000013A)  # Ctrl-C or a closed console, on Windows


class Stopped(Exception):
    """The comparison was interrupted."""


class Disturbed(Exception):
    """The run says nothing of its solver: we were paused, or lost the worker by bad luck."""


class Stopwatch:
    """Counts only the time in which this process was awake to see a reply."""

    def __init__(self) -> None:
        self.seconds, self.looked = 0.0, time()  # the wall clock runs on while a laptop sleeps

    def lap(self) -> float:
        """All the time since the last look."""
        before, self.looked = self.looked, time()
        self.seconds += min(max(self.looked - before, 0), 3 * POLL_SECONDS)
        return self.looked - before


def claim_from_json(reply: dict[str, Any]) -> Claim:
    claim = checked({**reply, "stats": {}, "solution_count": None, "list_number": 0}, Claim)
    check_counters(reply["stats"])
    check_amounts(claim.seconds, claim.megabytes)
    check_amounts(claim.build_seconds or 0, None)
    claim.stats = Stats(**reply["stats"])
    return claim


class WorkerProcess:
    def __init__(self, spec: SolverSpec, memory: int, cleanup: Cleanup, stop: Event) -> None:
        self.cleanup, self.stop = cleanup, stop
        self.spec, self.contained, self.memory = spec, spec.contained, memory
        # Inside a folder of its own, so that even `..` leads to no other worker.
        self.scratch = os.path.join(tempfile.mkdtemp(prefix="sudoku-solvers-"), "home")
        os.mkdir(self.scratch)
        environment = {
            **(private_environment(self.scratch) if spec.confinement else os.environ),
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
            cwd=self.scratch if spec.apart else None,
        )
        self.tree = ProcessTree(self.process.pid, self.scratch, older)
        cleanup.watch(self.tree)
        self.printed, self.next_look = 0, 0.0
        self.alive = True
        self.replies: SimpleQueue[bytes] = SimpleQueue()
        self.improvements: list[tuple[float, str]] = []
        self.output, self.output_ends = b"", Semaphore(0)
        # Threads, because Windows cannot wait on a pipe with a time limit.
        self.readers = [
            Thread(target=read, daemon=True) for read in (self._read_replies, self._read_output)
        ]
        for reader in self.readers:
            reader.start()

    def ask(self, request: object, limit: float, *, last_try: bool) -> Claim:
        """The worker's answer; or, after killing the worker, the reason why none came."""
        assert self.process.stdin
        self.output, self.printed, self.improvements = b"", 0, []
        watch = Stopwatch()
        with suppress(OSError):  # a dead worker is noticed below
            self.process.stdin.write(pickle.dumps(request))
            self.process.stdin.flush()
        # A pause matters once it could turn an answer in good time into a late one.
        pause = math.inf if last_try else min(0.1 + limit / 10, 1.0)
        claim = self._wait(watch, limit, pause)
        if not claim or (claim.exit_status in TOLD_TO_END and not last_try):
            self.close()
            raise Disturbed
        claim.improvements = self.improvements.copy()
        claim.solutions = claim.solutions or [line for _, line in claim.improvements[-1:]]
        # A submission is copied to the scratch folder, whose name means nothing to its author.
        texts = (claim.message, self.output.decode(errors="replace"))
        claim.message, claim.output = (text.replace(self.scratch + os.sep, "") for text in texts)
        if self.spec.confinement:
            claim.was_denied = bool(DENIAL.search(claim.message + claim.output))
            if "No such file or directory" in claim.message:
                claim.message += f"\n{IN_A_COPY}"
        if self.printed > FLOOD:
            claim.note = f"it printed {self.printed / 1e6:,.0f} MB, which takes time: print less"
        return claim

    def clear_up(self, claim: Claim) -> None:
        """End whatever a run left running, before it can slow the next solver."""
        if self.contained and self.alive:
            children = sum(
                child.pid != claim.pid and not is_pythons_own(child)
                for child in self.tree.descendants()
            )
            left = {"child processes": children, "threads": claim.threads}
            if what := next((what for what, count in left.items() if count), None):
                claim.note = f"it left {what} running ({left[what]}), which were ended"
                self.close()

    def _wait(self, watch: Stopwatch, limit: float, pause: float) -> Claim | None:
        """None if this process stood still for longer than `pause`."""
        while not self.stop.is_set():
            try:
                line: bytes | None = self.replies.get(timeout=POLL_SECONDS)
            except Empty:
                line = b"" if self.process.poll() is not None and self.replies.empty() else None
            if watch.lap() > pause:
                return None
            if line == b"":
                return self._died(watch.seconds)
            if self.contained and self._is_too_large(always=bool(line)):
                message = f"it used more than {self.memory} MB of memory (--memory sets the limit)"
                return self._ended(Verdict.MEMORY, watch.seconds, message)
            if line and (claim := self._read(line, watch.seconds)):
                return claim
            if watch.seconds > limit:
                return self._ended(Verdict.TIMEOUT, watch.seconds)
        raise Stopped

    def _is_too_large(self, *, always: bool) -> bool:
        """Where looking at processes is slow, as on Windows, look less often."""
        if not always and monotonic() < self.next_look:
            return False
        start, megabytes = monotonic(), self.tree.megabytes()
        self.next_look = start + min(20 * (monotonic() - start), 0.5)
        return megabytes > self.memory

    def _read(self, line: bytes, seconds: float) -> Claim | None:
        """None for a notice. The solver shares the worker's process, so nothing is trusted."""
        self.output_ends.acquire(timeout=0.5)  # what it printed comes by another pipe, maybe later
        try:
            reply = json.loads(line)
            if "notice" not in reply:
                return claim_from_json(reply)
            warn(reply["notice"])
        except MALFORMED as error:
            return self._ended(Verdict.CRASHED, seconds, f"its reply is not usable: {error}")
        return None

    def _died(self, seconds: float) -> Claim:
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0.5)
        self.close()
        status = self.process.wait()
        ending = f"the process {fate(status)}"
        return Claim(Verdict.CRASHED, seconds, message=ending, exit_status=status, cause=ending)

    def _ended(self, verdict: Verdict, seconds: float, message: str = "") -> Claim:
        self.close()
        return Claim(verdict, seconds, message=message)

    def close(self) -> None:
        if not self.alive:
            return
        self.alive = False
        self.tree.end()
        self.process.kill()  # whatever else fails: our own child keeps its id until we wait for it
        self.process.wait()
        self.tree.remove_files()
        self.cleanup.forget(self.process.pid)
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.close()
        for reader in self.readers:
            reader.join(0.5)

    def _read_replies(self) -> None:
        assert self.process.stdout
        with self.process.stdout as pipe:
            while line := pipe.readline(self.spec.longest_reply):
                if not (line.startswith(b"[") and self._is_kept(line)):
                    self.replies.put(line)
        self.replies.put(b"")

    def _is_kept(self, line: bytes) -> bool:
        """Improvements skip the queue, where thousands would hold up the claim behind them."""
        try:
            seconds, solution = checked(json.loads(line), tuple[float, str])
            check_amounts(seconds, None)
        except MALFORMED:
            return False
        if len(self.improvements) == MOST_IMPROVEMENTS:
            del self.improvements[1::2]
        self.improvements.append((seconds, solution))
        return True

    def _read_output(self) -> None:
        assert self.process.stderr
        with self.process.stderr as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                text = chunk.replace(worker.END_OF_OUTPUT, b"")
                self.output = (self.output + text)[-MAX_OUTPUT:]
                self.printed += len(text)
                if text != chunk:
                    self.output_ends.release(len(chunk) - len(text))
