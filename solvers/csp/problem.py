"""A constraint satisfaction problem, and the state of a search in it."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from random import Random
from typing import Any, cast

from solvers.core.monitor import Monitor
from solvers.core.reasons import Reason, Why
from solvers.model.constraints import Constraint, Relation
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Bound

Variable = int
Value = int
Denial = tuple[Variable, list[Value], Reason]  # it cannot have these values, and why

MANY = 100  # variables in an AllDifferent, whose pairs take time worth a look at the clock
MOST_REMEMBERED = 10_000  # answers of `allowed_by`, which a search asks for again and again


class DeadEnd(Exception):
    """No solution extends this assignment."""

    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class CSP:
    """Each value pruned from a domain goes on a *trail* with its reason, to be put back later.

    The givens are assigned from the start, and already pruned from their neighbours.
    """

    def __init__(self, model: NumberedModel, monitor: Monitor, *, is_pruned: bool = True) -> None:
        self.model, self.constraints, self.monitor = model, model.constraints, monitor
        self.variables = list(range(len(model.domains)))
        self.domains = {x: set(values) for x, values in enumerate(model.remaining)}
        self.initial_domains = {x: set(values) for x, values in self.domains.items()}
        self.assignment = dict(model.givens)  # in the order in which it was made
        self.unassigned = [x for x in self.variables if x not in self.assignment]
        # Branch and bound tightens this one, so inference looks at it again at every node.
        self.bound = cast(Bound, self.constraints[-1]) if model.objective else None
        self.is_pruned = is_pruned  # whether inference keeps illegal values out of the domains
        self.constraints_on: list[list[Constraint]] = [[] for _ in self.variables]
        self.relations_on: list[list[Relation]] = [[] for _ in self.variables]  # sums, tables...
        # Those again in two parts: the ones on two variables, each with the other; and the rest.
        self.arcs_from: list[list[tuple[Variable, Relation]]] = [[] for _ in self.variables]
        self.nary_on: list[list[Relation]] = [[] for _ in self.variables]
        # For each variable, those that must differ from it, each with a constraint that says so.
        self.neighbours: dict[Variable, dict[Variable, Constraint]] = {x: {} for x in self.domains}
        self.trail: list[tuple[Variable, Value, Reason | None]] = []  # None: another was chosen
        self.marks: list[int] = []  # the length of the trail at each assignment
        self.failures: Counter[Constraint | None] = Counter()  # the dead ends that each has caused
        self.networks: dict[object, Any] = {}  # the propagators of each level of inference
        self.checks = self.removals = 0
        self.recording = monitor.recording
        self.random: Random | None = None  # to break ties with
        self.allowed: dict[Hashable, dict[Variable, set[Value]]] = {}  # what `allowed_by` has found
        self.denied: dict[tuple[Variable, Value], list[Denial]] = {}  # and `denied_by`
        for constraint in self.constraints:
            monitor.check()
            self._connect(constraint)

    def _connect(self, constraint: Constraint) -> None:
        unassigned = {x: constraint for x in constraint.cells if x not in self.assignment}
        for x in unassigned:
            self.constraints_on[x].append(constraint)
            if isinstance(constraint, Relation):
                self.relations_on[x].append(constraint)
                if len(constraint.cells) == 2:
                    (other,) = set(constraint.cells) - {x}
                    self.arcs_from[x].append((other, constraint))
                else:
                    self.nary_on[x].append(constraint)
            else:
                if len(unassigned) > MANY:
                    self.monitor.check()
                self.neighbours[x] |= unassigned
                del self.neighbours[x][x]
        if isinstance(constraint, Relation) and not unassigned:  # no change will ever revise it
            kept = constraint.supported([self.domains[x] for x in constraint.cells])
            self.domains.update(zip(constraint.cells, kept, strict=True))

    def tied(self, items: list[int]) -> list[int]:
        """In the order that decides between equals: as they are, or shuffled."""
        return self.random.sample(items, len(items)) if self.random else items

    def legal_values(self, variable: Variable) -> set[Value]:
        """Those of its domain that agree with the assignment."""
        if self.is_pruned:
            return self.domains[variable]
        self.checks += len(self.neighbours[variable])
        taken = map(self.assignment.get, self.neighbours[variable])
        legal = self.domains[variable].difference(taken)
        for relation in self.relations_on[variable]:
            legal &= self.allowed_by(relation)[variable]
        return legal

    def allowed_by(
        self, relation: Relation, values: Mapping[Variable, Value] | None = None
    ) -> dict[Variable, set[Value]]:
        """What a relation leaves each of its variables, by the assignment or these values alone."""
        self.checks += 1
        values = self.assignment if values is None else values
        held = (relation, *map(values.get, relation.cells))
        if held not in self.allowed:
            if len(self.allowed) == MOST_REMEMBERED:
                self.allowed.clear()
            domains = [
                {values[x]} if x in values else self.initial_domains[x] for x in relation.cells
            ]
            self.allowed[held] = self.supported(relation, domains)
        return self.allowed[held]

    def denied_by(self, y: Variable) -> list[Denial]:
        """What the value of y rules out along each of its arcs."""
        if (choice := (y, value := self.assignment[y])) not in self.denied:
            self.denied[choice] = denials = []
            for x, relation in self.arcs_from[y]:
                domains = [{value} if z == y else self.initial_domains[z] for z in relation.cells]
                lost = self.initial_domains[x] - self.supported(relation, domains)[x]
                denials.append((x, sorted(lost), Reason(Why.UNSUPPORTED, relation, relation.cells)))
        return self.denied[choice]

    def forget(self) -> None:
        """Drop what those two have found, because a constraint has changed."""
        self.allowed.clear()
        self.denied.clear()

    def supported(
        self, relation: Relation, domains: list[set[Value]]
    ) -> dict[Variable, set[Value]]:
        kept = relation.supported(domains, self.monitor.check)
        return dict(zip(relation.cells, kept, strict=True))

    def assign(self, variable: Variable, value: Value) -> None:
        self.marks.append(len(self.trail))
        self.trail += [(variable, other, None) for other in self.domains[variable] - {value}]
        self.domains[variable] = {value}
        self.assignment[variable] = value
        self.unassigned.remove(variable)

    def unassign(self, variable: Variable) -> None:
        """Take back the latest assignment, and all that was inferred from it."""
        mark = self.marks.pop()
        for pruned, value, _ in reversed(self.trail[mark:]):
            self.domains[pruned].add(value)
        del self.trail[mark:]
        del self.assignment[variable]
        insort(self.unassigned, variable)

    def prune(self, variable: Variable, value: Value, reason: Reason) -> None:
        """Remove a value. Raises DeadEnd if it was the last."""
        (domain := self.domains[variable]).remove(value)
        self.trail.append((variable, value, reason))
        self.removals += 1
        if self.recording:
            self.monitor.remove(variable, value, self.phrase(reason))
        if not domain:
            raise DeadEnd(Reason(Why.NO_VALUE, reason.constraint, [variable]))

    def dead_end(
        self, infer: Callable[["CSP", Iterable[Variable]], object], changed: Iterable[Variable]
    ) -> DeadEnd | None:
        """Infer what follows from a change to some domains. Return the dead end, if that is one."""
        try:
            infer(self, changed)
        except DeadEnd as dead_end:
            self.failures[dead_end.reason.constraint] += 1
            if self.recording:
                self.monitor.fail(self.phrase(dead_end.reason))
            return dead_end
        return None

    def count_check(self) -> None:
        """Count a look at a whole constraint, and enforce the time limit."""
        self.checks += 1
        self.monitor.check()

    def phrase(self, reason: Reason) -> str:
        return self.monitor.phrase(reason, self.model)
