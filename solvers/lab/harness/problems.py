"""A problem of either kind on its way to a worker or a result folder, and back."""

from collections.abc import Callable
from typing import Any

from solvers.model.model import restored
from solvers.model.plain import from_plain_data
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, digits_in_line
from solvers.sudoku.rules import Rule
from solvers.sudoku.rules.kinds import family_of

AnyProblem = Problem[Any]


def problem_from_json(data: dict[str, Any], rule_from: Callable[[Any], Rule]) -> AnyProblem:
    """The inverse of `Problem.to_json`."""
    if "variables" in data:
        return restored(from_plain_data(data))
    rules = map(rule_from, data.get("rules", ()))
    return Grid(digits_in_line(data["cells"]), box=data["box"], rules=rules)


def shown_line(problem: AnyProblem) -> str:
    """A grid as a run stores it. A model is too large for that, and stands in the manifest."""
    return problem.line() if isinstance(problem, Grid) else ""


def size_and_rules(problem: AnyProblem) -> tuple[int, str]:
    return (problem.size, family_of(problem)) if isinstance(problem, Grid) else (0, "")
