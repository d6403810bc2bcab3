"""A constraint satisfaction problem as its author states it."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from random import Random
from types import MappingProxyType
from typing import Any

from solvers.errors import PuzzleError
from solvers.model.constraints import Constraint, WeightedSum
from solvers.model.normalise import Normaliser
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check, no_limit
from solvers.model.plain import from_plain_data, plain_data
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
    name: str  # what tables call it
    labels: list[str]  # what messages call each constraint: its name, or its number
    _numbered: NumberedModel
    _values: list[dict[int, Any]]  # for each variable, the value that each number stands for
    _snapshots: list[Constraint]
    _normal: list[list[Constraint]]  # what each constraint has become: one, or none

    def __init__(
        self,
        domains: Mapping[Any, Iterable[Any]],
        constraints: Iterable[Constraint] = (),
        name: str = "",
    ) -> None:
        if not isinstance(domains, Mapping) or not isinstance(constraints, Iterable):
            raise PuzzleError("a Model takes a dict of names and values, and a list of constraints")
        vars(self).update(name=str(name))
        self._state(_checked(domains), tuple(constraints))

    def _state(
        self,
        domains: dict[Any, tuple[Any, ...]],
        constraints: Sequence[Constraint],
        shuffled: Random | None = None,
    ) -> None:
        normaliser = Normaliser(domains, shuffled)
        places = [f"constraint {number + 1}" for number in range(len(constraints))]
        normal = list(map(normaliser.normalised, constraints, places))
        labels = [each.name or place for each, place in zip(constraints, places, strict=True)]
        values = [{normaliser.codes[value]: value for value in each} for each in domains.values()]
        numbered = NumberedModel(
            tuple(domains), normaliser.domains, list(chain(*normal)), lambda x, n: str(values[x][n])
        )
        vars(self).update(domains=MappingProxyType(domains), constraints=tuple(constraints))
        vars(self).update(_snapshots=[constraint.snapshot() for constraint in constraints])
        vars(self).update(_numbered=numbered.with_choices(), _values=values, _normal=normal)
        vars(self).update(labels=labels)

    def _altered(self, **fields: Any) -> "Model":
        twin = object.__new__(Model)
        vars(twin).update(vars(self), **fields)
        vars(twin).pop("_plain", None)
        return twin

    def only(self, places: Sequence[int]) -> "Model":
        """With just the constraints at those places in its list. They keep their numbers."""
        normal = [self._normal[n] for n in places]
        return self._altered(
            constraints=tuple(self.constraints[n] for n in places),
            _snapshots=[self._snapshots[n] for n in places],
            labels=[self.labels[n] for n in places],
            _normal=normal,
            _numbered=replace(self._numbered, constraints=list(chain(*normal))).with_choices(),
        )

    def shuffled(self, random: Random) -> "Model":
        """With its variables in another order; and its values too, unless a sum needs theirs."""
        order = random.sample(list(self.domains.items()), len(self.domains))
        has_sums = any(isinstance(each, WeightedSum) for each in self.constraints)
        twin = self._altered()
        twin._state(dict(order), self._snapshots, None if has_sums else random)
        return twin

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

    def numbered(
        self, implied: bool = True, check: Check = no_limit, is_named: bool = True
    ) -> NumberedModel:
        # A copy, so that no run gains from what an earlier one worked out and left in it.
        return replace(self._numbered)

    def answer(self, values: Sequence[int]) -> Solution:
        if fault := self.fault(values):
            raise PuzzleError(fault.message)
        return self.named(values)

    def fault(self, values: Sequence[int]) -> Fault | None:
        try:
            solution = self.named(values)
        except (KeyError, TypeError, ValueError):
            return Fault("no value", "the answer does not give each variable one of its values")
        for label, each in zip(self.labels, self._snapshots, strict=True):
            if not each.is_met_by(tuple(map(solution.__getitem__, each.cells))):
                held = ", ".join(f"{name}={solution[name]}" for name in list(each.cells)[:12])
                return Fault("broken constraint", f"the answer breaks {label}: {held}")
        return None

    def named(self, numbers: Sequence[int]) -> Solution:
        """In the author's names and values, and unchecked."""
        triples = zip(self.domains, self._values, numbers, strict=True)
        return {name: values[number] for name, values, number in triples}

    def named_sets(self, numbers: Sequence[set[int]]) -> dict[Hashable, set[Any]]:
        triples = zip(self.domains, self._values, numbers, strict=True)
        return {name: {values[n] for n in some} for name, values, some in triples}

    def to_json(self) -> dict[str, Any]:
        return self._plain

    @cached_property
    def _plain(self) -> dict[str, Any]:
        return plain_data(self.numbered())

    def as_line(self, values: Sequence[int]) -> str:
        try:
            self.named(values)
        except (KeyError, TypeError, ValueError):
            raise PuzzleError("the answer does not give each variable one of its values") from None
        return " ".join(str(int(value)) for value in values)

    def values_in(self, line: str) -> list[int]:
        return list(map(int, line.split()))

    def as_text(self, values: Sequence[int]) -> str:
        return pairs_text(self.named(values))

    def __repr__(self) -> str:
        return f"<Model of {len(self.domains)} variables and {len(self.constraints)} constraints>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (dict(self.domains), self.constraints, self.name)


def pairs_text(solution: Mapping[Any, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in solution.items())


def restored(data: dict[str, Any]) -> Model:
    """The inverse of `to_json`. Its author is not at hand, so names and values are just numbers."""
    model = from_plain_data(data)
    twin = Model(dict(enumerate(model.domains)))
    vars(twin).update(constraints=tuple(model.constraints), _snapshots=model.constraints)
    vars(twin).update(_numbered=model, _plain=data, labels=[c.name for c in model.constraints])
    return twin


def _checked(domains: Mapping[Any, Iterable[Any]]) -> dict[Any, tuple[Any, ...]]:
    checked, room = {}, MOST_VALUES
    for name, values in domains.items():
        try:
            first = list(islice(values, room + 1))
            if isinstance(values, set | frozenset):  # whose order differs from run to run
                first.sort(key=repr)
            checked[name] = tuple(dict.fromkeys(first))
        except TypeError:
            cause = f"must be a list of hashable values, not {reprlib.repr(values)}"
            raise PuzzleError(f"the domain of {name!r} {cause}") from None
        if (room := room - len(first)) < 0:
            cause = f"a Model may have {MOST_VALUES:,} values in all its domains"
            raise PuzzleError(f"{cause}, and {name!r} takes it past that")
    return checked
