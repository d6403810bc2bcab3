"""Call a plain function as a solver, and make sense of what it returns."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from solvers.formats.symbols import is_full
from solvers.grid import Grid
from solvers.harness.entrant import Answer
from solvers.harness.outside.forms import ARGUMENTS, answer_from, no_solution, symbols_of
from solvers.harness.run import Verdict


@dataclass
class FunctionPlayer:
    function: Callable[[Any], Any]
    takes: str

    def load(self) -> None:
        ARGUMENTS[self.takes](Grid([0] * 16))  # imports NumPy, if that is needed

    def answer(self, grid: Grid, timeout: float, wanted: int) -> Answer:
        argument = ARGUMENTS[self.takes](grid)
        start = perf_counter()
        returned = self.function(argument)
        seconds = perf_counter() - start
        if symbols := symbols_of(returned, grid.size):
            return answer_from(symbols, seconds)
        if not hasattr(returned, "__len__") and returned == 0:  # False too, and NumPy's kinds
            return no_solution(seconds)
        changed = symbols_of(argument, grid.size)
        if changed and (is_full(changed) or set(changed) == {"-1"}):
            return answer_from(changed, seconds)
        if returned is None:
            return no_solution(seconds)
        answer = answer_from(changed, seconds) if changed else Answer(Verdict.WRONG, seconds)
        answer.message = (
            f"it returned {reprlib.repr(returned)}, which is not a {grid.size}x{grid.size} grid, "
            "and did not fill in its argument"
        )
        return answer
