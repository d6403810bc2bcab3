"""`solve`: one problem; or a stream of them, with many plain puzzles as a batch."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any, cast

from solvers.bitboard import BitboardSolver
from solvers.core.monitor import FOREVER, Monitor
from solvers.core.solver import Result, Solver, Status, Written, admit, attempt_best
from solvers.errors import GaveUp, InDoubt, warn
from solvers.lab.puzzles.portfolio import (
    LOADING,
    Portfolio,
    Soonest,
    check_words,
    how_many,
    is_classic_9x9,
)
from solvers.model.instance import Instance
from solvers.model.model import pairs_text
from solvers.model.problem import Problem
from solvers.sudoku.formats.puzzles import Batch
from solvers.sudoku.grid import Grid, line_of

SECONDS_A_PUZZLE = 4e-4  # for `propagation` on an easy one; a batch needs far less for any
WORTH_A_BATCH = 8  # fewer puzzles are solved sooner one by one than packed into an array

Answer = Status | str | int  # why there is no answer, a solution as one line, or a count


def solve(problem: Problem[Any] | Written, timeout: float | None = None) -> Result[Any]:
    """A solution of a puzzle or a `Model`, or the best, from whichever solver has it soonest."""
    return Soonest().solve(problem, timeout=timeout)


@dataclass
class Answerer:
    """Solves puzzles; or, given `max_solutions`, counts their solutions up to that many."""

    solver: Solver | None = None  # None leaves the choice to the portfolio
    timeout: float | None = None
    max_solutions: int | None = None
    jobs: int = 1
    portfolio: Portfolio = field(default_factory=Portfolio)
    # It hears of each improvement: the problem's name, the seconds, the value and the solution.
    tell: Callable[[str, float, int, Any], None] = lambda *_: None

    def answers(self, puzzles: Sequence[Instance]) -> Iterator[list[Answer]]:
        """The answers in order, each lot as soon as it is known."""
        if isinstance(puzzles, Batch) and self.takes_batches(len(puzzles)):
            yield from self._batch(puzzles, puzzles.digits)
            return
        for are_plain, group in groupby(puzzles, _fits_a_batch):
            alike = list(group)
            for index, puzzle in enumerate(alike):
                left = len(alike) - index
                if are_plain and left >= WORTH_A_BATCH and self.takes_batches(left):
                    grids = [cast(Grid, each.problem) for each in alike[index:]]
                    yield from self._batch(alike[index:], b"".join(bytes(g.cells) for g in grids))
                    break
                yield [self._answer(puzzle)]

    def takes_batches(self, waiting: int) -> bool:
        """Whether `bitboard` is the one for so many plain puzzles."""
        if self.solver:
            return isinstance(self.solver, BitboardSolver)
        if waiting * SECONDS_A_PUZZLE >= LOADING:  # that much work is in sight
            self.portfolio.spent["bitboard"] += LOADING
        return self.portfolio.spent["bitboard"] >= LOADING

    def _batch(self, puzzles: Sequence[Instance], digits: bytes) -> Iterator[list[Answer]]:
        import numpy as np

        (solver := BitboardSolver()).prepare()
        array = np.frombuffer(digits, np.uint8).reshape(-1, 81)
        jobs, limit, timeout = self.jobs, self.max_solutions, self.timeout
        if not self.solver:  # past this, it has stalled on one of them
            solutions = min(len(puzzles) * (limit or 1), FOREVER)
            timeout = min(timeout or FOREVER, LOADING + solutions * SECONDS_A_PUZZLE)
        try:
            if limit:
                counts = solver.count_many(array, max_solutions=limit, jobs=jobs, timeout=timeout)
                yield counts.tolist()
                return
            text = line_of(solver.solve_many(array, jobs=jobs, timeout=timeout).tobytes())
        except TimeoutError:  # the limit is for each puzzle, so each gets its own try
            yield from ([self._answer(puzzle)] for puzzle in puzzles)
            return
        lines: list[Answer] = [text[start : start + 81] for start in range(0, len(text), 81)]
        for index in (blank.start() for blank in re.finditer(r"\.", text[::81])):
            lines[index] = Status.INVALID if puzzles[index].problem.clash() else Status.UNSOLVABLE
        yield lines

    def _answer(self, puzzle: Instance) -> Answer:
        grid, limit, timeout = puzzle.problem, self.max_solutions, self.timeout
        try:
            if isinstance(grid, Grid) and grid.words:
                check_words(grid, timeout)
                grid = grid.with_cells(grid.cells)  # without them, or a solver would check again
            if grid.objective and not limit:
                return self._best(puzzle)
            if grid.objective:
                warn(f"{puzzle.name}: --count ignores the objective, and counts every solution")
            if self.solver and limit:
                return self.solver.count(grid, max_solutions=limit, timeout=timeout)
            if self.solver:
                result: Result[Any] = self.solver.solve(grid, timeout=timeout)
                return result.status if result.solution is None else _as_text(result.solution)
            if grid.clash():
                return 0 if limit else Status.INVALID
            if limit:
                return self.portfolio.ask(grid, how_many, limit, timeout)
            found = self.portfolio.ask(grid, list, 1, timeout)
            return _as_text(grid.answer(found[0])) if found else Status.UNSOLVABLE
        except TimeoutError:
            return Status.TIMEOUT
        except InDoubt as doubt:
            warn(f"{puzzle.name}: {doubt.cause}")
            return Status.UNKNOWN
        except GaveUp as reason:
            warn(f"{puzzle.name}: {reason}")
            return Status.UNKNOWN

    def _best(self, puzzle: Instance) -> Answer:
        solver, tell = self.solver or Soonest(), partial(self.tell, puzzle.name)
        problem = admit(solver, puzzle.problem)
        result = attempt_best(solver, problem, Monitor(timeout=self.timeout), tell=tell)
        if result.status in (Status.FEASIBLE, Status.UNKNOWN):
            warn(f"{puzzle.name}: {result.message}")
        if result.objective is None:
            return result.status
        return best_text(result.status, result.objective, result.solution)


def best_text(status: Status, value: int, solution: Any) -> str:
    return f"{status} {value}: {pairs_text(solution)}"


def _fits_a_batch(puzzle: Instance) -> bool:
    grid = puzzle.problem
    return isinstance(grid, Grid) and is_classic_9x9(grid) and not grid.words


def _as_text(solution: Any) -> str:
    return solution.line() if isinstance(solution, Grid) else pairs_text(solution)
