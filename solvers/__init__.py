"""Constraint-programming approaches to Sudoku behind one interface."""

from typing import TYPE_CHECKING

from solvers.errors import GaveUp as GaveUp
from solvers.errors import PuzzleError as PuzzleError
from solvers.errors import UsageError as UsageError
from solvers.errors import loaded

if TYPE_CHECKING:  # for editors and type checkers, which cannot follow `_LAZY`
    from solvers.app.api.compare import Comparison as Comparison
    from solvers.app.api.compare import compare as compare
    from solvers.app.api.diagnose import diagnose as diagnose
    from solvers.app.api.explain import Replay as Replay
    from solvers.app.api.explain import explain as explain
    from solvers.app.api.export import export as export
    from solvers.app.api.play import generate as generate
    from solvers.app.api.play import hint as hint
    from solvers.app.api.play import rate as rate
    from solvers.app.api.solve import solve as solve
    from solvers.backtracking import BacktrackingSolver as BacktrackingSolver
    from solvers.best_cell import BestCellSolver as BestCellSolver
    from solvers.bitboard import BitboardSolver as BitboardSolver
    from solvers.cdcl import CdclSolver as CdclSolver
    from solvers.clingo import ClingoSolver as ClingoSolver
    from solvers.core.model_solver import ModelSolver as ModelSolver
    from solvers.core.monitor import Monitor as Monitor
    from solvers.core.monitor import Stats as Stats
    from solvers.core.solver import Result as Result
    from solvers.core.solver import Solver as Solver
    from solvers.core.solver import Status as Status
    from solvers.cp_sat import CpSatSolver as CpSatSolver
    from solvers.csp import CspSolver as CspSolver
    from solvers.exact_cover import ExactCoverSolver as ExactCoverSolver
    from solvers.fast_cdcl import FastCdclSolver as FastCdclSolver
    from solvers.fast_csp import FastCspSolver as FastCspSolver
    from solvers.lab.harness.run import Run as Run
    from solvers.lab.harness.run import Verdict as Verdict
    from solvers.min_conflicts import MinConflictsSolver as MinConflictsSolver
    from solvers.minizinc import MiniZincSolver as MiniZincSolver
    from solvers.mip import MipSolver as MipSolver
    from solvers.model.model import Model as Model
    from solvers.propagation import PropagationSolver as PropagationSolver
    from solvers.python_constraint import PythonConstraintSolver as PythonConstraintSolver
    from solvers.registry import get_solver as get_solver
    from solvers.sat import SatSolver as SatSolver
    from solvers.sudoku.formats import Puzzle as Puzzle
    from solvers.sudoku.formats import parse as parse
    from solvers.sudoku.formats import read_puzzles as read_puzzles
    from solvers.sudoku.grid import Grid as Grid
    from solvers.sudoku.modelling import model_of as model_of
    from solvers.z3 import Z3Solver as Z3Solver

# Each is imported on first use, so that `import solvers` stays quick. So is each built-in solver.
_LAZY = {
    "app.api.compare": ["Comparison", "compare"],
    "app.api.diagnose": ["diagnose"],
    "app.api.explain": ["Replay", "explain"],
    "app.api.export": ["export"],
    "app.api.play": ["generate", "hint", "rate"],
    "app.api.solve": ["solve"],
    "core.model_solver": ["ModelSolver"],
    "core.monitor": ["Monitor", "Stats"],
    "core.solver": ["Result", "Solver", "Status"],
    "lab.harness.run": ["Run", "Verdict"],
    "model.model": ["Model"],
    "registry": ["get_solver"],
    "sudoku.formats": ["Puzzle", "parse", "read_puzzles"],
    "sudoku.grid": ["Grid"],
    "sudoku.modelling": ["model_of"],
}

if not TYPE_CHECKING:  # or type checkers would accept any misspelt name

    def _homes() -> dict[str, str]:
        registry = loaded("solvers.registry", "solvers")
        homes = {name: f"solvers.{module}" for module, names in _LAZY.items() for name in names}
        return homes | {e.class_name: registry.module_of(n) for n, e in registry.BUILT_IN.items()}

    def __getattr__(name: str) -> object:
        if name == "__all__":
            return __dir__()
        if name in ("problems", "rules"):
            return loaded(f"solvers.{name}", name)
        if name not in (homes := _homes()):
            raise AttributeError(f"module 'solvers' has no attribute {name!r}")
        globals()[name] = getattr(loaded(homes[name], name), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted(["GaveUp", "PuzzleError", "UsageError", *_homes()])
