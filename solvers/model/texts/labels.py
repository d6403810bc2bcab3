"""What the writers share: names that every language takes, and comments that stay comments."""

import re
from collections.abc import Iterator

from solvers.model.clauses import Formula
from solvers.model.constraints import Constraint
from solvers.model.numbered import NumberedModel

LONGEST = 200  # characters of a comment: some readers limit a line


def labels_of(model: NumberedModel) -> list[str]:
    """A cell keeps its name. Any other gets a number in front, so that it is no keyword."""
    if all(isinstance(name, str) and re.fullmatch("r[0-9]+c[0-9]+", name) for name in model.names):
        return list(map(str, model.names))
    words = ("_".join(re.findall("[A-Za-z0-9]+", str(name)))[:30] for name in model.names)
    return [f"x{number}_{word}".rstrip("_") for number, word in enumerate(words, 1)]


def comment(mark: str, text: str) -> str:
    return f"{mark} {text.encode('unicode_escape').decode()[:LONGEST]}"


def heading(mark: str, constraint: Constraint | None) -> str:
    return comment(mark, constraint.name if constraint else "each variable has one value")


def givens_of(formula: Formula, mark: str) -> Iterator[str]:
    """For the formats in which a given has no variable."""
    labels = labels_of(formula.model)
    return (f"{mark} {labels[x]} = {value} is given" for x, value in formula.model.givens.items())
