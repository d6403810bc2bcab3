"""The monitor: what a search tells about its progress, and how it learns that time is up."""

import math
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from numbers import Real
from time import perf_counter
from typing import Any

from solvers.core.reasons import Reason
from solvers.core.wording import phrase
from solvers.errors import UsageError, choices, whole_number
from solvers.model.numbered import NumberedModel

FOREVER = 1e100  # seconds: a longer limit is no different, and could overflow a float


@dataclass(frozen=True, slots=True)
class Stats:
    """How much search an answer took. A counter is None where the solver cannot tell."""

    nodes: int | None = None
    backtracks: int | None = None
    conflicts: int | None = None
    dead_ends: int | None = None
    checks: int | None = None
    removals: int | None = None


COUNTERS = tuple(field.name for field in fields(Stats))


def counters_of(stats: Stats) -> dict[str, Any]:
    return {name: getattr(stats, name) for name in COUNTERS}


def check_counters(counters: dict[str, Any]) -> None:
    for name, count in counters.items():
        if name not in COUNTERS:
            raise TypeError(f"there is no counter {name!r}: {choices(name, COUNTERS)}")
        is_number = type(count) is int or isinstance(count, Real)  # the first test is far quicker
        if count is not None and not (is_number and abs(count) < 1e30):
            raise TypeError(f"{name} must be a number of a sane size, not {reprlib.repr(count)}")


class Monitor:
    """Counts the steps of one search and enforces its deadline, which starts on creation."""

    recording = False

    def __init__(self, *, timeout: float | None = None, max_solutions: int | None = None) -> None:
        if timeout is not None and not timeout >= 0:
            raise UsageError(f"timeout must be 0 or more seconds, not {timeout!r}")
        if max_solutions is not None:
            whole_number("max_solutions", max_solutions, least=0)
        self.max_solutions = max_solutions
        self._nodes = self._backtracks = self.dead_ends = 0
        self._last_leaf = 0  # the number of the node at which a branch last ended
        self._reports: list[dict[str, int | None]] = [{}]  # one more at each `start_again`
        self._built: float | None = None
        self._searched: float | None = None
        self._start = perf_counter()
        self._deadline = math.inf if timeout is None else self._start + min(timeout, FOREVER)

    def place(self, cell: int, digit: int, reason: str = "") -> None:
        """Count a node: a digit written into a blank by choice, even a choice of one.

        In a replay, `reason` follows the cell's name, and `{candidates}` in it is filled in.
        """
        if perf_counter() > self._deadline:  # check(), inlined: this runs at every node
            raise TimeoutError("the time limit was reached")
        self._nodes += 1

    def undo(self, cell: int) -> None:
        """Count a backtrack: that digit, and all deduced from it, taken back.

        If nothing was placed or solved since that digit, it is also a dead end.
        """
        self._backtracks += 1
        if self._last_leaf != self._nodes:
            self._last_leaf = self._nodes
            self.dead_ends += 1

    def solved(self) -> None:
        """This branch is no dead end. Called for the search, at each solution that it yields."""
        self._last_leaf = self._nodes

    def improved(self, values: Sequence[int], value: int) -> None:
        """Note a solution that is better than the last. Called for the search, like `solved`."""

    def start_again(self) -> None:
        """A new search begins, under a tighter bound. Its counts are added to those so far."""
        self._reports.append({})

    def deduce(self, cell: int, digit: int, reason: str) -> None:
        """Note a digit found by propagation. Skip the call unless `recording`."""

    def remove(self, cell: int, digit: int, reason: str) -> None:
        """Note a candidate struck by inference. Skip the call unless `recording`."""

    def fail(self, reason: str) -> None:
        """Note why this branch is dead, before undoing it. Skip the call unless `recording`."""

    def jump(self, kept: int, reason: str) -> None:
        """Note that all but the first so many choices are taken back at once."""

    def fill(self, values: Sequence[int]) -> None:
        """Note the full assignment from which a local search starts."""

    def repair(self, x: int, value: int, counts: Mapping[int, int], is_random: bool) -> None:
        """Note its move, with each value's count of conflicts. Skip the call unless `recording`."""

    def phrase(self, reason: Reason, model: NumberedModel) -> str:
        """Put a reason that is data into the words that `remove` and `fail` take."""
        return phrase(reason, model)

    def report(self, **counters: int | None) -> None:
        """Give the totals so far of a search that runs out of sight. They are added to ours."""
        check_counters(counters)
        self._reports[-1] |= counters

    def built(self, *, searched: float | None = None) -> None:
        """Say that the model is ready, and the search itself begins.

        A program that does both out of sight says afterwards how many seconds it `searched`.
        """
        self._built, self._searched = self._built or perf_counter(), searched

    def build_seconds(self, seconds: float, start: float | None = None) -> float | None:
        """The part of a run of so many seconds that came before its search."""
        if self._searched is not None:
            return max(0.0, seconds - self._searched)
        return None if self._built is None else min(self._built - (start or self._start), seconds)

    def describe(self, model: str) -> None:
        """Say what was handed to a library, for a replay."""

    def check(self) -> None:
        """Raise TimeoutError if time is up."""
        if perf_counter() > self._deadline:
            raise TimeoutError("the time limit was reached")

    @property
    def remaining(self) -> float | None:
        """Seconds left, never negative, or None without a limit."""
        return None if self._deadline == math.inf else max(0.0, self._deadline - perf_counter())

    @property
    def seconds(self) -> float:
        return perf_counter() - self._start

    @property
    def stats(self) -> Stats:
        counted = {
            "nodes": self._nodes,
            "backtracks": self._backtracks,
            "dead_ends": self.dead_ends,
        }
        if any(self._reports) and not self._nodes:
            counted = {}  # we saw none of the search, so 0 would mislead
        for report in self._reports:
            for name, count in report.items():
                if count is not None:
                    counted[name] = counted.get(name, 0) + count
        return Stats(**counted)
