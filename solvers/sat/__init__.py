"""Boolean satisfiability: Sudoku as clauses, for a SAT solver from PySAT.

One true-or-false variable says "this cell holds this digit". Clauses say that each cell holds
exactly one digit, and each unit holds each digit exactly once. The solver's unit propagation then
finds naked and hidden singles by itself, and it learns a new clause from every conflict.

The search is very fast. Most of the time goes into writing the clauses from Python, and their
number grows with the fourth power of the grid's side.
"""

from collections.abc import Iterator
from math import comb

from solvers.base import Solver
from solvers.errors import UsageError, extra_hint
from solvers.grid import Grid
from solvers.monitor import Monitor
from solvers.sat.encoding import encode, exactly_one

CONFLICTS_BETWEEN_CHECKS = 500


class SatSolver(Solver):
    """The extended encoding over the remaining candidates, solved by Glucose 4.1."""

    name = "sat"

    def prepare(self) -> None:
        try:
            import pysat.solvers  # noqa: F401
        except ImportError:
            raise UsageError(f"sat is not installed: {extra_hint('sat')}") from None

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
                sat.append_formula(exactly_one(group))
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
