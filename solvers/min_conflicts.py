"""Min-conflicts: local search. Give each variable any value, then repair them one at a time.

A *conflict* is two neighbours with the same value, or any other constraint that is broken. Each
step takes a variable in conflict and gives it the value with the fewest. There is no tree and
nothing to take back, and it does well where solutions are many, as with queens.

Sudoku is another matter. With one solution and many grids that are nearly right, it wanders among
those. It never covers all the grids, so it can never say that there is no solution, or no other.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import ClassVar

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import Option, options_of
from solvers.errors import GaveUp
from solvers.model.constraints import Linear, Relation
from solvers.model.numbered import NumberedModel

NOISE = 0.1  # the share of steps that take any value, as a way out of a local minimum


class MinConflictsSolver(ModelSolver):
    """A node is one repair. The same seed gives the same search."""

    name = "min-conflicts"
    takes_inequalities = True
    OPTIONS: ClassVar = {"seed": Option(number=0), "max_steps": Option(number=50_000)}

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        """Russell and Norvig's figure 6.8, with noise."""
        options, domains, givens = options_of(self), model.domains, model.givens
        random, steps = Random(options["seed"] + model.seed), 0
        free = [x for x in range(len(domains)) if x not in givens]
        current = [givens[x] if x in givens else random.choice(d) for x, d in enumerate(domains)]
        conflicts = Conflicts(model, current, monitor)
        counts = conflicts.counts
        monitor.fill(current)
        try:
            while conflicted := [x for x in free if counts[x][current[x]]]:
                monitor.check()
                if steps == options["max_steps"]:
                    left = f"{len(conflicted)} {model.noun}{'s are' if conflicted[1:] else ' is'}"
                    raise GaveUp(f"{left} still in conflict after {steps:,} steps")
                steps += 1
                x = random.choice(conflicted)
                fewest = min(map(counts[x].__getitem__, domains[x]))
                best = [value for value in domains[x] if counts[x][value] == fewest]
                is_random = random.random() < NOISE
                value = random.choice(domains[x] if is_random else best)
                if monitor.recording:
                    monitor.repair(x, value, counts[x], is_random)
                conflicts.change(x, value)
        finally:
            monitor.report(nodes=steps, checks=conflicts.checks)
        if any(counts[x][value] for x, value in givens.items()):
            return  # the givens break a constraint among themselves
        yield current
        if free:
            raise GaveUp("local search cannot tell whether there is another solution")


class Conflicts:
    """`counts[x][value]` is how many conflicts x would have with that value, the rest unchanged."""

    def __init__(self, model: NumberedModel, current: list[int], monitor: Monitor) -> None:
        self.model, self.current, self.monitor, self.checks = model, current, monitor, 0
        self.neighbours = model.neighbours(monitor.check)
        self.counts: list[dict[int, int]] = [defaultdict(int) for _ in current]
        self.relations_on = relations_on(model)
        self.breaking: dict[tuple[Relation, int], set[int]] = {}  # the values of x that would
        for x in range(len(current)):
            monitor.check()
            self.tell_neighbours(x, +1)
            for relation in self.relations_on[x]:
                self.look_at(relation, x)

    def change(self, x: int, value: int) -> None:
        self.tell_neighbours(x, -1)
        self.current[x] = value
        self.tell_neighbours(x, +1)
        for relation in self.relations_on[x]:
            for y in relation.cells:
                if y != x:
                    self.look_at(relation, y)

    def tell_neighbours(self, x: int, change: int) -> None:
        counts, value, neighbours = self.counts, self.current[x], self.neighbours[x]
        for y in neighbours:
            counts[y][value] += change
        self.checks += len(neighbours)

    def look_at(self, relation: Relation, x: int) -> None:
        domain = set(self.model.domains[x])
        domains = [domain if y == x else {self.current[y]} for y in relation.cells]
        supported = relation.supported(domains, self.monitor.check)
        for value in self.breaking.get((relation, x), ()):
            self.counts[x][value] -= 1
        self.breaking[relation, x] = domain - supported[relation.cells.index(x)]
        for value in self.breaking[relation, x]:
            self.counts[x][value] += 1
        self.checks += 1


def relations_on(model: NumberedModel) -> list[list[Relation]]:
    """For each variable, its constraints other than AllDifferent."""
    found: list[list[Relation]] = [[] for _ in model.domains]
    for relation in (each for each in model.constraints if isinstance(each, Relation)):
        if isinstance(relation, Linear):  # a repeat is a conflict of neighbours, and not of the sum
            relation = replace(relation, choices=None)
        for x in relation.cells:
            found[x].append(relation)
    return found
