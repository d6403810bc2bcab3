"""An amount of time or work. A run that was stopped gives a lower bound, and never a value."""

from collections.abc import Callable, Iterable, Sequence
from math import inf
from typing import NamedTuple


class Amount(NamedTuple):
    """The true amount is somewhere from `low` to `high`."""

    low: float
    high: float

    @property
    def is_known(self) -> bool:
        return self.low == self.high < inf

    @property
    def is_stopped(self) -> bool:
        return self.low < self.high


NO_ANSWER = Amount(inf, inf)  # it gave up or failed, so a longer limit would not have helped


def at_least(low: float) -> Amount:
    return Amount(low, inf)


def combined(average: Callable[[Sequence[float]], float], amounts: Iterable[Amount]) -> Amount:
    """A mean, a median or a minimum lies between that of the lows and that of the highs."""
    lows, highs = zip(*amounts, strict=True)
    return Amount(average(lows), average(highs)) if lows[1:] else Amount(*lows, *highs)
