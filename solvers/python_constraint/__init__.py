"""A python-constraint model: state the rules, and let a general CSP library search.

Each cell is a variable, its domain the digits, and each unit an AllDifferent constraint. The
library picks the smallest domain first and checks forward, much as `best-cell` does.

The model is short and carries over to other problems. The price is generality: the library sorts
every variable at every node, and its AllDifferent sees no hidden singles.
"""

from collections.abc import Iterator
from typing import Any

import constraint as library

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.model.constraints import AllDifferent, Automaton, Constraint, Count, Linear, Table
from solvers.model.numbered import NumberedModel
from solvers.python_constraint.adapting import Propagator, function_of, is_dense
from solvers.python_constraint.tracing import Watcher


class PythonConstraintSolver(ModelSolver):
    """One variable a cell, one AllDifferent a unit."""

    name = "python-constraint"
    takes_inequalities = True

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        # The library's default search orders the variables only once, and is far slower here.
        problem = library.Problem(library.BacktrackingSolver())
        for cell, domain in enumerate(model.domains):
            problem.addVariable(cell, list(domain))
        watcher = Watcher(problem, model, monitor)
        for ours in model.constraints:
            monitor.check()
            for theirs in stated(ours, model, monitor):
                problem.addConstraint(watcher.traced(theirs, ours), list(ours.cells))
        return watcher.solutions()


def stated(constraint: Constraint, model: NumberedModel, monitor: Monitor) -> Iterator[Any]:
    match constraint:
        case AllDifferent():
            yield library.AllDifferentConstraint()
        case Automaton(count=Count(value=value, bounds=(least, most), cells=cells)):
            if least > 0:
                yield library.SomeInSetConstraint({value}, least)
            if most < len(cells):
                yield library.SomeNotInSetConstraint({value}, len(cells) - most)
        case Table() if is_dense(constraint, model):
            yield library.FunctionConstraint(function_of(constraint))
        case Linear(weights=[a, b], total=total):
            yield library.FunctionConstraint(lambda x, y: a * x + b * y == total)
        case _:
            yield Propagator(constraint, monitor.check)
