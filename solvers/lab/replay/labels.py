"""Say what a constraint is, where its author gave it no name and it has only a number."""

from solvers.model.constraints import Constraint, WeightedSum
from solvers.model.model import Model
from solvers.sudoku.shapes import in_words

MOST_NAMED = 6  # variables of one constraint


def full_labels(problem: object) -> dict[str, str]:
    """For "constraint 3", say, "constraint 3 (x + y = 10)"."""
    if not isinstance(problem, Model):
        return {}
    stated = zip(problem.labels, problem.constraints, strict=True)
    return {label: f"{label} ({_described(each)})" for label, each in stated if not each.name}


def _described(constraint: Constraint) -> str:
    names = list(map(str, constraint.cells))
    if len(names) > MOST_NAMED:
        names[MOST_NAMED - 1 :] = [f"{len(names) - MOST_NAMED + 1} more"]
    elif isinstance(constraint, WeightedSum) and names:
        terms = " ".join(map(_term, constraint.weights, names)).removeprefix("+ ")
        return f"{terms} {constraint.sign} {constraint.total}"
    return f"{type(constraint).__name__} on {in_words(names) or 'nothing'}"


def _term(weight: int, name: str) -> str:
    return f"{'-' if weight < 0 else '+'} {name if abs(weight) == 1 else f'{abs(weight)}*{name}'}"
