"""Check plain data from a worker or a file before anything relies on it."""

from typing import Any, TypeVar

import msgspec

Kind = TypeVar("Kind")

MALFORMED = (
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    RecursionError,
)  # what a check raises


def checked(data: Any, kind: type[Kind]) -> Kind:
    """The data as a dataclass or typed dict. The error names the first field of a wrong type."""
    return msgspec.convert(data, kind)


def check_amounts(seconds: float, megabytes: float | None) -> None:
    if not 0 <= seconds < 1e12:
        raise ValueError("seconds is not a time")
    if not 0 <= (megabytes or 0) < 1e12:
        raise ValueError("megabytes is not an amount")
