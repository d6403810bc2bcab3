"""The program of a worker process: load one solver, then answer one puzzle at a time.

Requests arrive as pickled dicts, in which "do" says what is wanted. They hold only plain data,
since the name `solvers` may by now be a module of the solver's author. Replies leave as JSON
lines, so that nothing a solver makes can run in the main process.
"""

import ast
import contextlib
import faulthandler
import importlib
import json
import logging
import os
import pickle
import sys
import threading
import traceback
from contextlib import suppress
from functools import cache, partial
from time import perf_counter
from types import ModuleType
from typing import Any, BinaryIO

from solvers.core.monitor import counters_of
from solvers.core.solver import Solver, refusal
from solvers.errors import PuzzleError, UsageError, lacks_a_dll
from solvers.lab.harness import PACKAGE
from solvers.lab.harness.handing import HandedModel
from solvers.lab.harness.problems import problem_from_json
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.memory import peak_megabytes
from solvers.lab.harness.workers.spec import LISTING, Adapter, Claim, SolverAdapter, unsupported
from solvers.lab.harness.workers.warm_up import warm
from solvers.lab.imports import forgetting_imports
from solvers.model.problem import Problem

NOT_THEIRS = (
    f"{PACKAGE}{os.sep}",
    "<frozen",
    os.path.dirname(importlib.__file__),
    "<string>",
    ast.__file__,
    contextlib.__file__,
)

MAX_MESSAGE = 2000
END_OF_OUTPUT = b"\xff"  # is in no UTF-8 text
GUARD = 'Code for running it by hand belongs under `if __name__ == "__main__":`.'
LOAD_ERRORS: list[BaseException] = []  # passed over at top level, and perhaps the cause of another


class Replies(logging.Handler):
    """The pipe to the supervisor, which also carries the package's notices."""

    def __init__(self, pipe: BinaryIO) -> None:
        super().__init__()
        self.pipe, self.output = pipe, os.dup(2)  # a copy, since a solver may close its own

    def send(self, message: dict[str, Any]) -> None:
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        os.write(self.output, END_OF_OUTPUT)
        self.pipe.write(json.dumps(message, default=_plain_number).encode() + b"\n")
        self.pipe.flush()

    def claim(self, claim: Claim) -> None:
        claim.message = claim.message[:MAX_MESSAGE]
        claim.threads, claim.pid = threading.active_count() - 1, os.getpid()
        reply = {name: getattr(claim, name) for name in Claim.__slots__}
        self.send(reply | {"stats": counters_of(claim.stats)})

    def improvement(self, seconds: float, line: str) -> None:
        """A list, where every other message is a dict."""
        self.pipe.write(json.dumps([seconds, line]).encode() + b"\n")
        self.pipe.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send({"notice": record.getMessage()})


def main() -> None:
    # Move the pipes aside, so that a solver's print() and input() cannot touch them.
    requests, replies = os.fdopen(os.dup(0), "rb"), Replies(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if hasattr(os, "register_at_fork"):  # a forked copy of the solver must not answer too
        null = os.open(os.devnull, os.O_RDWR)
        pipes = (requests.fileno(), replies.pipe.fileno())
        os.register_at_fork(after_in_child=lambda: [os.dup2(null, pipe, False) for pipe in pipes])
    faulthandler.enable()
    logging.getLogger("solvers").addHandler(replies)
    with suppress(EOFError, BrokenPipeError):
        request = pickle.load(requests)
        while True:
            sys.path[:0] = [folder for folder in request["path"] if folder not in sys.path]
            with forgetting_imports():
                request = _serve(request["recipe"], requests, replies)


def _serve(recipe: bytes, requests: BinaryIO, replies: Replies) -> Any:
    """Load a solver and answer, until a request brings another recipe. Return that request."""
    LOAD_ERRORS.clear()
    try:
        adapter: Adapter = pickle.loads(recipe)()
    except BaseException as error:
        replies.claim(failure(error, 0.0))
        return pickle.load(requests)
    if hasattr(adapter, "tell"):
        adapter.tell = replies.improvement
    replies.claim(Claim(Verdict.SOLVED))
    while True:
        match request := pickle.load(requests):
            case {"do": "read", "data": data, "own_rules": own_rules}:
                try:
                    own = pickle.loads(own_rules) if own_rules else {}
                    read = partial(problem_from_json, rule_from=partial(_rule_from, own))
                    problem = HandedModel(data) if isinstance(data, bytes) else read(data)
                    claim = Claim(Verdict.SOLVED)
                except BaseException as error:  # in a rule of the user's own
                    claim = failure(error, 0.0)
            case {"do": "solve", "timeout": timeout, "wanted": wanted, "warmed": warmed}:
                claim = solve(adapter, problem, timeout, wanted, warmed)
                claim.megabytes = peak_megabytes(of_children=getattr(adapter, "is_program", False))
            case {"do": "page"} if isinstance(adapter, SolverAdapter):
                claim = adapter.page()
            case {"do": "trace", "timeout": timeout, "lost": lost}:
                claim = trace(adapter, problem, timeout, lost)
            case _:
                return request
        replies.claim(claim)


@cache
def rule_kinds() -> ModuleType:
    """Imported on first use, since the rules would add a fifth to the start of every worker."""
    return importlib.import_module("solvers.sudoku.rules.kinds")


def _rule_from(own: dict[str, type], data: Any) -> Any:
    return rule_kinds().rule_from_json(data, rule_kinds().KINDS | own)


def _plain_number(value: Any) -> float:
    """For NumPy's kinds of number."""
    return int(value) if value == int(value) else float(value)


def solve(
    adapter: Adapter, problem: Problem[Any], timeout: float, wanted: int, warmed: bool
) -> Claim:
    is_for_grids = not (isinstance(adapter, SolverAdapter) or hasattr(adapter, "takes_models"))
    if is_for_grids and (refused := refusal(Solver, problem)):
        return unsupported(refused)
    if wanted >= LISTING and not isinstance(adapter, SolverAdapter):
        return Claim(Verdict.UNSUPPORTED, message="gives one solution, and only a Solver lists all")
    if warmed:
        small = HandedModel() if isinstance(problem, HandedModel) else None
        box = problem.warm_up_box()
        warm(lambda puzzle: adapter.claim(small or puzzle, timeout, min(wanted, 2)), box)
    start = perf_counter()
    try:
        return adapter.claim(problem, timeout, wanted)
    except BaseException as error:
        return failure(error, perf_counter() - start)


def trace(adapter: Adapter, problem: Problem[Any], timeout: float, lost: str) -> Claim:
    """Where the search loses this solution, if it can be watched."""
    claim = Claim(Verdict.SOLVED)
    if isinstance(adapter, SolverAdapter):
        from solvers.lab.replay.recording import loss_of

        with suppress(BaseException):  # its verdict stands without this
            claim.message, claim.step = loss_of(
                adapter.solver, problem, problem.values_in(lost), timeout
            )
    return claim


def failure(error: BaseException, seconds: float) -> Claim:
    """Describe an exception by its last frames outside this package."""
    frames = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith(NOT_THEIRS)
    ]
    if isinstance(error, UsageError) and not isinstance(error, PuzzleError):
        message = "".join([f"{error}\n", *traceback.format_list(frames[-1:])]).rstrip()
        return Claim(Verdict.CRASHED, seconds, message=message, cause=type(error).__name__)
    summary = traceback.format_exception_only(error)
    if isinstance(error, SyntaxError):  # its last line is the cause; the others show where
        summary.insert(0, summary.pop())
    lines = [summary[0].strip()[:500] + "\n", *traceback.format_list(frames[-3:]), *summary[1:]]
    lines += _advice(error, frames)
    if isinstance(error, NameError) and LOAD_ERRORS and error is not LOAD_ERRORS[0]:
        lines.append(f"Earlier, at top level: {failure(LOAD_ERRORS[0], 0.0).message}")
    verdict = Verdict.MEMORY if isinstance(error, MemoryError) else Verdict.CRASHED
    place = "".join(f" at {os.path.basename(f.filename)}:{f.lineno}" for f in frames[-1:])
    is_of_module = isinstance(error, AttributeError) and isinstance(error.obj, ModuleType)
    return Claim(
        verdict,
        seconds,
        message="".join(lines).rstrip(),
        cause=type(error).__name__ + place,
        is_own_fault=isinstance(error, NameError | ImportError) or is_of_module,
    )


def _advice(error: BaseException, frames: list[traceback.FrameSummary]) -> list[str]:
    if isinstance(error, SystemExit):
        return [f"It called sys.exit(), and should return instead. {GUARD}"]
    if isinstance(error, EOFError) and any("input" in (each.line or "") for each in frames[-1:]):
        return [f"input() has nothing to read. {GUARD}"]
    if isinstance(error, ImportError) and lacks_a_dll(error):
        return ["Windows may lack the Microsoft Visual C++ Redistributable."]
    return []
