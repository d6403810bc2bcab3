"""The run: the one record from which every table, file and plot is made."""

import signal
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal

from solvers.core.monitor import COUNTERS, Stats


class Verdict(StrEnum):
    SOLVED = "solved"
    OPTIMAL = "optimal"
    FEASIBLE = "feasible"  # it has a solution, but no proof that none is better
    UNSOLVABLE = "unsolvable"
    INVALID = "invalid"
    TIMEOUT = "timeout"
    WRONG = "wrong"
    CRASHED = "crashed"
    MEMORY = "memory"
    UNSUPPORTED = "unsupported"
    UNKNOWN = "unknown"
    UNCONFIRMED = "unconfirmed"  # never stored, since a later run may confirm the claim


RIGHT = frozenset({Verdict.SOLVED, Verdict.OPTIMAL, Verdict.UNSOLVABLE, Verdict.INVALID})
FAILED = frozenset({Verdict.WRONG, Verdict.CRASHED, Verdict.MEMORY})
UNANSWERED = frozenset({Verdict.TIMEOUT, Verdict.UNKNOWN, Verdict.FEASIBLE})  # no failures

Stage = Literal["loading", "solving"]
LEFT_OVER = (  # is added to the message of a failure that did not recur
    "This depends on what ran before: alone in a new process, it gets this puzzle right. "
    "Look for state that outlives a call, such as a global or a mutable default argument."
)

_WINDOWS_FAULTS = {
    0xC0000005: "an access violation",
    0xC0000094: "a division by zero",
    0xC00000FD: "a stack overflow",
    0xC0000135: "a missing DLL",
}

RunKey = tuple[str, str, int, int]


@dataclass(frozen=True, slots=True, kw_only=True)
class Run(Stats):
    """One solver's one attempt at one puzzle, judged, with each counter of `Stats`.

    `grid` is the puzzle as the solver saw it and `solutions` what it answered, each as one line.
    `confirmed` is set for a claim that no grid can prove: no solution, no other, or no better.
    """

    solver: str
    puzzle: str
    variant: int
    repeat: int
    verdict: Verdict
    seconds: float
    message: str = ""
    unique: bool | None = None
    confirmed: bool | None = None
    grid: str = ""
    solutions: tuple[str, ...] = ()
    machine: str = ""
    output: str = ""
    megabytes: float | None = None  # the peak of its process so far, libraries included
    timing: Literal["warm", "cold"] = "warm"  # cold is how the runs of format 1 were timed
    stage: Stage = "solving"  # "loading" if the solver never got to the puzzle
    cause: str = ""  # of a failure, of which those with one cause are alike; or of `feasible`
    cells: tuple[int, ...] = ()  # those that the message names
    refused_rule: str = ""  # the kind for which the solver is unsupported
    depends_on_earlier: bool = False  # alone in a new process, it got this puzzle right
    build_seconds: float | None = None  # the part of `seconds` before the search itself began
    solution_count: int | None = None  # if it listed them all; `solutions` has only the first
    lost: str = ""  # a solution that it missed
    step: int = 0  # of its replay, at which it lost that one, if known
    objective: int | None = None  # the value of its best solution
    lost_objective: int | None = None  # the value of `lost`
    improvements: tuple[tuple[float, int], ...] = ()  # the seconds and the value of each

    @property
    def ending(self) -> str:
        """Its verdict; or, if that is `feasible`, whether it ended in `timeout` or `unknown`."""
        return self.cause if self.verdict is Verdict.FEASIBLE else self.verdict

    @property
    def found(self) -> int:
        return len(self.solutions) if self.solution_count is None else self.solution_count


RUN_FIELDS = (*(field.name for field in fields(Run) if field.name not in COUNTERS), *COUNTERS)


def key_of(run: Run) -> RunKey:
    return run.solver, run.puzzle, run.variant, run.repeat


def run_to_json(run: Run) -> dict[str, Any]:
    return {name: getattr(run, name) for name in RUN_FIELDS}


def was_killed(status: int) -> bool:
    """Whether the system ended the process. Windows tells that by a very large status."""
    return not 0 <= status < 0xC0000000 and status != 0xFFFFFFFF  # which is exit(-1)


def fate(status: int) -> str:
    """An exit status in words."""
    if not was_killed(status):
        return f"exited with status {status}"
    if status > 0:
        return f"was killed by {_WINDOWS_FAULTS.get(status, 'the system')} (0x{status:X})"
    with suppress(ValueError):
        return f"was killed by {signal.Signals(-status).name} ({signal.strsignal(-status)})"
    return f"was killed by signal {-status}"
