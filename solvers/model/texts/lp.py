"""CPLEX's LP format, which integer programming solvers read. `r1c1_5` is 1 if r1c1 holds 5."""

from collections.abc import Iterator

from solvers.model.clauses import Formula
from solvers.model.constraints import Linear
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.rows import row_of_sum, rows_of
from solvers.model.texts.labels import givens_of, heading, labels_of

WIDTH = 100  # characters: the format allows 560 in a line
LARGEST = 10**100  # a value is part of a name, and that may have 255 characters


def lp(model: NumberedModel, check: Check) -> Iterator[str]:
    model.check_numbers(LARGEST, "the LP format")
    formula, labels = Formula(model, check), labels_of(model)
    names = [f"{labels[x]}_{value}".replace("-", "minus") for x, value in formula.meanings]

    def name(variable: int) -> str:
        return names[variable - 1] if variable <= len(names) else f"aux_{variable}"

    def added(terms: list[tuple[int, int]]) -> list[str]:
        return [f"{weight:+} {name(n)}" for weight, n in terms or [(0, formula.true)]]

    yield from givens_of(formula, "\\")
    cells, weights, sense = model.objective or ((), (), "minimize")
    objective = row_of_sum(formula, Linear(cells, 0, weights)).over_variables()
    yield sense.capitalize()
    yield from _wrapped(["objective:", *added(objective.terms)])
    yield "Subject To"
    for constraint, rows in rows_of(formula):
        yield heading("\\", constraint)
        for terms, low, high in (row.over_variables() for row in rows):
            ending = f"= {low}" if low == high else f"<= {high}" if low is None else f">= {low}"
            yield from _wrapped([*added(terms), ending])
    yield "Binary"
    yield from _wrapped(list(map(name, range(1, formula.count + 1))))
    yield "End"


def _wrapped(words: list[str]) -> Iterator[str]:
    line = ""
    for word in words:
        if line and len(line) + len(word) >= WIDTH:
            yield line
            line = ""
        line += f" {word}"
    yield line
