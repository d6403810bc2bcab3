"""Write a model's constraints in a language of variables, such as MiniZinc's."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field

from solvers.model.constraints import AllDifferent, Automaton, Count, Table, WeightedSum, moves_of
from solvers.model.gaps import Gaps
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.texts.labels import heading, labels_of

Rows = Collection[Sequence[int]]


@dataclass
class Writer(ABC):
    """A language says how it writes the plainest kinds. An automaton is decomposed into those."""

    model: NumberedModel
    check: Check
    number: int = field(default=0, init=False)  # of the constraint that is being written

    @abstractmethod
    def all_different(self, each: AllDifferent, cells: list[str]) -> Iterator[str]: ...

    @abstractmethod
    def linear(self, each: WeightedSum, cells: list[str]) -> Iterator[str]: ...

    @abstractmethod
    def table(self, rows: Rows, cells: list[str]) -> Iterator[str]: ...

    @abstractmethod
    def difference(self, each: Table, gaps: Gaps, x: str, y: str) -> Iterator[str]: ...

    @abstractmethod
    def count(self, each: Count, cells: list[str]) -> Iterator[str]: ...

    @abstractmethod
    def auxiliary(self, name: str, most: int) -> str:
        """Declare a variable from 0 to `most` that is no part of a solution."""

    def lines(self, comment_mark: str) -> Iterator[str]:
        labels = labels_of(self.model)
        for number, each in enumerate(self.model.constraints):
            self.check()
            self.number = number
            yield heading(comment_mark, each)
            cells = [labels[x] for x in each.cells]
            match each:
                case AllDifferent():
                    yield from self.all_different(each, cells)
                case WeightedSum():
                    yield from self.linear(each, cells)
                case Table(gaps=[*gaps]):
                    yield from self.difference(each, gaps, *cells)
                case Table():
                    yield from self.table(each.rows, cells)
                case Automaton(count=Count() as count):
                    yield from self.count(count, cells)
                case Automaton():
                    yield from self.automaton(each, cells)

    def automaton(self, each: Automaton, cells: list[str]) -> Iterator[str]:
        """A variable for the state after each cell, and a table of the moves that lead there."""
        layers = moves_of(each, [self.model.domains[x] for x in each.cells], self.check)
        before, here = f"state_{self.number}_0", {each.start: 0}
        yield self.auxiliary(before, 0)
        for place, (cell, moves) in enumerate(zip(cells, layers, strict=True), 1):
            after = f"state_{self.number}_{place}"
            there = {state: n for n, state in enumerate(dict.fromkeys(move[2] for move in moves))}
            rows = [(here[state], value, there[target]) for state, value, target in moves]
            yield self.auxiliary(after, max(there.values(), default=0))
            yield from self.table(rows, [before, cell, after])
            before, here = after, there
