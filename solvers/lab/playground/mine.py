"""The solver that a visitor writes in the page's editor."""

import sys
from inspect import isabstract
from traceback import extract_tb
from types import ModuleType

from solvers.core.solver import Solver
from solvers.errors import UsageError
from solvers.registry import as_solver

FILE = "mine.py"


def solver_in(code: str) -> Solver:
    """The last solver that the code defines: a subclass of `Solver`, or an instance of one."""
    module = sys.modules["mine"] = ModuleType("mine")
    exec(compile(code, FILE, "exec"), vars(module))
    for value in reversed(vars(module).values()):
        is_class = isinstance(value, type) and issubclass(value, Solver)
        if isinstance(value, Solver) or (is_class and _is_own(value)):
            return as_solver(value)
    raise UsageError(
        "the code needs a subclass of Solver, with a method search(self, grid, monitor)"
    )


def _is_own(kind: type) -> bool:
    return kind.__module__ == "mine" and not isabstract(kind)


def line_at_fault(error: BaseException) -> int | None:
    """The visitor's line that is nearest to where the error arose."""
    if isinstance(error, SyntaxError) and error.filename == FILE:
        return error.lineno
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == FILE]
    return lines[-1] if lines else None
