"""The solver that a visitor writes in the page's editor."""

import io
import sys
from collections.abc import Callable
from inspect import isabstract
from traceback import extract_tb
from types import ModuleType
from typing import NoReturn

from solvers.core.solver import MalformedAnswer, Solver
from solvers.errors import UsageError
from solvers.registry import as_solver

FILE = "mine.py"
MOST_PRINTED = 5000  # characters


class Console(io.TextIOBase):
    """Keeps the end of what is printed. The start goes to the page at once, in case of a Stop."""

    def __init__(self, on_print: Callable[[str], object]) -> None:
        self.on_print, self.tail = on_print, ""

    def write(self, text: str) -> int:
        if (room := MOST_PRINTED - len(self.tail)) > 0:
            self.on_print(text if len(text) < room else f"{text[:room]}\n(and so on)")
        self.tail = (self.tail + text)[-MOST_PRINTED:]
        return len(text)

    def read(self, size: int | None = -1, /) -> NoReturn:
        raise UsageError("input() cannot work here, as nobody can type to it: the puzzle is `grid`")

    readline = read


def module_of(code: str) -> ModuleType:
    module = sys.modules["mine"] = ModuleType("mine")
    exec(compile(code, FILE, "exec"), vars(module))
    return module


def solver_in(code: str) -> Solver:
    """The last solver that the code defines: a subclass of `Solver`, or an instance of one."""
    for value in reversed(vars(module_of(code)).values()):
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
    if isinstance(error, MalformedAnswer) and not lines:  # `search` has returned
        kinds = (each for each in vars(sys.modules["mine"]).values() if isinstance(each, type))
        codes = (kind.search.__code__ for kind in kinds if issubclass(kind, Solver))
        lines = [code.co_firstlineno for code in codes if code.co_filename == FILE]
    return lines[-1] if lines else None
