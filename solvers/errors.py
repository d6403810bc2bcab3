"""The package's exceptions. The command line prints each `UsageError` as one line."""

from collections.abc import Iterable


class UsageError(ValueError):
    """An option, name or file that cannot be used."""


class PuzzleError(UsageError):
    """Input that is not a puzzle, or a grid that the solver does not support."""


class GaveUp(Exception):
    """An incomplete search stopped, with no claim about the solutions that it has not found."""


def choices(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(name, names, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names)}"


def extra_hint(extra: str) -> str:
    return f'run pip install ".[{extra}]" in the checkout'


def whole_number(option: str, value: object, *, least: int, most: int | None = None) -> None:
    """Refuse a count that is not a whole number, or is out of range."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise UsageError(f"{option} must be a whole number of at least {least}, not {value!r}")
    if most is not None and value.__index__() > most:
        raise UsageError(f"{option} must be at most {most:,}, not {value!r}")
