"""The one place where the built-in solvers are listed."""

from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

from solvers.base import Solver
from solvers.errors import UsageError, choices, extra_hint

SolverLike = str | Solver | type[Solver]


class BuiltIn(NamedTuple):
    module: str
    class_name: str
    approach: str
    extra: str = ""  # the optional dependency group that it needs,
    library: str = ""  # and the module that this provides


BUILT_IN = {
    "backtracking": BuiltIn(
        "solvers.backtracking", "BacktrackingSolver", "first blank, digits ascending"
    ),
    "best-cell": BuiltIn("solvers.best_cell", "BestCellSolver", "fewest candidates first"),
    "propagation": BuiltIn(
        "solvers.propagation", "PropagationSolver", "naked and hidden singles, then best cell"
    ),
    "exact-cover": BuiltIn("solvers.exact_cover", "ExactCoverSolver", "Knuth's Algorithm X"),
    "python-constraint": BuiltIn(
        "solvers.python_constraint", "PythonConstraintSolver", "AllDifferent, forward checking"
    ),
    "cp-sat": BuiltIn("solvers.cp_sat", "CpSatSolver", "AllDifferent in OR-Tools, clause learning"),
    "sat": BuiltIn(
        "solvers.sat", "SatSolver", "clauses for PySAT, clause learning", "sat", "pysat"
    ),
    "bitboard": BuiltIn("solvers.bitboard", "BitboardSolver", "compiled with Numba; 9x9 only"),
}


def install_hint(name: str) -> str | None:
    """How to get a solver whose library is missing; None if it is ready."""
    entry = BUILT_IN[name]
    return extra_hint(entry.extra) if entry.library and not find_spec(entry.library) else None


def installed() -> list[str]:
    return [name for name in BUILT_IN if not install_hint(name)]


def get_solver(name: str) -> Solver:
    """A new instance of the built-in solver with this name."""
    if name not in BUILT_IN:
        raise UsageError(f"unknown solver {name!r}: {choices(name, BUILT_IN)}")
    if hint := install_hint(name):
        raise UsageError(f"{name} is not installed: {hint}")
    entry = BUILT_IN[name]
    solver: Solver = getattr(import_module(entry.module), entry.class_name)()
    return solver


def is_built_in(solver: Solver) -> bool:
    kind = type(solver)
    return any(entry[:2] == (kind.__module__, kind.__name__) for entry in BUILT_IN.values())


def as_solver(solver: object) -> Solver:
    """A solver from its name, its class, or itself."""
    if isinstance(solver, str):
        return get_solver(solver)
    if isinstance(solver, type) and issubclass(solver, Solver):
        return solver()
    if not isinstance(solver, Solver):
        raise UsageError(f"{solver!r} is not a solver")
    return solver


def listed(solvers: Any) -> list[Any]:
    """One solver or several as a list. Text is split at commas, unless it is a command."""
    if isinstance(solvers, str) and not solvers.startswith("cmd:"):
        return [name.strip() for name in solvers.split(",") if name.strip()]
    is_many = isinstance(solvers, Iterable) and not isinstance(solvers, str)
    return list(solvers) if is_many else [solvers]
