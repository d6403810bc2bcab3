"""Which literal to try next. It always says that some blank cell holds some value."""

from collections.abc import Iterable, Iterator

from solvers.cdcl.trail import Trail

DECAY = 0.95


class Mrv:
    """The first value of the cell that has the fewest left."""

    why = "has the fewest candidates, {candidates}"

    def __init__(self, trail: Trail) -> None:
        self.trail = trail
        self.cells = [list(cell.values()) for cell in trail.formula.holds]

    def blanks(self) -> Iterator[list[int]]:
        """The open literals of each cell that has no value yet."""
        is_true = self.trail.is_true
        for cell in self.cells:
            if not any(map(is_true.__getitem__, cell)):
                yield [literal for literal in cell if not is_true[-literal]]

    def next(self) -> int | None:
        return min(self.blanks(), key=len, default=[None])[0]

    def bump(self, involved: Iterable[int]) -> None:
        """Hear which literals had a part in a conflict."""


class Activity(Mrv):
    """The literal that has been most involved in recent conflicts (VSIDS); on a tie, as `Mrv`."""

    def __init__(self, trail: Trail) -> None:
        super().__init__(trail)
        self.activity, self.reward = [0.0] * (trail.formula.count + 1), 1.0

    def next(self) -> int | None:
        literals = (literal for cell in sorted(self.blanks(), key=len) for literal in cell)
        return max(literals, key=self.activity.__getitem__, default=None)

    def bump(self, involved: Iterable[int]) -> None:
        for literal in involved:
            self.activity[abs(literal)] += self.reward
        self.why = "has the candidate that was most involved in recent conflicts"
        self.reward /= DECAY  # the same as making every earlier conflict count for less
        if self.reward > 1e100:  # before a float overflows
            self.activity, self.reward = [each / self.reward for each in self.activity], 1.0
