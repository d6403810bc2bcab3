"""Boolean satisfiability: Sudoku as clauses, for a SAT solver from PySAT.

One true-or-false variable says "this cell holds this digit". Clauses say that each cell holds
exactly one digit, and each unit holds each digit exactly once. The solver's unit propagation then
finds naked and hidden singles by itself, and it learns a new clause from every conflict.

The search is very fast. Most of the time goes into writing the clauses from Python, and their
number grows with the fourth power of the grid's side. Extra rules need clauses of their own, which
for a sum are many. `model/clauses.py` writes them all.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, Option, options_of
from solvers.errors import optional
from solvers.model.clauses import ENCODINGS, Formula
from solvers.model.numbered import NumberedModel

CONFLICTS_BETWEEN_CHECKS = 500
# Those that stop at a budget of conflicts. Kissat and Lingeling do not, so could not be timed out.
ENGINES = (
    *("glucose4", "glucose3", "glucose42", "gluecard3", "gluecard4", "cadical103", "cadical153"),
    *("cadical195", "maplechrono", "maplecm", "maplesat", "mergesat3", "minicard", "minisat22"),
)


class SatSolver(ModelSolver):
    """An encoding over the remaining candidates, solved by one of PySAT's engines."""

    name = "sat"
    takes_inequalities = True
    OPTIONS: ClassVar = {
        "encoding": Option(ENCODINGS),
        "engine": Option(ENGINES),
        "implied": IMPLIED,
    }

    def prepare(self) -> None:
        optional("pysat.solvers", "sat")

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        from pysat.solvers import Solver as Engine

        monitor.report(conflicts=0)
        options, count = options_of(self), 0
        formula = Formula(model, monitor.check, options["encoding"])
        with Engine(options["engine"]) as sat:  # a fresh one: it would remember what it learned
            add = sat.solver.add_clause
            for _, part in formula.parts():
                for clause in formula.clauses(part):
                    add(clause)
                    count += 1
            monitor.describe(f"{formula.count:,} variables and {count:,} clauses")
            monitor.built()
            while True:
                monitor.check()
                satisfiable = _solve_for_a_while(sat, options["engine"])
                monitor.report(conflicts=sat.accum_stats()["conflicts"])
                if satisfiable is False:  # None means that the budget ran out
                    return
                if satisfiable:
                    true = [each for each in sat.get_model()[: formula.true - 1] if each > 0]
                    yield formula.solution(true)
                    sat.add_clause([-each for each in true])  # not that one again


def _solve_for_a_while(sat: Any, engine: str) -> bool | None:
    """PySAT must not take over Ctrl-C: it would jump out of the engine and corrupt its memory."""
    import pysolvers

    sat.conf_budget(CONFLICTS_BETWEEN_CHECKS)
    if engine.startswith("cadical"):
        # Its wrapper ignores expect_interrupt, so go beneath it. The 0 says "leave signals alone".
        answer = getattr(pysolvers, f"{engine}_solve_lim")(sat.solver.cadical, [], 0)
        sat.solver.status = {1: True, -1: False, 0: None}[answer]
    else:
        sat.solve_limited(expect_interrupt=True)
    satisfiable: bool | None = sat.get_status()
    return satisfiable
