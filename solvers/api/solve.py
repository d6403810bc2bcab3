"""Answer a stream of puzzles for `solve`, with whichever solver will finish soonest.

Propagation starts at once. The compiled solver and CP-SAT each take about half a second to load,
so each is brought in only when about that much work is in sight or has been spent. Every kind of
search has puzzles on which it stalls, so one that does makes way for another kind.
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
STALLED = 1.0  # seconds of the compiled solver: thousands of times what the hardest puzzles take
FEW_SOLUTIONS = 10_000  # counting more may take that long with no stall at all
SECONDS_IN_A_BATCH = 2e-4  # more for each solution that it is asked for; several times the need
WORTH_COMPILED = 1200  # so many waiting puzzles would use up that time even if all were easy
WORTH_A_BATCH = 8  # fewer puzzles are solved sooner one by one than packed into an array
SECONDS_A_LISTED_CELL = 2e-6  # what CP-SAT's callback costs for each cell of each solution
SECOND_LOOK = 10.0  # seconds to look for a second solution, when only one was asked for

Answer = Status | str | int  # why there is no answer, a solution as one line, or a count

_solver = cache(registry.get_solver)


def _is_plain(grid: Grid) -> bool:
    """Whether the compiled solver takes it."""
    return grid.box == (3, 3) and not grid.rules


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
                yield [self._answer(grid)]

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
        jobs, limit, timeout = self.jobs, self.max_solutions, self.timeout
        if self._minds_stalls:
            timeout = min(
                timeout or FOREVER, STALLED + len(puzzles) * (limit or 1) * SECONDS_IN_A_BATCH
            )
        try:
            if limit:
                counts = solver.count_many(array, max_solutions=limit, jobs=jobs, timeout=timeout)
                yield counts.tolist()
                return
            text = line_of(solver.solve_many(array, jobs=jobs, timeout=timeout).tobytes())
        except TimeoutError:  # the limit is for each puzzle, so each gets its own try
            yield from ([self._answer(puzzle.grid)] for puzzle in puzzles)
            return
        lines: list[Answer] = [text[start : start + 81] for start in range(0, len(text), 81)]
        for index in (blank.start() for blank in re.finditer(r"\.", text[::81])):
            lines[index] = Status.INVALID if find_clash(puzzles[index].grid) else Status.UNSOLVABLE
        yield lines

    @property
    def _minds_stalls(self) -> bool:
        return not self.solver and (self.max_solutions or 1) <= FEW_SOLUTIONS

    def _answer(self, grid: Grid) -> Answer:
        if self.solver:
            return self._ask(self.solver, grid, self.timeout)
        (*turns, (last, _)), left = self._turns(grid), self.timeout
        for name, patience in turns:
            solver, start = _solver(name), perf_counter()
            limit = patience if left is None else min(patience, left / 2)
            answer = self._ask(solver, grid, limit)
            self.spent_on_nines += (perf_counter() - start) * _is_plain(grid)
            if answer is not Status.TIMEOUT:
                return answer
            left = left and left - limit
        self.escalated |= last == "cp-sat"
        return self._ask(_solver(last), grid, left)

    def _turns(self, grid: Grid) -> list[tuple[str, float]]:
        """Solvers, each with the seconds after which the next takes over."""
        if not _is_plain(grid):
            # Once CP-SAT is loaded, there is far less to save by waiting.
            patience = PATIENCE / 8 if self.escalated else PATIENCE
            listed = min(self.max_solutions or 0, FOREVER) * len(grid.cells)
            first = "csp:wdeg:singles" if geometry_of(grid).others else "propagation"
            return [(first, patience + listed * SECONDS_A_LISTED_CELL), ("cp-sat", FOREVER)]
        # Matching sees at once that some cells have too few digits between them; singles never do.
        other_kinds = [("csp", PATIENCE / 4), ("exact-cover", PATIENCE / 2)]
        compiled = [("bitboard", STALLED)]
        if self.compiled(1):
            turns = compiled + other_kinds * self._minds_stalls
        else:
            turns = [("propagation", PATIENCE / 2), *other_kinds, *compiled]
        return turns + [("cp-sat", FOREVER)] * self._minds_stalls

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
            second = replace(self, max_solutions=2, timeout=limit, solver=None)._answer(puzzle.grid)
            count = second if isinstance(second, int) else None
        return None if count in (None, 1) or not puzzle.rules_text else NOT_UNIQUE
