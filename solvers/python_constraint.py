"""A python-constraint model: state the rules, and let a general CSP library search.

Each cell is a variable, its domain the digits, and each unit an AllDifferent constraint. The
library picks the smallest domain first and checks forward, much as `best-cell` does.

The model is short and carries over to other problems. The price is generality: the library sorts
every variable at every node, and its AllDifferent sees no hidden singles.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

from constraint import AllDifferentConstraint, BacktrackingSolver, Constraint, Problem

from solvers.grid import Grid
from solvers.monitor import Monitor
from solvers.options import IMPLIED, SolverWithOptions, options_of
from solvers.rules.constraints import Relation
from solvers.rules.model import constraints_of


class PythonConstraintSolver(SolverWithOptions):
    """One variable a cell, one AllDifferent a unit."""

    name = "python-constraint"
    takes_rules = "all"
    OPTIONS: ClassVar = {"implied": IMPLIED}

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        cells = range(len(grid.cells))
        # The library's default search orders the variables only once, and is far slower here.
        problem = Problem(BacktrackingSolver())
        for cell, given in enumerate(grid.cells):
            problem.addVariable(cell, [given] if given else list(range(1, grid.size + 1)))
        # First, to see every assignment; on all cells, to leave the variable order alone.
        problem.addConstraint(watcher := Watcher(grid, monitor), cells)
        for unit in grid.units:
            problem.addConstraint(AllDifferentConstraint(), unit)
        for each in constraints_of(grid, implied=options_of(self)["implied"] == "yes"):
            theirs = Adapter(each) if isinstance(each, Relation) else AllDifferentConstraint()
            problem.addConstraint(theirs, list(each.cells))
        for solution in problem.getSolutionIter():
            yield [solution[cell] for cell in cells]
        watcher.unwind(0)


class Adapter(Constraint):  # type: ignore[misc]
    """A sum, table or automaton of ours, checked forward as the library's own constraints are."""

    def __init__(self, relation: Relation) -> None:
        self.relation = relation

    def __call__(
        self, variables: Any, domains: Any, assignments: dict[int, int], forwardcheck: Any = False
    ) -> bool:
        now = [{assignments[x]} if x in assignments else set(domains[x]) for x in variables]
        supported = self.relation.supported(now)
        if forwardcheck and all(supported):
            for variable, before, kept in zip(variables, now, supported, strict=True):
                for value in before - kept:
                    domains[variable].hideValue(value)
        return all(supported)


class Watcher(Constraint):  # type: ignore[misc]
    """A constraint that always holds: the library has no other hook for a counter or a limit."""

    def __init__(self, grid: Grid, monitor: Monitor) -> None:
        self.givens, self.monitor = grid.cells, monitor
        self.path: list[int] = []

    def __call__(
        self, variables: Any, domains: Any, assignments: dict[int, int], forwardcheck: Any = False
    ) -> bool:
        # `assignments` is in order of assignment, so whatever it no longer reaches was undone.
        self.unwind(len(assignments) - 1)
        cell, digit = next(reversed(assignments.items()))
        self.path.append(cell)
        if self.givens[cell]:
            self.monitor.check()
        else:
            self.monitor.place(cell, digit, "has the smallest domain")
        return True

    def unwind(self, depth: int) -> None:
        while len(self.path) > depth:
            if not self.givens[cell := self.path.pop()]:
                self.monitor.undo(cell)
