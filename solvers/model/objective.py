"""What makes one solution better than another: a weighted sum, to make least or greatest."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from solvers.model.constraints import AtMost


class Bound(AtMost):
    """The constraint that a solution must beat the best so far."""


class Objective(NamedTuple):
    """No variable is named twice, and no weight is 0. So it may have no variable at all."""

    cells: tuple[int, ...]
    weights: tuple[int, ...]
    sense: Literal["minimize", "maximize"]

    def value(self, values: Sequence[int] | Mapping[int, int]) -> int:
        terms = zip(self.cells, self.weights, strict=True)
        return sum(weight * int(values[x]) for x, weight in terms)

    def cost(self, value: int) -> int:
        """The value with its sign turned, if need be, so that less is always better."""
        return value if self.sense == "minimize" else -value

    def is_better(self, value: int, than: int | None) -> bool:
        return than is None or self.cost(value) < self.cost(than)

    def better_than(self, value: int) -> Bound:
        return self._at_most(self.cost(value) - 1)

    def loosest(self, domains: Sequence[Sequence[int]]) -> Bound:
        """The bound before there is any solution, which all values meet."""
        terms = zip(self.cells, map(self.cost, self.weights), strict=True)
        return self._at_most(sum(max((w * v for v in domains[x]), default=0) for x, w in terms))

    def _at_most(self, cost: int) -> Bound:
        weights = tuple(map(self.cost, self.weights))
        return Bound(self.cells, cost, weights, name="the objective's bound")
