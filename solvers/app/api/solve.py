"""Answer a stream of puzzles for `solve`: many plain ones as a batch, and the rest one by one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from solvers.bitboard import BitboardSolver
from solvers.core.monitor import FOREVER
from solvers.core.solver import Solver, Status
from solvers.errors import GaveUp, InDoubt, warn
from solvers.lab.puzzles.portfolio import LOADING, Portfolio, Solutions, check_words, is_plain
from solvers.sudoku.formats.puzzles import Batch, Puzzle
from solvers.sudoku.grid import first_clash, line_of

SECONDS_A_PUZZLE = 4e-4  # for `propagation` on an easy one; a batch needs far less for any
WORTH_A_BATCH = 8  # fewer puzzles are solved sooner one by one than packed into an array

Answer = Status | str | int  # why there is no answer, a solution as one line, or a count


@dataclass
class Answerer:
    """Solves puzzles; or, given `max_solutions`, counts their solutions up to that many."""

    solver: Solver | None = None  # None leaves the choice to the portfolio
    timeout: float | None = None
    max_solutions: int | None = None
    jobs: int = 1
    portfolio: Portfolio = field(default_factory=Portfolio)

    def answers(self, puzzles: Sequence[Puzzle]) -> Iterator[list[Answer]]:
        """The answers in order, each lot as soon as it is known."""
        if isinstance(puzzles, Batch) and self.takes_batches(len(puzzles)):
            yield from self._batch(puzzles, puzzles.digits)
            return
        for are_plain, group in groupby(puzzles, _fits_a_batch):
            alike = list(group)
            for index, puzzle in enumerate(alike):
                left = len(alike) - index
                if are_plain and left >= WORTH_A_BATCH and self.takes_batches(left):
                    digits = b"".join([bytes(each.grid.cells) for each in alike[index:]])
                    yield from self._batch(alike[index:], digits)
                    break
                yield [self._answer(puzzle)]

    def takes_batches(self, waiting: int) -> bool:
        """Whether `bitboard` is the one for so many plain puzzles."""
        if self.solver:
            return isinstance(self.solver, BitboardSolver)
        if waiting * SECONDS_A_PUZZLE >= LOADING:  # that much work is in sight
            self.portfolio.spent["bitboard"] += LOADING
        return self.portfolio.spent["bitboard"] >= LOADING

    def _batch(self, puzzles: Sequence[Puzzle], digits: bytes) -> Iterator[list[Answer]]:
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
            lines[index] = Status.INVALID if first_clash(puzzles[index].grid) else Status.UNSOLVABLE
        yield lines

    def _answer(self, puzzle: Puzzle) -> Answer:
        grid, limit, timeout = puzzle.grid, self.max_solutions, self.timeout
        try:
            if grid.words:
                check_words(grid, timeout)
                grid = grid.with_cells(grid.cells)  # without them, or a solver would check again
            if self.solver and limit:
                return self.solver.count(grid, max_solutions=limit, timeout=timeout)
            if self.solver:
                result = self.solver.solve(grid, timeout=timeout)
                return result.solution.line() if result.solution else result.status
            if first_clash(grid):
                return 0 if limit else Status.INVALID
            return self.portfolio.ask(grid, _count if limit else _first, limit or 1, timeout)
        except TimeoutError:
            return Status.TIMEOUT
        except InDoubt as doubt:
            warn(f"{puzzle.name}: {doubt.cause}")
            return Status.UNKNOWN
        except GaveUp as reason:
            warn(f"{puzzle.name}: {reason}")
            return Status.UNKNOWN


def _fits_a_batch(puzzle: Puzzle) -> bool:
    return is_plain(puzzle.grid) and not puzzle.grid.words


def _count(solutions: Solutions) -> Answer:
    return sum(1 for _ in solutions)


def _first(solutions: Solutions) -> Answer:
    found = list(solutions)
    return line_of(bytes(found[0])) if found else Status.UNSOLVABLE
