"""Boolean satisfiability: Sudoku as clauses, for a SAT solver from PySAT.

One true-or-false variable says "this cell holds this digit". Clauses say that each cell holds
exactly one digit, and each unit holds each digit exactly once. The solver's unit propagation then
finds naked and hidden singles by itself, and it learns a new clause from every conflict.

The search is very fast. Most of the time goes into writing the clauses from Python, and their
number grows with the fourth power of the grid's side. Extra rules need clauses of their own, which
for a sum are many: see `rules.py`.
"""

import signal
import sys
from collections.abc import Iterator
from itertools import chain
from typing import Any, ClassVar

from solvers.errors import UsageError, extra_hint
from solvers.grid import Grid
from solvers.monitor import Monitor
from solvers.options import IMPLIED, Option, SolverWithOptions, options_of
from solvers.rules.model import constraints_of
from solvers.sat.encoding import encode, extended, minimal
from solvers.sat.rules import rule_clauses

CONFLICTS_BETWEEN_CHECKS = 500
ENCODINGS = {"extended": extended, "minimal": minimal}
# Those that stop at a budget of conflicts. Kissat and Lingeling do not, so could not be timed out.
ENGINES = (
    *("glucose4", "glucose3", "glucose42", "gluecard3", "gluecard4", "cadical103", "cadical153"),
    *("cadical195", "maplechrono", "maplecm", "maplesat", "mergesat3", "minicard", "minisat22"),
)


class SatSolver(SolverWithOptions):
    """An encoding over the remaining candidates, solved by one of PySAT's engines."""

    name = "sat"
    takes_rules = "all"
    OPTIONS: ClassVar = {
        "encoding": Option(tuple(ENCODINGS)),
        "engine": Option(ENGINES),
        "implied": IMPLIED,
    }

    def prepare(self) -> None:
        try:
            import pysat.solvers  # noqa: F401
        except ImportError:
            raise UsageError(f"sat is not installed: {extra_hint('sat')}") from None

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        from pysat.solvers import Solver as Engine

        monitor.report(conflicts=0)
        options, count = options_of(self), 0
        choices, digits, places = encode(grid)
        extra = constraints_of(grid, implied=options["implied"] == "yes")
        if not (choices or extra):  # MapleSAT crashes on a formula with no variable
            yield from [] if digits else [list(grid.cells)]
            return
        with Engine(options["engine"]) as sat:  # a fresh one: it would remember what it learned
            encoded = ENCODINGS[options["encoding"]](digits, places)
            for clauses in chain(encoded, rule_clauses(grid, choices, extra) if extra else ()):
                monitor.check()
                sat.append_formula(clauses)
                count += len(clauses)
            monitor.describe(f"{len(choices):,} variables and {count:,} clauses")
            while True:
                monitor.check()
                satisfiable = _solve_for_a_while(sat)
                monitor.report(conflicts=sat.accum_stats()["conflicts"])
                if satisfiable is False:  # None means that the budget ran out
                    return
                if satisfiable:
                    board = list(grid.cells)
                    true = [
                        variable for variable in sat.get_model()[: len(choices)] if variable > 0
                    ]
                    for cell, digit in (choices[variable - 1] for variable in true):
                        board[cell] = digit
                    yield board
                    sat.add_clause([-variable for variable in true])  # not that one again


def _solve_for_a_while(sat: Any) -> bool | None:
    import pysolvers

    sat.conf_budget(CONFLICTS_BETWEEN_CHECKS)
    try:
        # Without expect_interrupt, PySAT takes over Ctrl-C and raises its own error.
        satisfiable: bool | None = sat.solve_limited(expect_interrupt=True)
    except pysolvers.error:  # for CaDiCaL it does so anyway, and leaves the signal blocked
        signal.signal(signal.SIGINT, signal.getsignal(signal.SIGINT))
        if sys.platform != "win32":
            signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        raise KeyboardInterrupt from None
    return satisfiable
