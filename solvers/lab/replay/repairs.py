"""Follow a local search, which has a full assignment at every step and no tree."""

from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from solvers.lab.replay.labels import full_labels
from solvers.lab.replay.narration import CELL
from solvers.min_conflicts import relations_on
from solvers.model.constraints import Relation
from solvers.model.problem import Problem


class Repair(NamedTuple):
    cell: int
    value: int
    words: str
    counts: tuple[
        tuple[int, int], ...
    ]  # along its domain: a count of conflicts, for so many values
    toggled: tuple[int, ...]  # the numbers of the conflicts that it makes or mends


class Walk(NamedTuple):
    """A conflict is two neighbours with the same value, or any other constraint that is broken."""

    start: list[int]
    at_start: list[int]  # the numbers of its conflicts
    conflicts: list[tuple[str, tuple[int, ...]]]  # the name and variables of each that ever arose
    repairs: list[Repair]


class Walker:
    def __init__(self, problem: Problem[Any], start: Sequence[int]) -> None:
        self.model, self.labels = problem.numbered().afresh(), full_labels(problem)
        self.values, self.neighbours = list(start), self.model.neighbours()
        self.relations_on = relations_on(self.model)
        self.numbers: dict[Relation | tuple[int, int], int] = {}
        self.start, self.repairs = list(start), list[Repair]()
        self.at_start = sorted({n for x in range(len(start)) for n in self._conflicts_of(x)})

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
