"""Boolean satisfiability: Sudoku as clauses, for a SAT solver from PySAT.

One true-or-false variable says "this cell holds this digit". Clauses say that each cell holds
exactly one digit, and each unit holds each digit exactly once. The solver's unit propagation then
finds naked and hidden singles by itself, and it learns a new clause from every conflict.

The search is very fast. Most of the time goes into writing the clauses from Python, and their
number grows with the fourth power of the grid's side.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb

from solvers.base import Solver
from solvers.candidates import digits_in, starting_candidates
from solvers.grid import Grid
from solvers.monitor import Monitor
from solvers.registry import require

CONFLICTS_BETWEEN_CHECKS = 500


class SatSolver(Solver):
    """The extended encoding over the remaining candidates, solved by Glucose 4.1."""

    name = "sat"

    def prepare(self) -> None:
        require(SatSolver.name)
        import pysat.solvers  # noqa: F401

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        from pysat.solvers import Glucose4

        monitor.report(conflicts=0)
        choices, groups = encode(grid)
        if monitor.recording:
            clauses = sum(1 + comb(len(group), 2) for group in groups)
            monitor.describe(f"{len(choices):,} variables and {clauses:,} clauses")
        with Glucose4() as sat:  # a fresh one: it would remember what it learned
            for group in groups:
                monitor.check()
                sat.add_clause(group)  # at least one
                sat.append_formula([[-a, -b] for a, b in combinations(group, 2)])  # at most one
            while True:
                monitor.check()
                sat.conf_budget(CONFLICTS_BETWEEN_CHECKS)
                # Without expect_interrupt, PySAT takes over Ctrl-C and raises its own error.
                satisfiable = sat.solve_limited(expect_interrupt=True)
                monitor.report(conflicts=sat.accum_stats()["conflicts"])
                if satisfiable is False:  # None means that the budget ran out
                    return
                if satisfiable:
                    board = list(grid.cells)
                    true = [variable for variable in sat.get_model() if variable > 0]
                    for cell, digit in (choices[variable - 1] for variable in true):
                        board[cell] = digit
                    yield board
                    sat.add_clause([-variable for variable in true])  # not that one again


def encode(grid: Grid) -> tuple[list[tuple[int, int]], list[list[int]]]:
    """The (cell, digit) of variables 1, 2, 3..., and the groups of which exactly one is true.

    The numbering has no gaps: an unused number would be a free variable, and double the count.
    """
    cells, candidates = grid.cells, starting_candidates(grid)
    blanks = [cell for cell, digit in enumerate(cells) if not digit]
    choices = [(cell, digit) for cell in blanks for digit in digits_in(candidates[cell])]
    variable = {choice: number for number, choice in enumerate(choices, 1)}
    groups = [[variable[cell, digit] for digit in digits_in(candidates[cell])] for cell in blanks]
    for unit in grid.units:
        for digit in sorted(set(range(1, grid.size + 1)) - {cells[cell] for cell in unit}):
            groups.append([variable[cell, digit] for cell in unit if (cell, digit) in variable])
    return choices, groups
