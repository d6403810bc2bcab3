"""A python-constraint model: state the rules, and let a general CSP library search.

Each cell is a variable, its domain the digits, and each unit an AllDifferent constraint. The
library picks the smallest domain first and checks forward, much as `best-cell` does.

The model is short and carries over to other problems. The price is generality: the library sorts
every variable at every node, and its AllDifferent sees no hidden singles.
"""

from collections.abc import Iterator
from typing import Any

from constraint import AllDifferentConstraint, BacktrackingSolver, Constraint, Problem

from solvers.model.constraints import Relation
from solvers.model.numbered import NumberedModel
from solvers.model_solver import ModelSolver
from solvers.monitor import Monitor
from solvers.reasons import Phrase

SMALLEST = Phrase("has the smallest domain")


class PythonConstraintSolver(ModelSolver):
    """One variable a cell, one AllDifferent a unit."""

    name = "python-constraint"

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        cells = range(len(model.domains))
        # The library's default search orders the variables only once, and is far slower here.
        problem = Problem(BacktrackingSolver())
        for cell, domain in enumerate(model.domains):
            problem.addVariable(cell, list(domain))
        # First, to see every assignment; on all cells, to leave the variable order alone.
        problem.addConstraint(watcher := Watcher(model, monitor), cells)
        for each in model.constraints:
            theirs = (
                Adapter(each, monitor) if isinstance(each, Relation) else AllDifferentConstraint()
            )
            problem.addConstraint(theirs, list(each.cells))
        solutions = problem.getSolutionIter()
        monitor.built()
        for solution in solutions:
            yield [solution[cell] for cell in cells]
        watcher.unwind(0)


class Adapter(Constraint):  # type: ignore[misc]
    """A sum, table or automaton of ours, checked forward as the library's own constraints are."""

    def __init__(self, relation: Relation, monitor: Monitor) -> None:
        self.relation, self.monitor = relation, monitor

    def __call__(
        self, variables: Any, domains: Any, assignments: dict[int, int], forwardcheck: Any = False
    ) -> bool:
        now = [{assignments[x]} if x in assignments else set(domains[x]) for x in variables]
        supported = self.relation._supported_in_time(now, self.monitor.check)
        if forwardcheck and all(supported):
            for variable, before, kept in zip(variables, now, supported, strict=True):
                for value in before - kept:
                    domains[variable].hideValue(value)
        return all(supported)


class Watcher(Constraint):  # type: ignore[misc]
    """A constraint that always holds: the library has no other hook for a counter or a limit."""

    def __init__(self, model: NumberedModel, monitor: Monitor) -> None:
        self.givens, self.monitor = model.givens, monitor
        self.path: list[int] = []

    def __call__(
        self, variables: Any, domains: Any, assignments: dict[int, int], forwardcheck: Any = False
    ) -> bool:
        # `assignments` is in order of assignment, so whatever it no longer reaches was undone.
        self.unwind(len(assignments) - 1)
        cell, digit = next(reversed(assignments.items()))
        self.path.append(cell)
        if cell in self.givens:
            self.monitor.check()
        else:
            self.monitor.place(cell, digit, SMALLEST)
        return True

    def unwind(self, depth: int) -> None:
        while len(self.path) > depth:
            if (cell := self.path.pop()) not in self.givens:
                self.monitor.undo(cell)
