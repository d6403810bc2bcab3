"""An instance is a problem as a comparison holds it: named, labelled, and ready to be shuffled."""

from random import Random
from typing import Any, NamedTuple

from solvers.model.problem import Family, Problem


class Instance(NamedTuple):
    name: str
    problem: Problem[Any]
    solution: Problem[Any] | None = None  # the problem filled in, as its file has it: unchecked
    level: Any = ""  # a label for tables
    rules_text: str = ""  # its rules in the setter's words, which no solver reads
    series: str = ""  # what it shares with the other problems of its generator, as "queens by n"
    parameters: tuple[tuple[str, float], ...] = ()  # those that made it, each with its value
    source: tuple[str, ...] = ()  # the arguments that name it again in a command, if any do

    @property
    def family(self) -> Family:
        return self.problem.family(self.series)

    @property
    def set(self) -> str:
        """A puzzle is named after its set, as in `hard:3`."""
        return self.series or self.name.rpartition(":")[0]

    def variant(self, seed: int, number: int) -> "Instance":
        """Shuffled. That depends on nothing else, so each solver and machine gets the same."""
        key = f"{seed} {number} {self.problem.line() or self.name}"
        solution = self.solution and self.solution.shuffled(Random(key))
        return self._replace(problem=self.problem.shuffled(Random(key)), solution=solution)
