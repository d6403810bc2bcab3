"""A constraint satisfaction problem as its author states it."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from types import MappingProxyType
from typing import Any

from solvers.errors import PuzzleError
from solvers.model.constraints import Constraint
from solvers.model.normalise import Normaliser
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check, no_limit
from solvers.model.plain import plain_data
from solvers.model.problem import Fault, Problem

MOST_VALUES = 1_000_000  # in all the domains together

Solution = dict[Hashable, Any]


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Model(Problem[Solution]):
    """Variables, each with the values that it may take, and constraints on them.

    Names and values may be any hashable things. A model is checked once, here, and never changes.
    """

    domains: Mapping[Any, tuple[Any, ...]]
    constraints: tuple[Constraint, ...]
    _numbered: NumberedModel
    _values: list[dict[int, Any]]  # for each variable, the value that each number stands for
    _snapshots: list[Constraint]

    def __init__(
        self, domains: Mapping[Any, Iterable[Any]], constraints: Iterable[Constraint] = ()
    ) -> None:
        if not isinstance(domains, Mapping) or not isinstance(constraints, Iterable):
            raise PuzzleError("a Model takes a dict of names and values, and a list of constraints")
        given, constraints = _checked(domains), tuple(constraints)
        normaliser = Normaliser(given)
        normal = [
            each
            for number, constraint in enumerate(constraints, 1)
            for each in normaliser.normalised(constraint, f"constraint {number}")
        ]
        values = [{normaliser.codes[value]: value for value in each} for each in given.values()]
        numbered = NumberedModel(
            tuple(given), normaliser.domains, normal, lambda x, number: str(values[x][number])
        )
        self._set(given, constraints, numbered.with_choices(), values)

    def _set(
        self,
        domains: dict[Any, tuple[Any, ...]],
        constraints: Sequence[Constraint],
        numbered: NumberedModel,
        values: list[dict[int, Any]],
    ) -> None:
        vars(self).update(domains=MappingProxyType(domains), constraints=tuple(constraints))
        vars(self).update(_snapshots=[constraint.snapshot() for constraint in constraints])
        vars(self).update(_numbered=numbered, _values=values)

    def broken(self, solution: Mapping[Any, Any]) -> list[Constraint]:
        """The author's own constraints that these values break."""
        for name, domain in self.domains.items():
            if name not in solution or solution[name] not in domain:
                raise PuzzleError(f"the solution does not give {name!r} one of its values")
        return [
            constraint
            for constraint, stated in zip(self.constraints, self._snapshots, strict=True)
            if not stated.is_met_by(tuple(map(solution.__getitem__, stated.cells)))
        ]

    def numbered(self, implied: bool = True, check: Check = no_limit) -> NumberedModel:
        # A copy, so that no run gains from what an earlier one worked out and left in it.
        return replace(self._numbered)

    def answer(self, values: Sequence[int]) -> Solution:
        if fault := self.fault(values):
            raise PuzzleError(fault.message)
        return self._named(values)

    def fault(self, values: Sequence[int]) -> Fault | None:
        try:
            solution = self._named(values)
        except (KeyError, TypeError, ValueError):
            return Fault("no value", "the answer does not give each variable one of its values")
        for number, each in enumerate(self._snapshots, 1):
            if not each.is_met_by(tuple(map(solution.__getitem__, each.cells))):
                held = ", ".join(f"{name}={solution[name]}" for name in list(each.cells)[:12])
                name = each.name or f"constraint {number}"
                return Fault("broken constraint", f"the answer breaks {name}: {held}")
        return None

    def _named(self, numbers: Sequence[int]) -> Solution:
        triples = zip(self.domains, self._values, numbers, strict=True)
        return {name: values[number] for name, values, number in triples}

    def to_json(self) -> dict[str, Any]:
        return plain_data(self.numbered())

    def as_line(self, values: Sequence[int]) -> str:
        try:
            self._named(values)
        except (KeyError, TypeError, ValueError):
            raise PuzzleError("the answer does not give each variable one of its values") from None
        return " ".join(str(int(value)) for value in values)

    def values_in(self, line: str) -> list[int]:
        return list(map(int, line.split()))

    def __repr__(self) -> str:
        return f"<Model of {len(self.domains)} variables and {len(self.constraints)} constraints>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (dict(self.domains), self.constraints)


def restored(model: NumberedModel) -> Model:
    """A model whose author is not at hand. Its own variables and values are just the numbers."""
    twin, values = object.__new__(Model), [{n: n for n in each} for each in model.domains]
    twin._set(dict(enumerate(model.domains)), model.constraints, model, values)
    return twin


def _checked(domains: Mapping[Any, Iterable[Any]]) -> dict[Any, tuple[Any, ...]]:
    checked, room = {}, MOST_VALUES
    for name, values in domains.items():
        try:
            first = list(islice(values, room + 1))
            checked[name] = tuple(dict.fromkeys(first))
        except TypeError:
            cause = f"must be a list of hashable values, not {reprlib.repr(values)}"
            raise PuzzleError(f"the domain of {name!r} {cause}") from None
        if (room := room - len(first)) < 0:
            cause = f"a Model may have {MOST_VALUES:,} values in all its domains"
            raise PuzzleError(f"{cause}, and {name!r} takes it past that")
    return checked
