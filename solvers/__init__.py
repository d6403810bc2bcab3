"""Constraint-programming approaches to Sudoku behind one interface."""

from typing import TYPE_CHECKING

from solvers import registry
from solvers.base import Result, Solver, Status
from solvers.errors import GaveUp, PuzzleError, UsageError, loaded
from solvers.grid import Grid
from solvers.monitor import Monitor, Stats
from solvers.registry import get_solver

if TYPE_CHECKING:  # for editors and type checkers, which cannot follow `_LAZY`
    from solvers.api.compare import Comparison as Comparison
    from solvers.api.compare import compare as compare
    from solvers.api.diagnose import diagnose as diagnose
    from solvers.api.explain import Replay as Replay
    from solvers.api.explain import explain as explain
    from solvers.api.export import export as export
    from solvers.api.play import generate as generate
    from solvers.api.play import hint as hint
    from solvers.api.play import rate as rate
    from solvers.backtracking import BacktrackingSolver as BacktrackingSolver
    from solvers.best_cell import BestCellSolver as BestCellSolver
    from solvers.bitboard import BitboardSolver as BitboardSolver
    from solvers.cdcl import CdclSolver as CdclSolver
    from solvers.clingo import ClingoSolver as ClingoSolver
    from solvers.cp_sat import CpSatSolver as CpSatSolver
    from solvers.csp import CspSolver as CspSolver
    from solvers.exact_cover import ExactCoverSolver as ExactCoverSolver
    from solvers.fast_csp import FastCspSolver as FastCspSolver
    from solvers.formats import Puzzle as Puzzle
    from solvers.formats import parse as parse
    from solvers.formats import read_puzzles as read_puzzles
    from solvers.harness.run import Run as Run
    from solvers.harness.run import Verdict as Verdict
    from solvers.min_conflicts import MinConflictsSolver as MinConflictsSolver
    from solvers.minizinc import MiniZincSolver as MiniZincSolver
    from solvers.mip import MipSolver as MipSolver
    from solvers.model.model import Model as Model
    from solvers.model_solver import ModelSolver as ModelSolver
    from solvers.propagation import PropagationSolver as PropagationSolver
    from solvers.python_constraint import PythonConstraintSolver as PythonConstraintSolver
    from solvers.sat import SatSolver as SatSolver
    from solvers.sudoku_model import model_of as model_of
    from solvers.z3 import Z3Solver as Z3Solver

# Imported on first use, so that `import solvers` stays quick.
_LAZY = {
    "Comparison": "solvers.api.compare",
    "Model": "solvers.model.model",
    "ModelSolver": "solvers.model_solver",
    "model_of": "solvers.sudoku_model",
    "Puzzle": "solvers.formats",
    "Replay": "solvers.api.explain",
    "Run": "solvers.harness.run",
    "Verdict": "solvers.harness.run",
    "compare": "solvers.api.compare",
    "diagnose": "solvers.api.diagnose",
    "explain": "solvers.api.explain",
    "export": "solvers.api.export",
    "generate": "solvers.api.play",
    "hint": "solvers.api.play",
    "parse": "solvers.formats",
    "rate": "solvers.api.play",
    "read_puzzles": "solvers.formats",
    **{each.class_name: registry.module_of(name) for name, each in registry.BUILT_IN.items()},
}
__all__ = ["GaveUp", "Grid", "Monitor", "PuzzleError", "Result", "Solver", "Stats", "Status"]
__all__ += ["UsageError", "get_solver"]

if not TYPE_CHECKING:  # or type checkers would accept any misspelt name
    __all__ = sorted([*__all__, *_LAZY])

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module 'solvers' has no attribute {name!r}")
        globals()[name] = getattr(loaded(_LAZY[name], name), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return list(__all__)
