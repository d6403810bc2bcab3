"""A numbered model as plain data, for a worker or a result folder. It holds no code."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any

from solvers.errors import PuzzleError
from solvers.model.constraints import (
    STATES_BETWEEN_CHECKS,
    AllDifferent,
    AtMost,
    Automaton,
    Constraint,
    Count,
    Linear,
    Table,
    WeightedSum,
    moves_of,
)
from solvers.model.normalise import Normaliser
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Objective
from solvers.model.pacing import Check, no_limit
from solvers.model.problem import NOT_ITS_VALUES, Fault, Problem, no_answer

MOST_STATES = 500_000  # of an automaton, at all its cells together


def plain_data(model: NumberedModel) -> dict[str, Any]:
    """Many constraints share their rows, so those are listed once, in `tables`."""
    tables: dict[str, int] = {}
    known: dict[int, int] = {}  # by the id of some rows, which the model keeps alive

    def number_of(rows: Any) -> int:
        return tables.setdefault(_as_text(chain.from_iterable(rows)), len(tables))

    def plain(each: Constraint) -> dict[str, Any]:
        data: dict[str, Any] = {"kind": type(each).__name__, "name": str(each.name)}
        data["cells"] = _as_text(each.cells)
        if isinstance(each, Table):
            if id(each.rows) not in known:
                known[id(each.rows)] = number_of(each.rows)
            data["table"] = known[id(each.rows)]
        elif isinstance(each, Automaton):
            data["table"] = number_of(_moves(each, model))
            if each.count:
                data["count"] = _as_text([each.count.value, *each.count.bounds])
        elif isinstance(each, WeightedSum):
            data |= {"total": each.total, "weights": _as_text(each.weights)}
        return data

    constraints = list(map(plain, model.constraints))
    variables = [
        {"name": str(name), "values": {str(n): model.value_name(x, n) for n in model.domains[x]}}
        for x, name in enumerate(model.names)
    ]
    data: dict[str, Any] = {
        "variables": variables,
        "constraints": constraints,
        "tables": list(tables),
    }
    if model.objective:
        cells, weights, sense = model.objective
        data["objective"] = {"sense": sense, "cells": _as_text(cells), "weights": _as_text(weights)}
    return data | {"seed": model.seed} if model.seed else data


class StoredModel(Problem[dict[str, str]]):
    """A model as a worker or a result folder has it. Names and values are their author's words."""

    def __init__(self, data: dict[str, Any]) -> None:
        parts = ("variables", "constraints", "tables", "objective")
        self.data = {key: data[key] for key in parts if key in data}
        self.model = replace(_from_plain_data(self.data), seed=data.get("seed", 0))

    def numbered(
        self, implied: bool = True, check: Check = no_limit, is_named: bool = True
    ) -> NumberedModel:
        return self.model

    @property
    def objective(self) -> Objective | None:
        return self.model.objective

    def answer(self, values: Sequence[int]) -> dict[str, str]:
        if fault := self.fault(values):
            raise PuzzleError(fault.message)
        return self.named(values)

    def fault(self, values: Sequence[int]) -> Fault | None:
        try:
            self.named(values)
        except NOT_ITS_VALUES:
            return no_answer(values)
        for each in self.model.constraints:
            if not each.is_met_by(tuple(values[x] for x in each.cells)):
                return Fault("broken constraint", f"the answer breaks {each.name}")
        return None

    def to_json(self) -> dict[str, Any]:
        return self.data


def _from_plain_data(data: dict[str, Any]) -> NumberedModel:
    """Checked as any model is."""
    words = [
        {int(n): str(word) for n, word in each["values"].items()} for each in data["variables"]
    ]
    normaliser = Normaliser({x: tuple(each) for x, each in enumerate(words)})
    tables: dict[tuple[int, int], list[tuple[int, ...]]] = {}

    def rows_of(number: int, width: int) -> list[tuple[int, ...]]:
        if (number, width) not in tables:
            flat = iter(_numbers(data["tables"][number]))
            tables[number, width] = list(zip(*[flat] * width, strict=True))
        return tables[number, width]

    def stated(each: dict[str, Any]) -> Constraint:
        cells = _numbers(each["cells"])
        match each["kind"]:
            case "AllDifferent":
                return AllDifferent(cells)
            case "Table":
                return Table(cells, rows_of(each["table"], len(cells)))
            case "Automaton" if "count" in each:
                value, least, most = _numbers(each["count"])
                return Count(cells, value, least, most)
            case "Automaton":
                steps = {(state, value): after for state, value, after in rows_of(each["table"], 3)}
                return Automaton(cells, 0, lambda state, value: steps.get((state, value)), 1)
            case "Linear":
                return Linear(cells, each["total"], _numbers(each["weights"]))
            case "AtMost":
                return AtMost(cells, each["total"], _numbers(each["weights"]))
        raise ValueError(f"there is no constraint {each['kind']!r}")

    constraints = [
        normal
        for each in data["constraints"]
        for normal in normaliser.normalised(stated(each), str(each["name"]))
    ]
    names = [str(each["name"]) for each in data["variables"]]
    model = NumberedModel(names, normaliser.domains, constraints, lambda x, n: words[x][n])
    if goal := data.get("objective"):
        if goal["sense"] not in ("minimize", "maximize"):
            raise ValueError(f"an objective cannot be to {goal['sense']!r}")
        weights = dict(zip(_numbers(goal["cells"]), _numbers(goal["weights"]), strict=True))
        model = replace(model, objective=normaliser.objective(weights, goal["sense"]))
    return model.with_choices()


def _moves(automaton: Automaton, model: NumberedModel) -> list[tuple[int, int, int]]:
    """Each state at each cell gets a number of its own. The start is 0, and the end is 1."""
    checks = count(-len(automaton.cells))  # there is one at each cell, however few its states

    def check() -> None:
        if next(checks) * STATES_BETWEEN_CHECKS > MOST_STATES:
            cause = (
                f"has more than the {MOST_STATES:,} states that can be stored or sent to a worker"
            )
            raise PuzzleError(f"{automaton.name} {cause}")

    layers = moves_of(automaton, [model.domains[x] for x in automaton.cells], check)
    numbers: dict[Hashable, int] = {(0, automaton.start): 0, (len(layers), automaton.end): 1}
    return [
        (numbers[place, state], value, numbers.setdefault((place + 1, after), len(numbers)))
        for place, moves in enumerate(layers)
        for state, value, after in moves
    ]


def _as_text(numbers: Any) -> str:
    return " ".join(map(str, numbers))


def _numbers(text: str) -> list[int]:
    return list(map(int, text.split()))
