"""A python-constraint model: state the rules, and let a general CSP library search.

Each cell is a variable, its domain the digits, and each unit an AllDifferent constraint. The
library picks the smallest domain first and checks forward, much as `best-cell` does.

The model is short and carries over to other problems. The price is generality: the library sorts
every variable at every node, and its AllDifferent sees no hidden singles.
"""

from collections.abc import Iterator
from typing import Any

from constraint import AllDifferentConstraint, BacktrackingSolver, Constraint, Problem

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.reasons import Phrase, Reason, Why
from solvers.model.constraints import Constraint as Ours
from solvers.model.constraints import Relation
from solvers.model.numbered import NumberedModel


class PythonConstraintSolver(ModelSolver):
    """One variable a cell, one AllDifferent a unit."""

    name = "python-constraint"
    takes_inequalities = True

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
            traced = Tracer(theirs, each, model, monitor) if monitor.recording else theirs
            problem.addConstraint(traced, list(each.cells))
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
        supported = self.relation.supported(now, self.monitor.check)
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
            words, is_traced = "has the smallest domain", self.monitor.recording
            reason = Phrase(words, candidates=list(domains[cell])) if is_traced else words
            self.monitor.place(cell, digit, reason)
        return True

    def unwind(self, depth: int) -> None:
        while len(self.path) > depth:
            if (cell := self.path.pop()) not in self.givens:
                self.monitor.undo(cell)


class Tracer(Constraint):  # type: ignore[misc]
    """Only in a replay: stands in for a constraint, and says what it struck and why it failed."""

    def __init__(self, theirs: Any, ours: Ours, model: NumberedModel, monitor: Monitor) -> None:
        self.theirs, self.ours, self.model, self.monitor = theirs, ours, model, monitor

    def __call__(
        self, variables: Any, domains: Any, assignments: dict[int, int], forwardcheck: Any = False
    ) -> bool:
        before = {x: set(domains[x]) for x in variables if x not in self.model.givens}
        if not self.theirs(variables, domains, assignments, forwardcheck):
            if forwardcheck is not False:  # as it is while the library tests lone cells beforehand
                self.monitor.fail(self._phrase(self._why_not(domains, assignments)))
            return False
        if isinstance(self.ours, Relation):
            reason = Reason(Why.UNSUPPORTED, self.ours, ())
            for x in before:
                lost = before[x].intersection(self.model.remaining[x]) - {*domains[x]}
                for value in sorted(lost):
                    self.monitor.remove(x, value, self._phrase(reason))
        return True

    def _why_not(self, domains: Any, assignments: dict[int, int]) -> Reason:
        if isinstance(self.ours, Relation):
            return Reason(Why.UNMET, self.ours, ())
        held = [(self.model.givens | assignments).get(x) for x in self.ours.cells]
        for value in (each for each in held if each is not None and held.count(each) > 1):
            cells = [x for x, each in zip(self.ours.cells, held, strict=True) if each == value]
            return Reason(Why.CLASH, self.ours, cells, [value])
        return Reason(Why.NO_VALUE, None, [x for x in self.ours.cells if not domains[x]][:1])

    def _phrase(self, reason: Reason) -> str:
        return self.monitor.phrase(reason, self.model)
