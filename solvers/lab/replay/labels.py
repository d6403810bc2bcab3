"""Say what an objective is; and a constraint, where its author gave it no name."""

from collections.abc import Iterable

from solvers.model.constraints import Constraint, WeightedSum
from solvers.model.model import Model
from solvers.model.numbered import NumberedModel
from solvers.sudoku.shapes import in_words

MOST_NAMED = 6  # variables of one constraint


def full_labels(problem: object) -> dict[str, str]:
    """For "constraint 3", say, "constraint 3 (x + y = 10)"."""
    if not isinstance(problem, Model):
        return {}
    stated = zip(problem.labels, problem.constraints, strict=True)
    return {label: f"{label} ({_described(each)})" for label, each in stated if not each.name}


def goal_words(model: NumberedModel) -> tuple[str, str]:
    """What to call the objective, and whether "more" or "less" of it is better."""
    assert model.objective
    cells, weights, sense = model.objective
    noun, better = ("the value", "more") if sense == "maximize" else ("the cost", "less")
    return str(model.names[cells[0]]) if weights == (1,) else noun, better


def written_sum(weights: Iterable[int], names: Iterable[object]) -> str:
    return " ".join(map(_term, weights, map(str, names))).removeprefix("+ ") or "0"


def _described(constraint: Constraint) -> str:
    names = list(map(str, constraint.cells))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    elif isinstance(constraint, WeightedSum) and names:
        return f"{written_sum(constraint.weights, names)} {constraint.sign} {constraint.total}"
    return f"{type(constraint).__name__} on {in_words(names) or 'nothing'}"


def _term(weight: int, name: str) -> str:
    return f"{'-' if weight < 0 else '+'} {name if abs(weight) == 1 else f'{abs(weight)}*{name}'}"
