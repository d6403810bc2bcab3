"""SMT-LIB: over integers for any solver, or over Booleans in Z3's own dialect."""

from collections.abc import Iterable, Iterator, Sequence

from solvers.model.clauses import Formula
from solvers.model.constraints import AllDifferent, Count, Table, WeightedSum
from solvers.model.gaps import Gaps
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.rows import Row, rows_of
from solvers.model.texts.labels import labels_of
from solvers.model.texts.writer import Rows, Writer

MOST_LISTED = 50  # values of a range. To list a few gives the SAT solver something to choose from.


def smtlib(model: NumberedModel, check: Check) -> Iterator[str]:
    labels = labels_of(model)
    for label, domain in zip(labels, model.domains, strict=True):
        yield f"(declare-const {label} Int)"
        if len(domain) > MOST_LISTED and domain[-1] - domain[0] < len(domain):
            yield f"(assert (<= {_number(domain[0])} {label} {_number(domain[-1])}))"
        else:
            yield _one_of([label], [[value] for value in domain])
    yield from _Writer(model, check).lines(";")


class _Writer(Writer):
    def all_different(self, each: AllDifferent, cells: list[str]) -> Iterator[str]:
        yield f"(assert (distinct {' '.join(cells)}))"

    def linear(self, each: WeightedSum, cells: list[str]) -> Iterator[str]:
        yield f"(assert ({each.sign} {_sum(each.weights, cells)} {_number(each.total)}))"

    def table(self, rows: Rows, cells: list[str]) -> Iterator[str]:
        yield _one_of(cells, rows)

    def difference(self, each: Table, gaps: Gaps, x: str, y: str) -> Iterator[str]:
        for gap in gaps:
            yield f"(assert (not (<= {_number(gap[0])} (- {x} {y}) {_number(gap[-1])})))"

    def count(self, each: Count, cells: list[str]) -> Iterator[str]:
        least, most = each.bounds
        held = [f"(ite (= {x} {_number(each.value)}) 1 0)" for x in cells]
        yield f"(assert (<= {least} {_joined('+', held, '0')} {most}))"

    def auxiliary(self, name: str, most: int) -> str:
        return f"(declare-const {name} Int)"


def smtlib_script(model: NumberedModel, check: Check) -> Iterator[str]:
    """With the commands that ask for a solution."""
    yield from ("(set-option :produce-models true)", "(set-logic QF_LIA)")
    yield from smtlib(model, check)
    labels = labels_of(model)
    if objective := model.objective:
        yield "; The standard has no objective. Z3 reads the next line; for cvc5, take it out."
        yield f"({objective.sense} {_sum(objective.weights, [labels[x] for x in objective.cells])})"
    yield "(check-sat)"
    if labels:
        yield f"(get-value ({' '.join(labels)}))"


def smtlib_of_rows(formula: Formula) -> Iterator[str]:
    """Variable n is called bn. Other solvers than Z3 do not know its counting, such as `pbeq`."""
    declared = 0
    for _, part in rows_of(formula):
        assertions = list(map(_counted, part))
        yield from (f"(declare-const b{n + 1} Bool)" for n in range(declared, formula.count))
        yield from assertions
        declared = formula.count


def _counted(row: Row) -> str:
    literals = [f"b{n}" if n > 0 else f"(not b{-n})" for _, n in row.terms]
    if row.high is None:
        return f"(assert {_joined('or', literals, 'false')})"
    weights = " ".join(str(weight) for weight, _ in row.terms)
    kind = "pble" if row.low is None else "pbeq"
    return f"(assert ((_ {kind} {row.high} 0 {weights}) false {' '.join(literals)}))"


def _sum(weights: Sequence[int], cells: list[str]) -> str:
    pairs = zip(weights, cells, strict=True)
    return _joined("+", [x if w == 1 else f"(* {_number(w)} {x})" for w, x in pairs], "0")


def _one_of(cells: list[str], rows: Iterable[Sequence[int]]) -> str:
    equal = ([f"(= {x} {_number(v)})" for x, v in zip(cells, row, strict=True)] for row in rows)
    return f"(assert {_joined('or', [_joined('and', each, 'true') for each in equal], 'false')})"


def _joined(operator: str, terms: list[str], if_none: str) -> str:
    """The standard wants at least two operands."""
    return f"({operator} {' '.join(terms)})" if terms[1:] else terms[0] if terms else if_none


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"
