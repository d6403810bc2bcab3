"""What is true so far, in the order in which it became true, and why.

A *literal* is a number: 7 says that variable 7 is true, and -7 that it is false. A *clause* is a
list of literals of which one must be true. A literal's *level* counts the decisions up to it.
"""

from collections.abc import Iterator

from solvers.core.monitor import Monitor
from solvers.model.clauses import Formula
from solvers.model.constraints import Constraint

Clause = list[int]


class Trail:
    def __init__(self, formula: Formula, monitor: Monitor) -> None:
        self.formula, self.monitor = formula, monitor
        clauses = [clause for _, clause in self.clauses()]
        # Lists with a place for each literal. Python finds that of -7 by counting from the end.
        places = 2 * formula.count + 1
        self.is_true = [False] * places
        self.level = [0] * places
        self.reason: list[Clause | None] = [None] * places  # None for a decision
        self.watchers: list[list[Clause]] = [[] for _ in range(places)]
        self.literals: list[int] = []
        self.decisions: list[int] = []  # where each stands among the literals
        self.propagated = 0  # how many of the literals have had their turn
        self.changed: list[int] = []  # literals set or unset since the order last looked
        self.backtracks = self.removals = 0
        self.units = [clause for clause in clauses if len(clause) < 2]
        for clause in formula.in_time(clauses):
            self.watch(clause)

    def clauses(self) -> Iterator[tuple[Constraint | None, Clause]]:
        for constraint, part in self.formula.parts():
            for clause in self.formula.clauses(part):
                yield constraint, list(dict.fromkeys(clause))

    def watch(self, clause: Clause) -> None:
        """A clause can force nothing while two of its literals are not false, so watch only two."""
        if len(clause) > 1:
            self.watchers[clause[0]].append(clause)
            self.watchers[clause[1]].append(clause)

    def assign(self, literal: int, reason: Clause | None) -> None:
        self.is_true[literal] = True
        self.level[literal], self.reason[literal] = len(self.decisions), reason
        self.literals.append(literal)
        self.changed.append(literal)
        if 0 < -literal < self.formula.true:  # it says that a variable has not some value
            self.removals += 1

    def decide(self, literal: int, why: str) -> None:
        self.monitor.place(*self.formula.meanings[literal - 1], why)
        self.decisions.append(len(self.literals))
        self.assign(literal, None)

    def propagate(self) -> Clause | None:
        """Unit propagation: when all of a clause but one literal is false, that one is true.

        Returns a *conflict*, a clause that is wholly false, if it meets one.
        """
        while self.units:
            if not (unit := self.units.pop()) or self.is_true[-unit[0]]:
                return unit
            if not self.is_true[unit[0]]:
                self.assign(unit[0], unit)
        while self.propagated < len(self.literals):
            self.propagated += 1
            if conflict := self._visit_watchers(-self.literals[self.propagated - 1]):
                return conflict
        return None

    def _visit_watchers(self, false: int) -> Clause | None:
        is_true, waiting = self.is_true, iter(self.watchers[false])
        staying = self.watchers[false] = []
        for clause in waiting:
            if clause[0] == false:  # the two that are watched come first, the false one second
                clause[0], clause[1] = clause[1], false
            if not is_true[clause[0]] and len(clause) > 2 and self._watch_another(clause):
                continue
            staying.append(clause)
            if is_true[-clause[0]]:
                staying += waiting
                return clause
            if not is_true[clause[0]]:
                self.assign(clause[0], clause)
        return None

    def _watch_another(self, clause: Clause) -> bool:
        for place in range(2, len(clause)):
            if not self.is_true[-clause[place]]:
                clause[1], clause[place] = clause[place], clause[1]
                self.watchers[clause[1]].append(clause)
                return True
        return False

    def backtrack_to(self, level: int) -> None:
        """Keep only so many decisions, and what followed from them. No watch needs to move."""
        if level < len(self.decisions):
            self.backtracks += len(self.decisions) - level
            self.propagated = self.decisions[level]
            for literal in self.literals[self.propagated :]:
                self.is_true[literal] = False
            self.changed += self.literals[self.propagated :]
            del self.literals[self.propagated :], self.decisions[level:]

    def backjump(self, clause: Clause, *, is_kept: bool) -> None:
        """Go back to the earliest level at which this false clause forces one of its literals."""
        clause.sort(key=lambda literal: -self.level[-literal])
        self._before_backjump(clause, level := self.level[-clause[1]] if clause[1:] else 0, is_kept)
        self.backtrack_to(level)
        if is_kept:
            self.watch(clause)
        self.assign(clause[0], clause)

    def restart(self) -> None:
        self.backtrack_to(0)

    def _before_backjump(self, clause: Clause, level: int, is_kept: bool) -> None:
        """For a replay."""

    def negated_decisions(self) -> Clause:
        return [-self.literals[place] for place in self.decisions]
