"""Check a problem's parameters, and name it after them."""

from collections.abc import Callable
from inspect import signature
from numbers import Real

from solvers.errors import UsageError


def share(parameter: str, value: object) -> None:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
        raise UsageError(f"{parameter} must be a share from 0 to 1, not {value!r}")


def source_of(problem: Callable[..., object], *arguments: object) -> str:
    """As a command would name it, such as `latin:20:seed=1`. Defaults go without saying."""
    words = [problem.__name__]
    for parameter, value in zip(signature(problem).parameters.values(), arguments, strict=True):
        if parameter.default is parameter.empty:
            words.append(str(value))
        elif value != parameter.default:
            words.append(f"{parameter.name}={value}")
    return ":".join(words)
