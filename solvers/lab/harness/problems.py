"""A problem of either kind on its way to a worker or a result folder, and back."""

from collections.abc import Callable
from typing import Any

from solvers.model.model import Model, restored
from solvers.model.problem import Problem
from solvers.sudoku.formats.puzzles import AnyPuzzle
from solvers.sudoku.grid import Grid, digits_in_line
from solvers.sudoku.rules import Rule
from solvers.sudoku.rules.kinds import family_of

AnyProblem = Problem[Any]


def problem_from_json(data: dict[str, Any], rule_from: Callable[[Any], Rule]) -> Grid | Model:
    """The inverse of `Problem.to_json`."""
    if "variables" in data:
        return restored({key: data[key] for key in ("variables", "constraints", "tables")})
    rules = map(rule_from, data.get("rules", ()))
    return Grid(digits_in_line(data["cells"]), box=data["box"], rules=rules)


def shown_line(problem: AnyProblem) -> str:
    """A grid as a run stores it. A model is too large for that, and stands in the manifest."""
    return problem.line() if isinstance(problem, Grid) else ""


def size_and_family(puzzle: AnyPuzzle) -> tuple[int, str]:
    """Those that share these are ranked together. A model has no size."""
    if isinstance(puzzle.grid, Grid):
        return puzzle.grid.size, family_of(puzzle.grid)
    return 0, puzzle.family or puzzle.name
