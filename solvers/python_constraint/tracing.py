"""Count python-constraint's nodes, stop it at the time limit, and tell a replay what it does."""

from collections.abc import Iterator
from typing import Any

from constraint import Constraint, Problem

from solvers.core.monitor import Monitor
from solvers.core.reasons import Phrase, Reason, Why
from solvers.model.constraints import Constraint as Ours
from solvers.model.constraints import Relation
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Bound


class Watcher(Constraint):  # type: ignore[misc]
    """A constraint that always holds: the library has no other hook for a counter or a limit."""

    def __init__(self, problem: Problem, model: NumberedModel, monitor: Monitor) -> None:
        self.problem, self.model, self.givens, self.monitor = problem, model, model.givens, monitor
        self.cells = range(len(model.domains))
        self.path: list[int] = []
        # First, to see every assignment; on all cells, to leave the variable order alone.
        problem.addConstraint(self, self.cells)

    def traced(self, theirs: Any, ours: Ours) -> Any:
        return Tracer(theirs, ours, self.model, self.monitor) if self.monitor.recording else theirs

    def solutions(self) -> Iterator[list[int]]:
        solutions = self.problem.getSolutionIter()
        self.monitor.built()
        for solution in solutions:
            yield [solution[cell] for cell in self.cells]
        self.unwind(0)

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
            elif isinstance(self.ours, Bound) and before:  # it then drops the value that failed
                reason = Reason(Why.UNSUPPORTED, self.ours, ())
                self.monitor.remove(variables[0], assignments[variables[0]], self._phrase(reason))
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
