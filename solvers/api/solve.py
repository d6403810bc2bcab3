"""Answer a stream of puzzles for `solve`, with whichever solver will finish soonest.

Propagation starts at once. The compiled solver and CP-SAT each take about half a second to load,
so each is brought in only when about that much work is in sight or has been spent.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby
from time import perf_counter

from solvers import registry
from solvers.base import Solver, Status
from solvers.bitboard import BitboardSolver
from solvers.errors import GaveUp
from solvers.formats.puzzles import Batch, Puzzle
from solvers.grid import Grid, find_clash, geometry_of, line_of
from solvers.monitor import FOREVER
from solvers.views.text import DIFFERS, NOT_UNIQUE

PATIENCE = 0.4  # seconds given to propagation: about what loading a stronger solver would take
WORTH_COMPILED = 1200  # so many waiting puzzles would use up that time even if all were easy
WORTH_A_BATCH = 8  # fewer puzzles are solved sooner one by one than packed into an array
SECONDS_A_LISTED_CELL = 2e-6  # what CP-SAT's callback costs for each cell of each solution
SECOND_LOOK = 10.0  # seconds to look for a second solution, when only one was asked for

Answer = Status | str | int  # why there is no answer, a solution as one line, or a count

_solver = cache(registry.get_solver)


def _is_plain(grid: Grid) -> bool:
    """Whether the compiled solver takes it."""
    return grid.box == (3, 3) and not grid.rules


def _first_choice(grid: Grid) -> str:
    return "csp:wdeg:singles" if geometry_of(grid).others else "propagation"


@dataclass
class Portfolio:
    """Solves puzzles; or, given `max_solutions`, counts their solutions up to that many."""

    solver: Solver | None = None
    timeout: float | None = None
    max_solutions: int | None = None
    jobs: int = 1
    spent_on_nines: float = 0.0
    escalated: bool = False

    def answers(self, puzzles: Sequence[Puzzle]) -> Iterator[list[Answer]]:
        """The answers in order, each lot as soon as it is known."""
        if isinstance(puzzles, Batch) and (compiled := self.compiled(len(puzzles))):
            yield from self._batch(compiled, puzzles, puzzles.digits)
            return
        for is_plain, group in groupby(puzzles, lambda puzzle: _is_plain(puzzle.grid)):
            alike = list(group)
            for index, grid in enumerate(puzzle.grid for puzzle in alike):
                left = len(alike) - index
                compiled = self.compiled(left) if is_plain else None
                if compiled and left >= WORTH_A_BATCH:
                    digits = b"".join([bytes(puzzle.grid.cells) for puzzle in alike[index:]])
                    yield from self._batch(compiled, alike[index:], digits)
                    break
                solver = compiled or self.solver
                yield [self._ask(solver, grid, self.timeout) if solver else self._escalate(grid)]

    def compiled(self, waiting: int) -> BitboardSolver | None:
        """The compiled solver, if it is the one for so many 9x9 puzzles."""
        if not self.solver and waiting >= WORTH_COMPILED:
            self.spent_on_nines = PATIENCE
        solver = self.solver or (_solver("bitboard") if self.spent_on_nines >= PATIENCE else None)
        return solver if isinstance(solver, BitboardSolver) else None

    def _batch(
        self, solver: BitboardSolver, puzzles: Sequence[Puzzle], digits: bytes
    ) -> Iterator[list[Answer]]:
        import numpy as np

        array = np.frombuffer(digits, np.uint8).reshape(-1, 81)
        jobs, limit = self.jobs, self.max_solutions
        try:
            if limit:
                counts = solver.count_many(
                    array, max_solutions=limit, jobs=jobs, timeout=self.timeout
                )
                yield counts.tolist()
                return
            text = line_of(solver.solve_many(array, jobs=jobs, timeout=self.timeout).tobytes())
        except TimeoutError:  # the limit is for each puzzle, so each gets its own try
            yield from ([self._ask(solver, puzzle.grid, self.timeout)] for puzzle in puzzles)
            return
        lines: list[Answer] = [text[start : start + 81] for start in range(0, len(text), 81)]
        for index in (blank.start() for blank in re.finditer(r"\.", text[::81])):
            lines[index] = Status.INVALID if find_clash(puzzles[index].grid) else Status.UNSOLVABLE
        yield lines

    def _escalate(self, grid: Grid) -> Answer:
        is_plain = _is_plain(grid)
        # Once CP-SAT is loaded, there is far less to save by waiting.
        patience = PATIENCE / 8 if self.escalated else PATIENCE
        if self.max_solutions and not is_plain:
            patience += min(self.max_solutions, FOREVER) * len(grid.cells) * SECONDS_A_LISTED_CELL
        if self.timeout is not None:
            patience = min(patience, self.timeout / 2)
        start = perf_counter()
        answer = self._ask(_solver(_first_choice(grid)), grid, patience)
        self.spent_on_nines += (perf_counter() - start) * is_plain
        if answer is not Status.TIMEOUT:
            return answer
        self.escalated |= not is_plain
        left = None if self.timeout is None else self.timeout - patience
        return self._ask(_solver("bitboard" if is_plain else "cp-sat"), grid, left)

    def _ask(self, solver: Solver, grid: Grid, timeout: float | None) -> Answer:
        if self.max_solutions is None:
            result = solver.solve(grid, timeout=timeout)
            return result.solution.line() if result.solution else result.status
        try:
            return solver.count(grid, max_solutions=self.max_solutions, timeout=timeout)
        except TimeoutError:
            return Status.TIMEOUT
        except GaveUp:
            return Status.UNKNOWN

    def doubt(self, puzzle: Puzzle, answer: Answer) -> str | None:
        """For a setter's puzzle: any sign that it has a rule which was not read."""
        count, carried = None, puzzle.solution
        if answer in (Status.UNSOLVABLE, Status.INVALID) or isinstance(answer, int):
            count = answer if isinstance(answer, int) else 0
        if carried and type(answer) is str:
            return None if answer == carried.line() else DIFFERS
        if carried and count == 1:
            kept = all(
                given in (0, digit)
                for given, digit in zip(puzzle.grid.cells, carried.cells, strict=True)
            )
            return None if kept and not find_clash(carried) else DIFFERS
        if puzzle.rules_text and type(answer) is str:
            limit = min(self.timeout or SECOND_LOOK, SECOND_LOOK)
            second = replace(self, max_solutions=2, timeout=limit)._escalate(puzzle.grid)
            count = second if isinstance(second, int) else None
        return None if count in (None, 1) or not puzzle.rules_text else NOT_UNIQUE
