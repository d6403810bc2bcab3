"""Which literal to try next. It always says that some blank cell holds some value."""

from collections.abc import Iterable
from heapq import heapify, heappop, heappush

from solvers.cdcl.trail import Trail

DECAY = 0.95

Rank = tuple[float, ...]  # the lowest goes first; it ends with a cell and a literal of that cell


class Mrv:
    """The first value of the cell that has the fewest left.

    As in MiniSat, the blanks wait in a heap, so that a decision need not look at them all.
    """

    why = "has the fewest candidates, {candidates}"

    def __init__(self, trail: Trail) -> None:
        self.trail = trail
        self.cells = [list(cell.values()) for cell in trail.formula.holds]
        self.cell_of = {
            sign * literal: x
            for x, cell in enumerate(self.cells)
            for literal in cell
            for sign in (1, -1)
        }
        self.blanks: dict[int, Rank] = {}
        self.heap: list[Rank] = []  # those ranks, and outdated ones that have yet to be dropped
        self.outdated = set(range(len(self.cells)))  # the cells that must be ranked again

    def rank(self, x: int, open_literals: list[int]) -> Rank:
        return len(open_literals), x, open_literals[0]

    def next(self) -> int | None:
        self._update()
        while self.heap:
            *_, x, literal = best = self.heap[0]
            if self.blanks.get(int(x)) == best:
                return int(literal)
            heappop(self.heap)
        return None

    def _update(self) -> None:
        is_true, cell_of = self.trail.is_true, self.cell_of
        self.outdated.update(cell_of[each] for each in self.trail.changed if each in cell_of)
        for x in self.outdated:
            if any(map(is_true.__getitem__, self.cells[x])):
                self.blanks.pop(x, None)
            else:
                open_literals = [each for each in self.cells[x] if not is_true[-each]]
                self.blanks[x] = self.rank(x, open_literals)
                heappush(self.heap, self.blanks[x])
        self.outdated.clear()
        self.trail.changed.clear()
        if len(self.heap) > 4 * len(self.cells):
            self.heap = list(self.blanks.values())
            heapify(self.heap)

    def bump(self, involved: Iterable[int]) -> None:
        """Hear which literals had a part in a conflict."""


class Activity(Mrv):
    """The literal that has been most involved in recent conflicts (VSIDS); on a tie, as `Mrv`."""

    def __init__(self, trail: Trail) -> None:
        super().__init__(trail)
        self.activity, self.increment = [0.0] * (trail.formula.count + 1), 1.0

    def rank(self, x: int, open_literals: list[int]) -> Rank:
        literal = max(open_literals, key=self.activity.__getitem__)
        return -self.activity[literal], len(open_literals), x, literal

    def bump(self, involved: Iterable[int]) -> None:
        for literal in involved:  # none of these is open, so no rank changes yet
            self.activity[abs(literal)] += self.increment
        self.why = "has the candidate that was most involved in recent conflicts"
        self.increment /= DECAY  # the same as making every earlier conflict count for less
        if self.increment > 1e100:  # before a float overflows
            self.activity, self.increment = [each / self.increment for each in self.activity], 1.0
            self.outdated.update(self.blanks)
