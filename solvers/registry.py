"""The one place where the built-in solvers are listed."""

from importlib import import_module
from typing import NamedTuple

from solvers.base import Solver
from solvers.errors import UsageError, choices


class Entry(NamedTuple):
    module: str
    class_name: str
    approach: str


BUILT_IN = {
    "backtracking": Entry(
        "solvers.backtracking", "BacktrackingSolver", "first blank, digits ascending"
    ),
    "best-cell": Entry("solvers.best_cell", "BestCellSolver", "fewest candidates first"),
    "propagation": Entry(
        "solvers.propagation", "PropagationSolver", "naked and hidden singles, then best cell"
    ),
    "python-constraint": Entry(
        "solvers.python_constraint", "PythonConstraintSolver", "AllDifferent, forward checking"
    ),
    "cp-sat": Entry("solvers.cp_sat", "CpSatSolver", "AllDifferent in OR-Tools, clause learning"),
}


def get_solver(name: str) -> Solver:
    """A new instance of the built-in solver with this name."""
    if name not in BUILT_IN:
        raise UsageError(f"unknown solver {name!r}: {choices(name, BUILT_IN)}")
    entry = BUILT_IN[name]
    solver: Solver = getattr(import_module(entry.module), entry.class_name)()
    return solver
