"""DIMACS, the clauses that every SAT solver reads. Comments say what each variable means."""

from collections.abc import Iterator

from solvers.errors import Unsupported
from solvers.model.clauses import Formula
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.texts.labels import givens_of, heading, labels_of


def dimacs(model: NumberedModel, check: Check) -> Iterator[str]:
    if model.objective:
        advice = "export to lp, minizinc, smtlib or asp, or leave out the model's objective"
        raise Unsupported(f"DIMACS has only clauses, and no place for an objective: {advice}")
    formula, labels, lines, count = Formula(model, check), labels_of(model), [], 0
    for constraint, part in formula.parts():
        clauses = [
            " ".join(map(str, [*each, 0])) for each in formula.clauses(part, for_counting=True)
        ]
        lines += [heading("c", constraint), *clauses]
        count += len(clauses)
    yield from givens_of(formula, "c")
    yield from (f"c {n} means {labels[x]} = {v}" for n, (x, v) in enumerate(formula.meanings, 1))
    yield "c Any other variable is auxiliary, and follows from those."
    yield f"p cnf {formula.count} {count}"
    yield from lines
