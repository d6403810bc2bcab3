"""MiniZinc. Its output is the array `solution`, which has the variables in order."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from solvers.model.constraints import AllDifferent, Count, Table, WeightedSum
from solvers.model.gaps import Gaps
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.texts.labels import labels_of
from solvers.model.texts.writer import Rows, Writer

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
    if inference == "arc":
        yield DIFFER
    for label, domain in zip(labels, model.domains, strict=True):
        yield f"var {_set(domain)}: {label};"
    yield f"array[int] of var int: solution :: add_to_output = {_list(labels)};"
    writer = _Writer(model, check, inference)
    yield from writer.lines("%")
    goal = "satisfy"
    if objective := model.objective:
        goal = f"{objective.sense} {_sum(objective.weights, [labels[x] for x in objective.cells])}"
    yield f"solve {ORDERS[order]}{goal};"


@dataclass
class _Writer(Writer):
    inference: str

    def all_different(self, each: AllDifferent, cells: list[str]) -> Iterator[str]:
        yield f"constraint {INFERENCES[self.inference].format(_list(cells))};"

    def linear(self, each: WeightedSum, cells: list[str]) -> Iterator[str]:
        # Looking at each value of a sum takes time that grows steeply with its length.
        strength = " :: domain" if self.inference != "bounds" and len(cells) <= 4 else ""
        yield f"constraint ({_sum(each.weights, cells)} {each.sign} {each.total}){strength};"

    def table(self, rows: Rows, cells: list[str]) -> Iterator[str]:
        text = " | ".join(", ".join(map(str, row)) for row in rows)
        yield f"constraint table({_list(cells)}, [| {text} |]);" if text else "constraint false;"

    def difference(self, each: Table, gaps: Gaps, x: str, y: str) -> Iterator[str]:
        xs, ys = (self.model.domains[cell] for cell in each.cells)
        ranges = [range(xs[0] - ys[-1], xs[-1] - ys[0] + 1), *gaps]
        allowed = " diff ".join(f"({_set(values)})" for values in ranges)
        strength = " :: domain" if self.inference != "bounds" else ""
        yield f"constraint let {{ var {allowed}: d }} in ({x} - {y} = d){strength};"

    def count(self, each: Count, cells: list[str]) -> Iterator[str]:
        least, most = each.bounds
        yield f"constraint sum(x in {_list(cells)})(x = {each.value}) in {least}..{most};"

    def auxiliary(self, name: str, most: int) -> str:
        return f"var 0..{most}: {name};"


def _sum(weights: Sequence[int], cells: list[str]) -> str:
    pairs = zip(weights, cells, strict=True)
    return " + ".join(x if weight == 1 else f"{weight} * {x}" for weight, x in pairs) or "0"


def _set(values: Sequence[int]) -> str:
    is_range = values and values[-1] - values[0] + 1 == len(values)
    return f"{values[0]}..{values[-1]}" if is_range else f"{{{', '.join(map(str, values))}}}"


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
