"""MiniZinc. Its output is the array `solution`, which has the variables in order."""

from collections.abc import Iterable, Iterator, Sequence

from solvers.model.constraints import Automaton, Linear, Table
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.texts.labels import heading, labels_of, linked_tables, state_tables

LARGEST = 2**31 - 2  # Gecode's integers have 32 bits
ORDERS = {
    "mrv": ":: int_search(solution, first_fail, indomain) ",
    "first": ":: int_search(solution, input_order, indomain) ",
    "free": "",
}
INFERENCES = {
    "alldiff": "all_different({}) :: domain",
    "bounds": "all_different({}) :: bounds",
    "arc": "differ({})",
}
DIFFER = """predicate differ(array[int] of var int: x) =
    forall(i, j in index_set(x) where i < j)(x[i] != x[j]);"""


def minizinc(
    model: NumberedModel, check: Check, order: str = "mrv", inference: str = "alldiff"
) -> Iterator[str]:
    model.check_numbers(LARGEST, "MiniZinc")
    labels = labels_of(model)
    yield from ('include "all_different.mzn";', 'include "table.mzn";')
    yield from [DIFFER] * (inference == "arc")
    for label, domain in zip(labels, model.domains, strict=True):
        yield f"var {_set(domain)}: {label};"
    yield f"array[int] of var int: solution :: add_to_output = {_list(labels)};"
    for number, each in enumerate(model.constraints):
        check()
        yield heading("%", each)
        cells = [labels[x] for x in each.cells]
        if isinstance(each, Linear):
            terms = (
                f"{w} * {x}" if w != 1 else x for w, x in zip(each.weights, cells, strict=True)
            )
            yield f"constraint ({' + '.join(terms)} = {each.total}){_strength(each, inference)};"
        elif isinstance(each, Table):
            yield _table(cells, each.rows)
        elif isinstance(each, Automaton):
            for columns, rows in linked_tables(state_tables(each, model, check), cells, number):
                yield f"var 0..{max((row[2] for row in rows), default=0)}: {columns[2]};"
                yield _table(columns, rows)
        else:
            yield f"constraint {INFERENCES[inference].format(_list(cells))};"
    yield f"solve {ORDERS[order]}satisfy;"


def _strength(linear: Linear, inference: str) -> str:
    """Looking at each value of a sum takes time that grows steeply with its length."""
    return " :: domain" if inference != "bounds" and len(linear.cells) <= 4 else ""


def _table(cells: list[str], rows: Iterable[Sequence[int]]) -> str:
    text = " | ".join(", ".join(map(str, row)) for row in rows)
    return f"constraint table({_list(cells)}, [| {text} |]);" if text else "constraint false;"


def _set(values: Sequence[int]) -> str:
    is_range = values and values[-1] - values[0] + 1 == len(values)
    return f"{values[0]}..{values[-1]}" if is_range else f"{{{', '.join(map(str, values))}}}"


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
