"""Rank the playground's solvers by their dead ends, as `compare --by dead-ends` does."""

from math import inf
from statistics import fmean
from typing import Any, NamedTuple

from solvers.core.monitor import Monitor, Stats
from solvers.core.solver import Solver, Status, admit, attempt
from solvers.lab.views.text import figure, printable
from solvers.sudoku.grid import Grid

TIME_LIMIT = 10  # seconds a puzzle

Claim = dict[str, Any]


class Row(NamedTuple):
    name: str
    right: int
    is_wrong: bool
    mean: float  # dead ends; infinite if that is not known for every puzzle
    note: str

    @property
    def standing(self) -> tuple[bool, int, float]:
        """A search that was stopped has few dead ends, so right answers count first."""
        return self.is_wrong, -self.right, self.mean


def claim_of(solver: Solver, grid: Grid) -> Claim:
    admit(solver, grid)
    result, _ = attempt(solver, grid, Monitor(timeout=TIME_LIMIT, max_solutions=1))
    return {
        "name": printable(solver.name),
        "status": result.status,
        "message": result.message,
        "values": result.solution and result.solution.cells,
        "deadEnds": result.stats.dead_ends if _is_told(result.stats, grid) else None,
    }


def _is_told(stats: Stats, grid: Grid) -> bool:
    """A search that never calls `place`, or never `undo`, only seems to have no dead end."""
    if not stats.nodes:
        return bool(stats.removals)
    return bool(stats.backtracks) or stats.nodes <= grid.cells.count(0)


def table(grids: list[Grid], claims: list[list[Claim]]) -> dict[str, Any]:
    """`claims` has a list for each solver, with a claim for each grid."""
    rows = sorted((_row(grids, each) for each in claims), key=lambda row: row.standing)
    standings = [row.standing for row in rows]
    lines = [
        {
            "rank": standings.index(row.standing) + 1 if row.mean < inf else "",
            "name": row.name,
            "right": f"{row.right}/{len(grids)}",
            "mean": row.mean if row.mean < inf else 0,
            "figure": figure(row.mean) if row.mean < inf else "",
            "note": row.note,
        }
        for row in rows
    ]
    return {"rows": lines, "verdict": _verdict([row for row in rows if row.mean < inf])}


def _row(grids: list[Grid], claims: list[Claim]) -> Row:
    wrong, unanswered = [], []
    for number, (grid, claim) in enumerate(zip(grids, claims, strict=True), 1):
        if claim["status"] in (Status.TIMEOUT, Status.UNKNOWN):
            unanswered.append(f"No answer to puzzle {number}: {claim['message']}.")
        elif not claim["values"]:  # each of these puzzles has one
            wrong.append(f"Wrong on puzzle {number}: it said that there is no solution.")
        elif fault := grid.fault(grid.answer(claim["values"]).cells):
            wrong.append(f"Wrong on puzzle {number}: {fault.message}.")
    notes, counts = wrong + unanswered, [claim["deadEnds"] for claim in claims]
    right = len(grids) - len(notes)
    if None in counts:
        notes.append("It does not tell the monitor of each placement and each undo.")
    mean = inf if notes else fmean(counts)
    return Row(claims[0]["name"], right, bool(wrong), mean, notes[0] if notes else "")


def _verdict(ranked: list[Row]) -> str:
    if len(ranked) < 2:
        return "It takes two ranked solvers to say which is better."
    first, second, *_ = ranked
    if first.mean == second.mean:
        return f"{first.name} and {second.name} meet as many dead ends as each other."
    means = f"{figure(first.mean)} a puzzle, against {figure(second.mean)} for {second.name}"
    return f"{first.name} meets the fewest dead ends: {means}."
