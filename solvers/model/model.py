"""A constraint satisfaction problem as its author states it."""

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple

from solvers.errors import PuzzleError
from solvers.model.constraints import AtMost, Constraint, WeightedSum
from solvers.model.normalise import Normaliser
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Bound, Objective
from solvers.model.pacing import Check, no_limit
from solvers.model.plain import plain_data
from solvers.model.portable import Portable, portable
from solvers.model.problem import NOT_ITS_VALUES, Fault, Problem, no_answer

MOST_VALUES = 1_000_000  # in all the domains together

Solution = dict[Hashable, Any]


class _Stated(NamedTuple):
    """One of a model's constraints."""

    own: Constraint  # the author's object, which the author may go on to change
    snapshot: Constraint
    label: str  # what messages call it: its name, or its number
    normal: list[Constraint]  # what solvers get for it: one constraint, or none


class Model(Problem[Solution]):
    """Variables, each with the values that it may take, and constraints on them.

    Names and values may be any hashable things. An objective, to `minimize` or to `maximize`, is a
    variable's name, or a dict of names and weights. A model is checked once, and never changes.
    """

    def __init__(
        self,
        domains: Mapping[Any, Iterable[Any]],
        constraints: Iterable[Constraint] = (),
        name: str = "",
        *,
        minimize: Any = None,
        maximize: Any = None,
        _shuffle: Random | None = None,
    ) -> None:
        if not isinstance(domains, Mapping) or not isinstance(constraints, Iterable):
            raise PuzzleError("a Model takes a dict of names and values, and a list of constraints")
        if minimize is not None and maximize is not None:
            raise PuzzleError("a Model has one objective: give minimize or maximize, not both")
        self.name = str(name)  # what tables call it
        self._domains = _checked(domains)
        normaliser = Normaliser(self._domains, _shuffle)
        self._stated = []
        for number, each in enumerate(constraints, 1):
            normal = normaliser.normalised(each, place := f"constraint {number}")
            self._stated.append(_Stated(each, each.snapshot(), each.name or place, normal))
        # For each variable, the value that each number stands for.
        self._values = [{normaliser.codes[v]: v for v in each} for each in self._domains.values()]
        objective = None
        if minimize is not None:
            objective = normaliser.objective(minimize, "minimize")
        if maximize is not None:
            objective = normaliser.objective(maximize, "maximize")
        self._numbered = self._in_numbers(normaliser.domains, self._stated, objective)
        self._is_renumbered = bool(_shuffle)

    def _in_numbers(
        self,
        domains: Sequence[tuple[int, ...]],
        stated: list[_Stated],
        objective: Objective | None = None,
    ) -> NumberedModel:
        normal, values = [c for each in stated for c in each.normal], self._values
        model = NumberedModel(
            tuple(self._domains),
            domains,
            normal,
            lambda x, n: str(values[x][n]),
            objective=objective,
        )
        return model.with_choices()

    def _with(self, stated: list[_Stated], numbered: NumberedModel) -> "Model":
        """Over the same variables, which need no second check."""
        other = Model({}, name=self.name)
        other._domains, other._values = self._domains, self._values
        other._stated, other._numbered = stated, numbered
        return other

    @property
    def domains(self) -> Mapping[Any, tuple[Any, ...]]:
        return MappingProxyType(self._domains)

    @property
    def constraints(self) -> tuple[Constraint, ...]:
        return tuple(each.own for each in self._stated)

    @property
    def objective(self) -> Objective | None:
        return self._numbered.objective

    @property
    def minimize(self) -> dict[Any, int] | None:
        """The objective as a dict of names and weights, if it is to be least."""
        return self._objective_by_name().get("minimize")

    @property
    def maximize(self) -> dict[Any, int] | None:
        return self._objective_by_name().get("maximize")

    def _objective_by_name(self) -> dict[str, Any]:
        """As the keyword that states it, if there is one."""
        if not self.objective:
            return {}
        cells, weights, sense = self.objective
        return {sense: {self._numbered.names[x]: w for x, w in zip(cells, weights, strict=True)}}

    def without_objective(self) -> "Model":
        if not self.objective:
            return self
        return self._with(self._stated, replace(self._numbered, objective=None))

    @property
    def labels(self) -> list[str]:
        return [each.label for each in self._stated]

    def only(self, places: Sequence[int]) -> "Model":
        """With just the constraints at those places in its list, which keep their numbers."""
        stated = [self._stated[place] for place in places]
        return self._with(stated, self._in_numbers(self._numbered.domains, stated))

    def under(self, bounds: Sequence[Bound]) -> "Model":
        """With those constraints of the numbered model added, in its author's names."""
        stated, numbered = self._stated.copy(), self._numbered
        for bound in bounds:
            names = [numbered.names[x] for x in bound.cells]
            own = AtMost(names, bound.total, bound.weights, name=bound.name)
            stated.append(_Stated(own, own, own.name, [bound]))
            numbered = numbered.under(bound)
        return self._with(stated, numbered)

    def shuffled(self, random: Random) -> "Model":
        """With its variables in another order; and its values too, unless it does arithmetic."""
        order = random.sample(list(self._domains.items()), len(self._domains))
        constraints = [each.snapshot for each in self._stated]
        # Other numbers would break a sum, and hide from solvers that only a difference matters.
        has_sums = any(isinstance(each, WeightedSum) for each in constraints)
        has_gaps = any(map(self._numbered.needs_gaps, self._numbered.constraints))
        if not (has_sums or has_gaps or self.objective):
            return Model(dict(order), constraints, self.name, _shuffle=random)
        # A seed that happens to try a good value first would otherwise do so on every variant.
        variant = Model(dict(order), constraints, self.name, **self._objective_by_name())
        variant._numbered = replace(variant._numbered, seed=random.getrandbits(32))
        return variant

    def broken(self, solution: Mapping[Any, Any]) -> list[Constraint]:
        """The author's own constraints that these values break."""
        for name, domain in self.domains.items():
            if name not in solution or solution[name] not in domain:
                raise PuzzleError(f"the solution does not give {name!r} one of its values")
        return [each.own for each in self._stated if not _is_met(each.snapshot, solution)]

    def numbered(
        self, implied: bool = True, check: Check = no_limit, is_named: bool = True
    ) -> NumberedModel:
        return self._numbered

    def answer(self, values: Sequence[int]) -> Solution:
        if fault := self.fault(values):
            raise PuzzleError(fault.message)
        return self.named(values)

    def fault(self, values: Sequence[int]) -> Fault | None:
        try:
            solution = self.named(values)
        except NOT_ITS_VALUES:
            return no_answer(values)
        for _, constraint, label, _ in self._stated:
            if not _is_met(constraint, solution):
                held = ", ".join(f"{name}={solution[name]}" for name in list(constraint.cells)[:12])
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

    @cached_property
    def portable(self) -> tuple[dict[Any, dict[Any, int]], list[Portable], dict[str, Any]]:
        """The number of each variable's values, in the order to try them; and the rest of it."""
        numbers = {
            name: {values[n]: n for n in (sorted(values) if self._is_renumbered else values)}
            for name, values in zip(self._domains, self._values, strict=True)
        }
        constraints = portable([each.snapshot for each in self._stated], self._domains)
        return numbers, constraints, {"name": self.name, **self._objective_by_name()}

    def __repr__(self) -> str:
        return f"<Model of {len(self.domains)} variables and {len(self.constraints)} constraints>"

    def __reduce__(self) -> tuple[Any, ...]:
        make = partial(Model, **self._objective_by_name())
        return make, (dict(self.domains), self.constraints, self.name)


def pairs_text(solution: Mapping[Any, Any]) -> str:
    return " ".join(f"{name}={value}" for name, value in solution.items())


def _is_met(constraint: Constraint, solution: Mapping[Any, Any]) -> bool:
    return constraint.is_met_by(tuple(map(solution.__getitem__, constraint.cells)))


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
