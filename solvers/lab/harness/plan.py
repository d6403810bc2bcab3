"""What a comparison will run, and in which order."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from solvers.errors import UsageError, whole_number
from solvers.lab.harness.run import RunKey
from solvers.lab.harness.workers.spec import ALL, SolverSpec
from solvers.model.instance import Instance


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The options that decide what a run measures."""

    timeout: float = 1.0
    repeat: int = 1
    check_unique: bool = False
    all_solutions: bool = False
    shuffle: int = 0  # variants of each puzzle; 0 runs it as given
    seed: int = 0
    memory: int = 2048  # megabytes, for each solver from outside the package

    def __post_init__(self) -> None:
        if not isinstance(self.timeout, int | float) or not 0 < self.timeout <= sys.float_info.max:
            raise UsageError(f"timeout must be a positive number of seconds, not {self.timeout!r}")
        whole_number("repeat", self.repeat, least=1)
        whole_number("shuffle", self.shuffle, least=0)
        whole_number("seed", self.seed, least=0)
        whole_number("memory", self.memory, least=1)

    @property
    def wanted(self) -> int:
        """How many solutions a solver is asked for."""
        return ALL if self.all_solutions else 2 if self.check_unique else 1

    @property
    def runs_per_puzzle(self) -> int:
        """For one solver."""
        return self.repeat * max(1, self.shuffle)

    def variants(self, instance: Instance) -> Iterator[Instance]:
        shuffled = (instance.variant(self.seed, number) for number in range(self.shuffle))
        for each in shuffled if self.shuffle else [instance]:
            problem = each.problem.without_objective() if self.all_solutions else each.problem
            yield each._replace(problem=problem)


class Task(NamedTuple):
    """All that is left to run on one puzzle."""

    number: int
    instance: Instance
    done: frozenset[RunKey] = frozenset()


@dataclass(frozen=True)
class Plan:
    """Who runs, and with which settings. The reference solver only advises the judge."""

    specs: list[SolverSpec]
    reference: SolverSpec
    settings: Settings
    versions: Callable[[], dict[str, str]] = dict  # of the libraries, asked where the solvers run

    def turns(self, task: Task, variant: int) -> Iterator[tuple[SolverSpec, int]]:
        """Each solver in turn, for each repeat. The order rotates, so none is always first."""
        for repeat in range(self.settings.repeat):
            first = (task.number + variant + repeat) % len(self.specs)
            for spec in self.specs[first:] + self.specs[:first]:
                if (spec.name, task.instance.name, variant, repeat) not in task.done:
                    yield spec, repeat
