"""What models in MiniZinc and in ASP share: a contract, and the way from an answer to a claim."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from solvers.core.monitor import Monitor
from solvers.errors import PuzzleError, UsageError
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.spec import Claim, malformed
from solvers.lab.outside.run.answers import keeps_givens, line_from, solves
from solvers.sudoku.formats.decoding import encoding_of
from solvers.sudoku.formats.symbols import digits_of
from solvers.sudoku.grid import Grid, line_of

CONTRACTS = {
    "minizinc": (
        "A MiniZinc model takes the puzzle in its one unassigned array of whole numbers, with rows "
        "and columns from 1 and 0 for a blank, or else in place of its one literal of 81 cells. "
        "One unassigned whole number gets the side of a box. The answer is an array of variables."
    ),
    "asp": (
        "An ASP program chooses one predicate of row, column and digit, each from 1. The givens "
        "become facts of its other predicate of three arguments that no rule defines, or else of "
        "that same one."
    ),
}


class OutsideContract(UsageError):
    def __init__(self, kind: str, cause: str) -> None:
        super().__init__(f"it could not be connected: {cause}.\n{CONTRACTS[kind]}")


def text_in(file: Path) -> str:
    return file.read_text(encoding_of(file.read_bytes()), errors="replace")


def claim_of(
    answer: Callable[[Monitor], list[list[int]] | None], grid: Grid, timeout: float
) -> Claim:
    """`answer` gives the arrays that may be the solution, or None if there is no solution."""
    monitor = Monitor(timeout=timeout, max_solutions=1)
    try:
        arrays = answer(monitor)
    except TimeoutError:
        return Claim(Verdict.TIMEOUT, monitor.seconds)
    claim = Claim(
        Verdict.UNSOLVABLE, monitor.seconds, stats=monitor.stats, exhausted=arrays is None
    )
    claim.build_seconds = monitor.build_seconds(claim.seconds)
    if arrays is None:
        claim.message = "its constraints cannot all be met"
        return claim
    # It may have other arrays, such as one of flags.
    grids = [list(map(str, cells)) for cells in arrays if len(cells) == len(grid.cells)]
    grids = [symbols for symbols in grids if line_from(symbols) or keeps_givens(symbols, grid)]
    if not grids:
        raise UsageError(f"none of its arrays is a {grid.size}x{grid.size} grid of digits")
    symbols = max(grids, key=lambda each: (solves(each, grid), keeps_givens(each, grid)))
    try:
        line = line_of(bytes(digits_of(symbols)))
    except PuzzleError as error:
        return malformed(error, claim.seconds, "no digit")
    return replace(claim, verdict=Verdict.SOLVED, solutions=[line])
