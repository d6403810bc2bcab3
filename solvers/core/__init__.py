"""All that a solver of your own needs. docs/api.md, "Writing a solver", explains each name."""

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.reasons import Phrase
from solvers.core.solver import Solver
from solvers.errors import GaveUp
from solvers.sudoku.candidates import all_digits, digits_in, starting_candidates
from solvers.sudoku.grid import SYMBOLS, Grid, geometry_of

__all__ = [
    "SYMBOLS",
    "GaveUp",
    "Grid",
    "ModelSolver",
    "Monitor",
    "Phrase",
    "Solver",
    "all_digits",
    "digits_in",
    "geometry_of",
    "starting_candidates",
]
