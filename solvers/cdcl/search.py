"""The search: propagate; at a conflict, learn and jump back; otherwise decide."""

from collections.abc import Iterator

from solvers.cdcl.learning import Learning, analyse
from solvers.cdcl.orders import Mrv
from solvers.cdcl.trail import Clause, Trail
from solvers.errors import GaveUp


class Search:
    def __init__(self, trail: Trail, order: Mrv, learning: Learning | None) -> None:
        self.trail, self.order, self.learning = trail, order, learning
        self.conflicts = self.dead_ends = 0

    def solutions(self, limits: Iterator[float], *, may_guess: bool) -> Iterator[list[int]]:
        """Yield the true literals of each. `limits` are the conflicts from restart to restart."""
        trail, next_restart = self.trail, next(limits)
        while True:
            trail.monitor.check()
            if (conflict := trail.propagate()) is not None:
                self.conflicts += 1
                if not trail.decisions:
                    return
                self.dead_ends += 1
                self.learn_and_backjump(conflict)
            elif (literal := self.order.next()) is None:
                yield trail.literals
                if not trail.decisions:
                    return
                trail.backjump(trail.negated_decisions(), is_kept=True)  # not that solution again
            elif not may_guess:
                left, noun = len(self.order.blanks), self.trail.formula.model.noun
                raise GaveUp(f"inference alone leaves {left} {noun}s open")
            elif self.conflicts >= next_restart and trail.decisions:
                next_restart = self.conflicts + next(limits)
                trail.restart()  # the learnt clauses and the activities stay
            else:
                trail.decide(literal, self.order.why)

    def learn_and_backjump(self, conflict: Clause) -> None:
        if self.learning:
            clause, involved = analyse(self.trail, conflict, self.learning)
        else:  # DPLL knows only that these decisions fail, and so reverses the latest
            clause, involved = self.trail.negated_decisions(), set(conflict)
        self.order.bump(involved)
        self.trail.backjump(clause, is_kept=bool(self.learning))
