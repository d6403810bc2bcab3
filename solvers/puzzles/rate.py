"""Measure how much reasoning a puzzle needs."""

from solvers.csp import CspSolver
from solvers.grid import Grid, geometry_of
from solvers.monitor import Monitor
from solvers.propagation import Board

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
        for level, inference in (("easy", "arc"), ("medium", "singles")):
            if CspSolver(inference=inference, guess=False).solve(grid).solution:
                return level
        return "hard"
    board = Board.start(grid, Monitor())
    if board.naked_singles() and all(board.digits):
        return "easy"
    return "medium" if board.propagate() and all(board.digits) else "hard"
