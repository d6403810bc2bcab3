"""How long to search before each restart."""

from collections.abc import Iterator


def luby(unit: int) -> Iterator[int]:
    """1, 1, 2, 1, 1, 2, 4, 1, 1, 2... times the unit.

    Each length of run gets about the same total time, so none has to be guessed. The runs also
    grow without end, so a search that restarts still finishes.
    """
    count = length = 1
    while True:
        yield unit * length
        count, length = next_in_luby(count, length)


def next_in_luby(count: int, length: int) -> tuple[int, int]:
    """Knuth's way to compute it: double the length up to the lowest bit of a count."""
    return (count + 1, 1) if count & -count == length else (count, 2 * length)
