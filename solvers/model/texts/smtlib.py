"""SMT-LIB: over integers for any solver, or over Booleans in Z3's own dialect."""

from collections.abc import Iterable, Iterator, Sequence

from solvers.model.clauses import Formula
from solvers.model.constraints import Automaton, Linear, Table
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.rows import Row, rows_of
from solvers.model.texts.labels import heading, labels_of, linked_tables, state_tables


def smtlib(model: NumberedModel, check: Check) -> Iterator[str]:
    labels = labels_of(model)
    for label, domain in zip(labels, model.domains, strict=True):
        yield f"(declare-const {label} Int)"
        yield _one_of([label], [[value] for value in domain])
    for number, each in enumerate(model.constraints):
        check()
        yield heading(";", each)
        cells = [labels[x] for x in each.cells]
        if isinstance(each, Linear):
            pairs = zip(each.weights, cells, strict=True)
            terms = [x if weight == 1 else f"(* {_number(weight)} {x})" for weight, x in pairs]
            yield f"(assert (= {_joined('+', terms, '0')} {_number(each.total)}))"
        elif isinstance(each, Table):
            yield _one_of(cells, each.rows)
        elif isinstance(each, Automaton):
            for columns, rows in linked_tables(state_tables(each, model, check), cells, number):
                yield f"(declare-const {columns[2]} Int)"
                yield _one_of(columns, rows)
        else:
            yield f"(assert (distinct {' '.join(cells)}))"


def smtlib_script(model: NumberedModel, check: Check) -> Iterator[str]:
    """With the commands that ask for a solution."""
    yield from ("(set-option :produce-models true)", "(set-logic QF_LIA)")
    yield from smtlib(model, check)
    yield "(check-sat)"
    yield from [f"(get-value ({' '.join(labels_of(model))}))"] * bool(model.names)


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


def _one_of(cells: list[str], rows: Iterable[Sequence[int]]) -> str:
    equal = ([f"(= {x} {_number(v)})" for x, v in zip(cells, row, strict=True)] for row in rows)
    return f"(assert {_joined('or', [_joined('and', each, 'true') for each in equal], 'false')})"


def _joined(operator: str, terms: list[str], if_none: str) -> str:
    """The standard wants at least two operands."""
    return f"({operator} {' '.join(terms)})" if terms[1:] else terms[0] if terms else if_none


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"
