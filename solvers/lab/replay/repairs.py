"""Follow a local search, which has a full assignment at every step and no tree."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from solvers.lab.replay.narration import CELL
from solvers.min_conflicts import relations_on
from solvers.model.constraints import Relation
from solvers.model.numbered import NumberedModel


class Repair(NamedTuple):
    cell: int
    value: int
    words: str
    counts: tuple[
        tuple[int, int], ...
    ]  # along its domain: a count of conflicts, for so many values
    toggled: tuple[int, ...]  # the numbers of the conflicts that it makes or mends
    values: tuple[int, ...] = ()  # the whole assignment, in a step that is no move of one variable


class Walk(NamedTuple):
    """A conflict is two neighbours with the same value, or any other constraint that is broken."""

    start: list[int]
    at_start: list[int]  # the numbers of its conflicts
    conflicts: list[tuple[str, tuple[int, ...]]]  # the name and variables of each that ever arose
    repairs: list[Repair]


class Walker:
    def __init__(self, model: NumberedModel, labels: dict[str, str], start: Sequence[int]) -> None:
        self.model, self.labels = model.afresh(), labels
        self.values, self.neighbours = list(start), self.model.neighbours()
        self.relations_on = relations_on(self.model)
        self.numbers: dict[Relation | tuple[int, int], int] = {}
        self.start, self.repairs = list(start), list[Repair]()
        self.at_start = sorted(self._conflicts())

    def fill(self, words: str, values: Sequence[int], model: NumberedModel) -> None:
        """A step that shows a whole assignment, under a model that may have a new bound."""
        before = self._conflicts()
        self.values, self.relations_on = list(values), relations_on(model)
        toggled = tuple(sorted(before ^ self._conflicts()))
        self.repairs.append(Repair(0, 0, words, (), toggled, tuple(values)))

    def repair(self, x: int, value: int, counts: Mapping[int, int], is_random: bool) -> None:
        old, new = (self.model.value_name(x, each) for each in (self.values[x], value))
        move = f"keeps {new}" if value == self.values[x] else f"moves from {old} to {new}"
        words = f"{CELL} {move}, {'at random' if is_random else 'which has the fewest conflicts'}"
        runs = groupby(counts[each] for each in self.model.domains[x])  # a domain may be huge
        before, self.values[x] = self._conflicts_of(x), value
        toggled = tuple(sorted(before ^ self._conflicts_of(x)))
        counted = tuple((count, len(list(run))) for count, run in runs)
        self.repairs.append(Repair(x, value, words, counted, toggled))

    def first_steps(self, count: int) -> Walk:
        conflicts = list(map(self._named, self.numbers))
        return Walk(self.start, self.at_start, conflicts, self.repairs[:count])

    def _conflicts(self) -> set[int]:
        return {n for x in range(len(self.values)) for n in self._conflicts_of(x)}

    def _conflicts_of(self, x: int) -> set[int]:
        values, numbers = self.values, self.numbers
        pairs = [(min(x, y), max(x, y)) for y in self.neighbours[x] if values[y] == values[x]]
        broken = [
            relation
            for relation in self.relations_on[x]
            if not all(relation.supported([{values[y]} for y in relation.cells]))
        ]
        return {numbers.setdefault(each, len(numbers)) for each in pairs + broken}

    def _named(self, conflict: Relation | tuple[int, int]) -> tuple[str, tuple[int, ...]]:
        if isinstance(conflict, Relation):
            return self.labels.get(conflict.name, conflict.name), tuple(conflict.cells)
        return " = ".join(str(self.model.names[x]) for x in conflict), conflict
