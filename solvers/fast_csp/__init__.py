"""The ideas of `csp`, compiled: one queue, hidden singles, weights from dead ends, and restarts.

A domain is one machine word, with a bit for each value, so striking a value is one instruction.
It knows the five kinds of constraint and nothing of rules, so a new rule is as fast as any.

    layout.py          where everything stands in memory
    building.py        from a model to that memory, in Python
    shapes.py          the part of that which constraints of one shape share
    problem.py         striking a value, the trail and the queue
    all_different.py   the propagators for AllDifferent: singles, pointing and pairs
    sums.py            those for sums
    tables.py          those for tables and automata
    orders.py          which variable and value to try next
    search.py          the loop, with backtracking, restarts and nogoods
    engine.py          compiles the search, and runs it a few milliseconds at a time

On a 9x9, building in Python often takes longer than the search. It learns no clauses, so
`fast-cdcl` is the better choice for the hardest large grids.
"""

from collections.abc import Iterator

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.errors import loaded
from solvers.model.numbered import NumberedModel


class FastCspSolver(ModelSolver):
    """A node is each side of a two-way guess: the variable has this value, or it has not."""

    name = "fast-csp"
    takes_inequalities = True
    takes_objective = True

    def prepare(self) -> None:
        loaded("solvers.fast_csp.engine", self.name)

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        from solvers.fast_csp.engine import Engine

        engine = Engine(model, monitor.check)
        monitor.describe(f"{len(model.domains):,} bit masks")
        monitor.built()
        return engine.solutions(monitor)
