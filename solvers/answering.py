"""Answer a stream of puzzles for `solve`, with whichever solver will finish soonest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from solvers import registry
from solvers.base import Solver, Status
from solvers.grid import Grid

# What it costs to import CP-SAT. Past this much search, starting over with it is the better bet.
PATIENCE = 0.4

Answer = Grid | int | Status  # a solution, a count, or why there is neither

_solver = cache(registry.get_solver)


@dataclass
class Answerer:
    """Solves puzzles; or, given `max_solutions`, counts their solutions up to that many."""

    solver: Solver | None = None
    timeout: float | None = None
    max_solutions: int | None = None
    escalated: bool = False

    def answers(self, grids: Sequence[Grid]) -> Iterator[Answer]:
        return map(self._answer, grids)

    def _answer(self, grid: Grid) -> Answer:
        if self.solver:
            return self._ask(self.solver, grid, self.timeout)
        # Once CP-SAT is loaded, there is far less to save by waiting.
        patience = PATIENCE / 8 if self.escalated else PATIENCE
        if self.max_solutions:  # listing solutions is cheaper here than through a callback
            patience += self.max_solutions * len(grid.cells) * 2e-6
        if self.timeout is not None:
            patience = min(patience, self.timeout / 2)
        answer = self._ask(_solver("propagation"), grid, patience)
        if answer is not Status.TIMEOUT:
            return answer
        self.escalated = True
        left = None if self.timeout is None else self.timeout - patience
        return self._ask(_solver("cp-sat"), grid, left)

    def _ask(self, solver: Solver, grid: Grid, timeout: float | None) -> Answer:
        if self.max_solutions is None:
            result = solver.solve(grid, timeout=timeout)
            return result.solution or result.status
        try:
            return solver.count(grid, max_solutions=self.max_solutions, timeout=timeout)
        except TimeoutError:
            return Status.TIMEOUT
