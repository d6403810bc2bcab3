"""How long to search before each restart."""

from collections.abc import Iterator


def luby(unit: int) -> Iterator[int]:
    """1, 1, 2, 1, 1, 2, 4, 1, 1, 2... times the unit.

    Each length of run gets about the same total time, so none has to be guessed. The runs also
    grow without end, so a search that restarts still finishes. This is Knuth's way to compute it.
    """
    count = length = 1
    while True:
        yield unit * length
        count, length = (count + 1, 1) if count & -count == length else (count, 2 * length)
