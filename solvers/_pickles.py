"""Open what an earlier release pickled, when a class has since gained fields."""

from collections.abc import Callable, Sequence
from dataclasses import MISSING, fields
from typing import Any, TypeVar

Kind = TypeVar("Kind", bound=type)


def may_grow(*, later: Sequence[str] = ()) -> Callable[[Kind], Kind]:
    """For a frozen dataclass with slots, which is pickled as a list of its values.

    Fields that are missing at the end get their defaults. `later` are fields that came in one
    release, some of them in the middle: a list that stops short of the last has none of them.
    """

    def decorate(kind: Any) -> Any:
        def restore(self: object, values: Sequence[Any]) -> None:
            names = [field.name for field in fields(kind)]
            if later and len(values) <= names.index(later[-1]):
                names = [name for name in names if name not in later]
            given = dict(zip(names, values, strict=False))
            for field in fields(kind):
                value = given.get(field.name, field.default)
                assert value is not MISSING
                object.__setattr__(self, field.name, value)

        kind.__setstate__ = restore
        return kind

    return decorate
