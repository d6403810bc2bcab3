"""Measure how much reasoning a puzzle needs."""

from solvers.core.monitor import Monitor
from solvers.csp import CspSolver
from solvers.lab.puzzles import quick
from solvers.propagation import Board
from solvers.sudoku.grid import Grid, domains_of, geometry_of

LEVELS = {
    "easy": "naked singles suffice",
    "medium": "needs hidden singles",
    "hard": "needs search",
    "extreme": "hill-climbed for the nodes that `propagation` needs, so biased against it",
}


def rate(grid: Grid) -> str:
    """`easy` if naked singles suffice, `medium` if hidden ones do, else `hard`.

    Under rules that are not only units, each of those strikes what it can as well.
    """
    if geometry_of(grid).beyond_units:
        return (
            "easy" if _decides("arc", grid) else "medium" if _decides("singles", grid) else "hard"
        )
    board = Board.start(grid, Monitor())
    if board.naked_singles() and all(board.digits):
        return "easy"
    return "medium" if board.propagate() and all(board.digits) else "hard"


def _decides(inference: str, grid: Grid) -> bool:
    if engine := quick.engine_for(grid):
        return set(map(len, engine.inferred(domains_of(grid), inference))) == {1}
    return bool(CspSolver(inference=inference, guess=False).solve(grid).solution)
