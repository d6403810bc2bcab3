"""Constraint-programming approaches to Sudoku behind one interface."""

from typing import TYPE_CHECKING

from solvers import registry
from solvers.base import Result, Solver, Status
from solvers.errors import GaveUp, PuzzleError, UsageError, loaded
from solvers.grid import Grid
from solvers.monitor import Monitor, Stats
from solvers.registry import get_solver

if TYPE_CHECKING:
    from solvers.api.compare import Comparison, compare
    from solvers.api.explain import Replay, explain
    from solvers.api.play import generate, hint, rate
    from solvers.backtracking import BacktrackingSolver
    from solvers.best_cell import BestCellSolver
    from solvers.bitboard import BitboardSolver
    from solvers.cp_sat import CpSatSolver
    from solvers.csp import CspSolver
    from solvers.exact_cover import ExactCoverSolver
    from solvers.formats import Puzzle, parse, read_puzzles
    from solvers.harness.run import Run, Verdict
    from solvers.min_conflicts import MinConflictsSolver
    from solvers.propagation import PropagationSolver
    from solvers.python_constraint import PythonConstraintSolver
    from solvers.sat import SatSolver

__all__ = [
    "BacktrackingSolver",
    "BestCellSolver",
    "BitboardSolver",
    "Comparison",
    "CpSatSolver",
    "CspSolver",
    "ExactCoverSolver",
    "GaveUp",
    "Grid",
    "MinConflictsSolver",
    "Monitor",
    "PropagationSolver",
    "Puzzle",
    "PuzzleError",
    "PythonConstraintSolver",
    "Replay",
    "Result",
    "Run",
    "SatSolver",
    "Solver",
    "Stats",
    "Status",
    "UsageError",
    "Verdict",
    "compare",
    "explain",
    "generate",
    "get_solver",
    "hint",
    "parse",
    "rate",
    "read_puzzles",
]

# Imported on first use, so that `import solvers` stays quick.
_LAZY = {
    "Comparison": "solvers.api.compare",
    "Puzzle": "solvers.formats",
    "Replay": "solvers.api.explain",
    "Run": "solvers.harness.run",
    "Verdict": "solvers.harness.run",
    "compare": "solvers.api.compare",
    "explain": "solvers.api.explain",
    "generate": "solvers.api.play",
    "hint": "solvers.api.play",
    "parse": "solvers.formats",
    "rate": "solvers.api.play",
    "read_puzzles": "solvers.formats",
    **{entry.class_name: entry.module for entry in registry.BUILT_IN.values()},
}

if not TYPE_CHECKING:  # or type checkers would accept any misspelt name

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'solvers' has no attribute {name!r}")
        globals()[name] = getattr(loaded(_LAZY[name], name), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return list(__all__)
