"""A trail that reports each step to a replay, in cells and digits. The search is the same."""

from collections.abc import Iterator

from solvers.cdcl.trail import Clause, Trail
from solvers.core.monitor import Monitor
from solvers.core.reasons import Literal, Reason, Why
from solvers.model.clauses import Formula
from solvers.model.constraints import Constraint, Relation
from solvers.model.objective import Bound


class TracedTrail(Trail):
    def __init__(self, formula: Formula, monitor: Monitor) -> None:
        # By a clause's id: the constraint that it is part of, or its number among the learnt.
        self.sources: dict[int, Constraint | None] = {}
        self.learnt: dict[int, int] = {}
        self.kept: list[Clause] = []  # so that no other list gets one of those ids
        super().__init__(formula, monitor)

    def clauses(self) -> Iterator[tuple[Constraint | None, Clause]]:
        for constraint, clause in super().clauses():
            self.sources[id(clause)] = constraint
            self.kept.append(clause)
            yield constraint, clause

    def assign(self, literal: int, reason: Clause | None) -> None:
        if reason and abs(literal) < self.formula.true and self.monitor.recording:
            cell, value, holds = self._meaning(literal)
            if holds:
                self.monitor.deduce(cell, value, self._phrase(self._why(literal, reason)))
            elif not any(self.is_true[each] for each in self.formula.holds[cell].values()):
                self.monitor.remove(cell, value, self._phrase(self._why(literal, reason)))
        super().assign(literal, reason)

    def propagate(self) -> Clause | None:
        if (conflict := super().propagate()) is not None and self.monitor.recording:
            self.monitor.fail(self._phrase(self._why_false(conflict)))
        return conflict

    def restart(self) -> None:
        self.monitor.jump(0, self._phrase(Reason(Why.RESTART, None, ())))
        super().restart()

    def _before_backjump(self, clause: Clause, level: int, is_kept: bool) -> None:
        if is_kept:
            self.learnt[id(clause)] = len(self.learnt)
            self.kept.append(clause)
        why = Why.LEARNT if is_kept else Why.REVERSED
        self.monitor.jump(level, self._phrase(self._about(why, clause if is_kept else clause[:1])))

    def _why(self, literal: int, clause: Clause) -> Reason:
        cell, value, holds = self._meaning(literal)
        others = [self._meaning(each) for each in clause if each != literal and self._is_cell(each)]
        if id(clause) in self.learnt:
            return self._about(Why.UNIT, clause)
        if id(clause) not in self.sources:
            return Reason(Why.FAILED, None, [cell], [value])
        rest = (-each for each in self.formula.holds[cell].values() if each != literal)
        source = self.sources[id(clause)]
        if isinstance(source, Bound) and holds and all(self.is_true[each] for each in rest):
            source = None  # the bound's clauses repeat that a cell has some value
        if isinstance(source, Relation):
            return Reason(Why.REQUIRED if holds else Why.UNSUPPORTED, source, source.cells)
        if not source:
            return Reason(Why.NAKED, None, [cell])
        if holds:
            return Reason(Why.HIDDEN, source, source.cells, [value])
        return Reason(Why.TAKEN, source, [each.cell for each in others], [value])

    def _why_false(self, clause: Clause) -> Reason:
        literals = [self._meaning(each) for each in clause if self._is_cell(each)]
        cells, values = {each.cell for each in literals}, {each.value for each in literals}
        if id(clause) in self.learnt:
            return self._about(Why.CLAUSE_BROKEN, clause)
        if isinstance(source := self.sources[id(clause)], Relation) or (source and not literals):
            return Reason(Why.UNMET, source, source.cells)
        if literals and not literals[0].holds:
            return Reason(Why.CLASH if source else Why.TWO_VALUES, source, cells, values)
        if source:
            return Reason(Why.NO_PLACE, source, source.cells, values)
        empty = [x for x, cell in enumerate(self.formula.holds) if not cell]
        return Reason(Why.NO_VALUE, None, cells or empty[:1])

    def _about(self, why: Why, clause: Clause) -> Reason:
        literals, number = sorted(map(self._meaning, clause)), self.learnt.get(id(clause))
        cells = {each.cell for each in literals}
        return Reason(why, None, cells, literals=literals, clause_number=number)

    def _is_cell(self, literal: int) -> bool:
        return abs(literal) < self.formula.true

    def _meaning(self, literal: int) -> Literal:
        return Literal(*self.formula.meanings[abs(literal) - 1], literal > 0)

    def _phrase(self, reason: Reason) -> str:
        return self.monitor.phrase(reason, self.formula.model)
