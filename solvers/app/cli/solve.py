"""`sudoku-solvers solve`."""

import atexit
import gc
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import click

from solvers.app.api.solve import Answer, Answerer, best_text
from solvers.app.cli.options import at_least_one, source_options, timeout_option
from solvers.core.solver import Status, clash_message
from solvers.errors import PuzzleError, UsageError, warn
from solvers.lab.puzzles.sources import Reader
from solvers.lab.views.text import duration
from solvers.model.instance import Instance
from solvers.registry import get_solver
from solvers.sudoku.formats.puzzles import Batch
from solvers.sudoku.grid import Grid, grid_of

BATCH = 4096
SMALLEST_BATCH = 100  # fewer lines are better off waiting for others to join them
DEFAULT_CAP = 1000


@click.command("solve")
@click.argument("sources", metavar="[SOURCE]...", nargs=-1)
@click.option(
    "--solver", metavar="NAME", help="See `list`.  [default: whichever will finish soonest]"
)
@timeout_option(None, "Seconds allowed for each puzzle.")
@click.option("--count", is_flag=True, help="Print how many solutions there are.")
@click.option(
    "--max-solutions",
    metavar="N",
    type=at_least_one,
    help=f"With --count, print N+ if there are more.  [default: {DEFAULT_CAP}]",
)
@click.option(
    "--format",
    "layout",
    type=click.Choice(["line", "grid"]),
    help="[default: grid for one puzzle on a terminal, else line]",
)
@click.option("--jobs", metavar="N", type=at_least_one, default=1, help="Threads for `bitboard`.")
@source_options
def command(
    sources: tuple[str, ...],
    solver: str | None,
    timeout: float | None,
    count: bool,
    max_solutions: int | None,
    layout: str | None,
    jobs: int,
    **options: Any,
) -> int:
    """Solve puzzles, in input order.

    Prints each solution, or else `unsolvable`, `invalid`, `timeout` or `unknown`. With an
    objective, the line starts with `optimal` or `feasible` and the value, and Ctrl-C prints the
    best so far.

    A SOURCE is a file, a folder, a set or a problem (see `list`), FILE.py:NAME, a puzzle typed
    inline, or `-` for standard input, the default.
    """
    if max_solutions and not count:
        raise UsageError("--max-solutions goes with --count")
    typed = bool(sys.stdin) and sys.stdin.isatty()
    if not sources and typed:
        raise UsageError("no puzzle given: name a file, type one inline, or pass - to paste one")
    cap = (max_solutions or DEFAULT_CAP) if count else None
    # One more than the cap, to tell exactly N from more than N.
    answerer = Answerer(get_solver(solver) if solver else None, timeout, cap and cap + 1, jobs)
    if jobs > 1 and solver not in (None, "bitboard"):
        warn(f"--jobs has no effect on {solver}")
    if not layout and not sys.stdout.isatty():
        layout = "line"
    elif not layout and "-" in sources and typed:
        layout = "grid"
    gc.set_threshold(10 * BATCH)  # or the collector walks each batch again and again
    atexit.register(gc.freeze)  # and, on the way out, all of Numba
    printer = Printer(answerer, cap, layout)
    answerer.tell = printer.improved
    reader = Reader(**options, before_wait=printer.flush, on_batch=printer.add_batch)
    try:
        for puzzle in chain(*[reader.read(source) for source in sources or ["-"]]):
            printer.add(puzzle)
    except PuzzleError:
        printer.flush(last=True)  # the puzzles before a bad one still get their answers
        raise
    printer.flush(last=True)
    if not printer.printed:
        raise PuzzleError("no puzzle could be read")
    return int(printer.unsolved)


@dataclass
class Printer:
    """Holds puzzles until there is a batch, or no more are at hand, then prints their answers."""

    answerer: Answerer
    cap: int | None
    layout: str | None  # None until it is known whether there is only one puzzle
    waiting: list[Instance] = field(default_factory=list)
    printed: int = 0
    unsolved: bool = False
    has_pointed: bool = False  # to `diagnose`, which once is enough
    best: str = ""  # so far, of the problem that is being optimised

    def improved(self, name: str, seconds: float, value: int, solution: Any) -> None:
        self.best = best_text(Status.FEASIBLE, value, solution)
        warn(f"{name}: {value} after {duration(seconds)}")

    def add(self, puzzle: Instance) -> None:
        self.waiting.append(puzzle)
        # Only grids gain by waiting for a batch, and a sweep of models would fill the memory.
        if len(self.waiting) == BATCH or not isinstance(puzzle.problem, Grid):
            self.flush()

    def add_batch(self, batch: Batch) -> None:
        worth_it = self.layout and len(batch) >= SMALLEST_BATCH
        if worth_it and self.answerer.takes_batches(len(self.waiting) + len(batch)):
            self.flush()
            self._answer(batch)
        else:
            for puzzle in batch:
                self.add(puzzle)

    def flush(self, *, last: bool = False) -> None:
        if not self.layout:
            if len(self.waiting) < 2 and not last:
                return
            self.layout = "line" if len(self.waiting) > 1 else "grid"
        puzzles, self.waiting = self.waiting, []
        self._answer(puzzles)

    def _answer(self, puzzles: Sequence[Instance]) -> None:
        done = 0
        try:
            for answers in self.answerer.answers(puzzles):
                print("\n".join(self._texts(answers, puzzles, done)), flush=True)
                self.best = ""
                for index, answer in enumerate(() if isinstance(puzzles, Batch) else answers, done):
                    self._warn(puzzles[index], answer)
                done += len(answers)
        except KeyboardInterrupt:
            if self.best:
                print(self.best, flush=True)
            raise
        except PuzzleError as error:
            raise PuzzleError(f"{puzzles[done].name}: {error}") from None

    def _warn(self, puzzle: Instance, answer: Answer) -> None:
        has_rules = isinstance(puzzle.problem, Grid) and puzzle.problem.rules
        carried = puzzle.solution if has_rules else None
        if carried and type(answer) is str and answer != carried.line():
            warn(f"{puzzle.name}: our solution is not the one that it carries.")

    def _texts(self, answers: list[Any], puzzles: Sequence[Instance], first: int) -> list[str]:
        if self.layout == "line" and set(map(type, answers)) == {str}:  # all are solutions
            self.printed += len(answers)
            return answers
        return [self._text(answer, puzzles, n) for n, answer in enumerate(answers, first)]

    def _text(self, answer: Answer, puzzles: Sequence[Instance], index: int) -> str:
        """A batch makes a puzzle only when asked, so look it up only if the text needs it."""
        self.printed += 1
        if type(answer) is str:
            if self.layout == "line" or not isinstance(grid := puzzles[index].problem, Grid):
                return answer
            return ("\n" if self.printed > 1 else "") + str(grid_of(answer, grid))
        if answer in (Status.INVALID, 0) and (message := clash_message(puzzles[index].problem)):
            warn(f"{puzzles[index].name}: {message}")
        if answer is Status.UNSOLVABLE and not self.has_pointed:
            self.has_pointed = True
            warn(f"{puzzles[index].name} has no solution: `sudoku-solvers diagnose` says why")
        if isinstance(answer, str):
            self.unsolved = True
            return answer
        return f"{self.cap}+" if self.cap and answer > self.cap else str(answer)
