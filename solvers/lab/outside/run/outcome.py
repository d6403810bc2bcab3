"""Decide what an outside solver claims, from all that one call left behind."""

import re
import reprlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from zlib import crc32

from solvers.errors import PuzzleError
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.spec import Claim, malformed
from solvers.lab.outside.run.answers import Symbols, builds_on, line_from, solves
from solvers.sudoku.formats.symbols import canonical, digits_of, is_full
from solvers.sudoku.grid import Grid, line_of

HANDED_BACK = object()  # stands for a returned value that is the very board which it was given


@dataclass
class Outcome:
    puzzle: Grid
    seconds: float
    grids: dict[str, Symbols]  # by place, the likeliest first
    returned: Any = None
    printed: str = ""

    @cached_property
    def places(self) -> list[str]:
        """Where its answer is, right or wrong. A grid that it returns outweighs all others."""
        new = {place: grid for place, grid in self.grids.items() if not self._is_puzzle(grid)}
        if "returned" in new:
            return ["returned"]
        right = [place for place, grid in self.grids.items() if solves(grid, self.puzzle)]
        return right or [place for place, grid in new.items() if builds_on(grid, self.puzzle)]

    @property
    def is_solved(self) -> bool:
        return any(solves(self.grids[place], self.puzzle) for place in self.places)

    @property
    def has_full_answer(self) -> bool:
        return any(is_full(self.grids[place]) for place in self.places)

    def claim(self, usual: list[str]) -> Claim:
        """`usual` are the places at which a grid is its answer, however little it fits."""
        place = next((p for p in (*self.places, *usual) if p in self.grids), None)
        symbols = self.grids[place] if place else ()
        denied = _says_no(self.returned) or {canonical(symbol) for symbol in symbols} == {"-1"}
        if not symbols or (denied and not self.is_solved):
            return Claim(Verdict.UNSOLVABLE, self.seconds, exhausted=True)
        try:
            line = line_of(bytes(digits_of(symbols)))
        except PuzzleError as error:
            return malformed(error, self.seconds, "no digit")
        if "." not in line:
            return Claim(Verdict.SOLVED, self.seconds, [line])
        # To leave the grid unfinished is a way of saying that it has no solution.
        verdict = Verdict.SOLVED if self.returned is True else Verdict.UNSOLVABLE
        if line != self.puzzle.line() or self.returned is HANDED_BACK or "returned" in self.grids:
            return Claim(verdict, self.seconds, [line], exhausted=True)
        if self.returned is None:
            return Claim(verdict, self.seconds, exhausted=True)
        message = (
            f"it returned {reprlib.repr(self.returned)}, which is not a "
            f"{self.puzzle.size}x{self.puzzle.size} grid, and did not fill in its argument"
        )
        return Claim(verdict, self.seconds, [line], message, exhausted=True)

    def observed(self, claim: Claim) -> Claim:
        """Add what a trial needs. The reaction leaves out any mere echo of the puzzle."""
        givens = self.puzzle.line().replace(".", "")
        is_echoed = givens in re.sub(r"[^1-9A-P]", "", self.printed)
        returned = (
            self.returned if isinstance(self.returned, bool) else type(self.returned).__name__
        )
        news = sorted("".join(grid) for grid in self.grids.values() if not self._is_puzzle(grid))
        claim.places = self.places[:20]
        claim.reaction = repr([returned, is_echoed, crc32(" ".join(news).encode(errors="replace"))])
        return claim

    def _is_puzzle(self, symbols: Symbols) -> bool:
        marked = [symbol if symbol.isalnum() and symbol not in "xX" else "." for symbol in symbols]
        return line_from(marked) == self.puzzle.line()


def _says_no(returned: Any) -> bool:
    if isinstance(returned, tuple):  # as in (board, seconds, False)
        return any(item is False for item in returned)
    return not hasattr(returned, "__len__") and bool(returned == 0)  # False too, and NumPy's kinds
