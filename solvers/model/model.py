"""A constraint satisfaction problem as its author states it."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from types import MappingProxyType
from typing import Any

from solvers.errors import PuzzleError
from solvers.model.constraints import Constraint
from solvers.model.normalise import Normaliser
from solvers.model.numbered import NumberedModel

MOST_VALUES = 1_000_000  # in all the domains together


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Model:
    """Variables, each with the values that it may take, and constraints on them.

    Names and values may be any hashable things. A model is checked once, here, and never changes.
    """

    domains: Mapping[Any, tuple[Any, ...]]
    constraints: tuple[Constraint, ...]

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
        vars(self).update(
            domains=MappingProxyType(given),
            constraints=constraints,
            _numbered=NumberedModel(tuple(given), normaliser.domains, normal).with_choices(),
            _snapshots=[constraint.snapshot() for constraint in constraints],
            _values=[{normaliser.codes[v]: v for v in domain} for domain in given.values()],
        )

    def broken(self, solution: Mapping[Any, Any]) -> list[Constraint]:
        """The author's own constraints that these values break."""
        for name, domain in self.domains.items():
            if name not in solution or solution[name] not in domain:
                raise PuzzleError(f"the solution does not give {name!r} one of its values")
        return [
            constraint
            for constraint, stated in zip(self.constraints, vars(self)["_snapshots"], strict=True)
            if not stated.is_met_by(tuple(map(solution.__getitem__, stated.cells)))
        ]

    def __repr__(self) -> str:
        return f"<Model of {len(self.domains)} variables and {len(self.constraints)} constraints>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (dict(self.domains), self.constraints)


def numbered(model: Model) -> NumberedModel:
    found: NumberedModel = vars(model)["_numbered"]
    return found


def values_by_number(model: Model) -> list[dict[int, Any]]:
    """For each variable, the value that each number of its domain stands for."""
    found: list[dict[int, Any]] = vars(model)["_values"]
    return found


def named_solution(model: Model, numbers: Sequence[int]) -> dict[Hashable, Any]:
    """A solution of the numbered model, in the author's names and values."""
    triples = zip(model.domains, values_by_number(model), numbers, strict=True)
    return {name: values[number] for name, values, number in triples}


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
