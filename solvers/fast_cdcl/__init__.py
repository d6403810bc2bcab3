"""The ideas of `cdcl`, compiled: the same clauses, first UIP, activities and restarts.

It adds what a long search needs. "At most one of these" is kept whole, in place of a clause for
each pair; decisions follow the longest trail so far; and the clauses that say least are forgotten.

    layout.py     where everything stands in memory
    trail.py      what is true so far, why, and unit propagation
    learning.py   from a conflict to a clause, and forgetting
    orders.py     which literal to try next
    search.py     the loop, with its jumps and restarts
    engine.py     compiles the search, and runs it a few milliseconds at a time

It is at its best on hard, large grids. A sum takes many clauses, so for a killer choose `fast-csp`.
"""

from collections.abc import Iterator

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.errors import loaded
from solvers.model.clauses import Formula
from solvers.model.numbered import NumberedModel


class FastCdclSolver(ModelSolver):
    """A node is a decision."""

    name = "fast-cdcl"
    takes_inequalities = True

    def prepare(self) -> None:
        loaded("solvers.fast_cdcl.engine", self.name)

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        from solvers.fast_cdcl.engine import solutions

        return solutions(Formula(model, monitor.check), monitor)
