"""Long work looks at the clock now and then, by calling a `check` that raises when time is up."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

Check = Callable[[], None]
Item = TypeVar("Item")

BETWEEN_CHECKS = 1000  # items: a few milliseconds


def no_limit() -> None:
    """The check for work that may take as long as it needs."""


def in_time(items: Iterable[Item], check: Check) -> Iterator[Item]:
    waiting = iter(items)
    while some := list(islice(waiting, BETWEEN_CHECKS)):
        check()
        yield from some


def in_parts(lines: Iterable[str], check: Check, size: int = BETWEEN_CHECKS) -> Iterator[str]:
    """A text in pieces, for a library that cannot be stopped while it reads."""
    waiting = iter(lines)
    while some := list(islice(waiting, size)):
        check()
        yield "\n".join(some)
