"""Call a plain function as a solver, and make sense of what it returns."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Any

from solvers.formats.symbols import is_full
from solvers.grid import Grid
from solvers.harness.outside.forms import ARGUMENTS, claim_from, no_solution, symbols_of
from solvers.harness.run import Verdict
from solvers.harness.workers.entrant import Claim


@dataclass
class FunctionPlayer:
    function: Callable[[Any], Any]
    takes: str

    def __post_init__(self) -> None:
        ARGUMENTS[self.takes](Grid([0] * 16))  # imports NumPy, if that is needed

    def claim(self, grid: Grid, timeout: float, wanted: int) -> Claim:
        argument = ARGUMENTS[self.takes](grid)
        start = perf_counter()
        returned = self.function(argument)
        seconds = perf_counter() - start
        if symbols := symbols_of(returned, grid.size):
            return claim_from(symbols, seconds)
        if not hasattr(returned, "__len__") and returned == 0:  # False too, and NumPy's kinds
            return no_solution(seconds)
        changed = symbols_of(argument, grid.size)
        if changed and (is_full(changed) or set(changed) == {"-1"}):
            return claim_from(changed, seconds)
        if returned is None:
            return no_solution(seconds)
        claim = claim_from(changed, seconds) if changed else Claim(Verdict.WRONG, seconds)
        claim.message = (
            f"it returned {reprlib.repr(returned)}, which is not a {grid.size}x{grid.size} grid, "
            "and did not fill in its argument"
        )
        return claim
