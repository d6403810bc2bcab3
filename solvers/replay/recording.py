"""Record the steps of a real search through its monitor, and put each into words."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from solvers.base import Result, Solver, Status, admit, attempt
from solvers.candidates import all_digits, digits_in
from solvers.grid import SYMBOLS, Grid, cell_name
from solvers.monitor import Monitor

DEFAULT_SOLVERS = ("backtracking", "best-cell", "propagation")
MAX_STEPS = 50_000
TIME_LIMIT = 30.0
AFTER_THE_CUT = 1.0  # seconds for which a cut search runs on, to learn how it ends
CELL = "\0"  # stands for the cell's name, so that many steps share one sentence


class Kind(IntEnum):
    GUESS = 0
    DEDUCTION = 1
    UNDO = 2


class Step(NamedTuple):
    kind: Kind
    cell: int
    digit: int
    words: str


@dataclass(frozen=True)
class Recording:
    solver: str
    steps: list[Step]
    result: Result
    cut: bool
    watched: bool
    model: str


class Recorder(Monitor):
    recording = True

    def __init__(self, max_steps: int, timeout: float | None) -> None:
        super().__init__(timeout=timeout, max_solutions=1)
        self.max_steps, self.model, self.out_of_sight = max_steps, "", False
        self.steps: list[Step] = []

    def place(self, cell: int, digit: int, reason: str = "") -> None:
        super().place(cell, digit)
        self._note(Kind.GUESS, cell, digit, reason)

    def undo(self, cell: int) -> None:
        super().undo(cell)
        self._note(Kind.UNDO, cell, 0, "")

    def deduce(self, cell: int, digit: int, reason: str) -> None:
        self._note(Kind.DEDUCTION, cell, digit, reason)

    def report(self, **counters: int | None) -> None:
        super().report(**counters)
        self.out_of_sight = True

    def describe(self, model: str) -> None:
        self.model = model

    def _note(self, kind: Kind, cell: int, digit: int, reason: str) -> None:
        if len(self.steps) < self.max_steps:
            self.steps.append(Step(kind, int(cell), int(digit), reason))
        elif self.recording:
            self.recording, self.cut_at = False, self.seconds
        elif self.seconds > self.cut_at + AFTER_THE_CUT:
            raise TimeoutError


def record(solver: Solver, grid: Grid, *, max_steps: int, timeout: float | None) -> Recording:
    admit(solver, grid)
    recorder = Recorder(max_steps, timeout)
    result, _ = attempt(solver, grid, recorder)
    silent = not recorder.steps and result.status is Status.SOLVED and not all(grid.cells)
    watched = bool(recorder.steps) or not (recorder.out_of_sight or silent)
    steps = list(_narrated(grid, recorder.steps)) if watched else []
    return Recording(solver.name, steps, result, not recorder.recording, watched, recorder.model)


def _narrated(grid: Grid, steps: list[Step]) -> Iterator[Step]:
    """Follow the steps on a board, to say which candidates there were and what was taken back."""
    board, trail, previous = list(grid.cells), list[Step](), Kind.GUESS

    def candidates(cell: int) -> int:
        return all_digits(grid.size) & ~sum({1 << board[peer] for peer in grid.peers[cell]})

    for step in steps:
        kind, cell, digit, reason = step
        if kind is Kind.UNDO:
            guesses = [n for n, old in enumerate(trail) if old[:2] == (Kind.GUESS, cell)]
            if not guesses:
                continue
            undone = trail[guesses[-1] :]
            cause = "Nothing works from here"
            if previous is not Kind.UNDO:
                # A search meets a dry cell as the next blank, or as a peer of a new digit.
                met = [board.index(0)] if 0 in board else []
                met += sorted({peer for old in undone for peer in grid.peers[old.cell]})
                dry = next((p for p in met if not board[p] and not candidates(p)), None)
                cause = "Dead end"
                cause += "" if dry is None else f", as {cell_name(dry, grid.size)} has no candidate"
            for old in undone:
                board[old.cell] = 0
            del trail[guesses[-1] :]
            digit = undone[0].digit
            also = f", and {len(undone) - 1} that followed from it" if undone[1:] else ""
            words = f"{cause}: take {SYMBOLS[digit]} back from {CELL}{also}"
        else:
            if kind is Kind.DEDUCTION:
                words = f"{CELL} must be {SYMBOLS[digit]}: {reason}"
            else:
                if "{candidates}" in reason:
                    reason = reason.replace("{candidates}", _listed(digits_in(candidates(cell))))
                words = f"{CELL} {reason}".rstrip() + f": try {SYMBOLS[digit]}"
            board[cell] = digit
            trail.append(step)
        previous = kind
        yield Step(kind, cell, digit, words)


def _listed(digits: list[int]) -> str:
    *others, last = [SYMBOLS[digit] for digit in digits] or ["none"]
    return f"{', '.join(others)} and {last}" if others else f"only {last}"
