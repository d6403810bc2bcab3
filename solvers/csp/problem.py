"""A constraint satisfaction problem, and the state of a search in it."""

from bisect import insort
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from solvers.grid import SYMBOLS
from solvers.monitor import Monitor
from solvers.rules.constraints import Constraint, Relation
from solvers.shapes import in_words

Variable = int
Value = int


class DeadEnd(Exception):
    """No solution extends this assignment, as these `variables` cannot all have a value."""

    def __init__(self, reason: str, constraint: Constraint | None, variables: Iterable[Variable]):
        super().__init__(reason)
        self.constraint, self.variables = constraint, variables


class CSP:
    """Each value struck from a domain goes on a *trail*, so that it can be put back."""

    def __init__(
        self,
        domains: dict[Variable, set[Value]],
        constraints: Sequence[Constraint],
        assignment: dict[Variable, Value],
        names: dict[Variable, str],
        monitor: Monitor,
        *,
        is_pruned: bool,
    ) -> None:
        self.variables, self.domains, self.constraints = list(domains), domains, constraints
        self.first_domains = {variable: set(values) for variable, values in domains.items()}
        self.values = set().union(*domains.values())
        self.assignment = assignment  # in the order in which it was made
        self.unassigned = [variable for variable in domains if variable not in assignment]
        self.names, self.monitor = names, monitor
        self.is_pruned = is_pruned  # whether inference keeps illegal values out of the domains
        self.constraints_on: dict[Variable, list[Constraint]] = {x: [] for x in domains}
        self.relations_on: dict[Variable, list[Relation]] = {x: [] for x in domains}  # sums, tables
        # For each variable, those that must differ from it, each with a constraint that says so.
        self.neighbours: dict[Variable, dict[Variable, Constraint]] = {x: {} for x in domains}
        for constraint in constraints:
            blanks = dict.fromkeys((x for x in constraint.cells if x not in assignment), constraint)
            for variable in blanks:
                self.constraints_on[variable].append(constraint)
                if isinstance(constraint, Relation):
                    self.relations_on[variable].append(constraint)
                else:
                    self.neighbours[variable] |= blanks
                    del self.neighbours[variable][variable]
        self.trail: list[tuple[Variable, Value]] = []
        self.marks: list[int] = []  # the length of the trail at each assignment
        self.failures: Counter[Constraint | None] = Counter()  # the dead ends that each has caused
        self.checks = self.removals = 0
        self.recording = monitor.recording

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

    def allowed_by(self, relation: Relation) -> dict[Variable, set[Value]]:
        """What a relation leaves each of its variables, by the assignment alone."""
        self.checks += 1
        domains = [
            {self.assignment[x]} if x in self.assignment else self.first_domains[x]
            for x in relation.cells
        ]
        return dict(zip(relation.cells, relation.supported(domains), strict=True))

    def assign(self, variable: Variable, value: Value) -> None:
        self.marks.append(len(self.trail))
        self.trail += [(variable, other) for other in self.domains[variable] if other != value]
        self.domains[variable] = {value}
        self.assignment[variable] = value
        self.unassigned.remove(variable)

    def unassign(self, variable: Variable) -> None:
        """Take back the latest assignment, and all that was inferred from it."""
        mark = self.marks.pop()
        while len(self.trail) > mark:
            pruned, value = self.trail.pop()
            self.domains[pruned].add(value)
        del self.assignment[variable]
        insort(self.unassigned, variable)

    def prune(
        self, variable: Variable, value: Value, reason: str, constraint: Constraint | None = None
    ) -> None:
        """Strike a value. Raises DeadEnd if it was the last."""
        self.domains[variable].remove(value)
        self.trail.append((variable, value))
        self.removals += 1
        if self.recording:
            self.monitor.remove(variable, value, reason)
        if not self.domains[variable]:
            raise DeadEnd(f"{self.names[variable]} has no candidate", constraint, [variable])

    def dead_end(
        self, infer: Callable[["CSP", Iterable[Variable]], object], changed: Iterable[Variable]
    ) -> DeadEnd | None:
        """Infer what follows from a change to some domains. Return the dead end, if that is one."""
        try:
            infer(self, changed)
        except DeadEnd as dead_end:
            self.failures[dead_end.constraint] += 1
            if self.recording:
                self.monitor.fail(str(dead_end))
            return dead_end
        return None

    def listed(self, variables: Iterable[Variable]) -> str:
        return in_words([self.names[variable] for variable in sorted(variables)])


def spelt(values: Iterable[Value]) -> str:
    return in_words([SYMBOLS[value] for value in sorted(values)])
