"""A problem from the plain data in which it travels to a worker or a result folder."""

from collections.abc import Callable
from typing import Any

from solvers.model.plain import StoredModel
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, GridRule, digits_in_line


def problem_from_json(data: dict[str, Any], rule_from: Callable[[Any], GridRule]) -> Problem[Any]:
    """The inverse of `Problem.to_json`."""
    if "variables" in data:
        return StoredModel(data)
    rules = map(rule_from, data.get("rules", ()))
    return Grid(digits_in_line(data["cells"]), box=data["box"], rules=rules)
