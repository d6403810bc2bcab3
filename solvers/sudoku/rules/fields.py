"""Check a rule's fields against their annotations."""

import re
import reprlib
from collections.abc import Sequence
from dataclasses import fields, is_dataclass
from functools import cache, lru_cache
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from solvers.errors import PuzzleError
from solvers.model.constraints import whole

Cell = Annotated[str, "a cell such as r1c1"]
Cells = tuple[Cell, ...]
LARGEST_NUMBER = 100_000


class FieldType:
    """An annotation, taken apart once: that is far slower than checking a value."""

    def __init__(self, hint: Any) -> None:
        origin, arguments = get_origin(hint), get_args(hint)
        self.hint, self.is_cell = hint, hint == Cell
        self.item = FieldType(arguments[0]) if origin is tuple and arguments else None
        self.is_list = origin is tuple and arguments[1:] == (...,)
        self.words = arguments if origin is Literal else None
        self.may_be_none = hint == int | None
        self.has_cells: bool = self.item.has_cells if self.item else self.is_cell

    def conformed(self, value: Any) -> Any:
        """A value as the annotation wants it, with lists as tuples; or an error that says why."""
        expected = None
        if self.is_cell:
            if isinstance(value, str) and (name := _cell_name(value)):
                return name
            expected = get_args(Cell)[1]
        elif self.item and self.is_list:
            if isinstance(value, (list, tuple)):
                are_names = self.item.is_cell and {*map(type, value)} == {str}
                if are_names and all(names := tuple(map(_cell_name, value))):  # far quicker
                    return names
                return tuple([self.item.conformed(each) for each in value])
            expected = "a list"
        elif self.words and value not in self.words:
            expected = " or ".join(self.words)
        elif self.hint is bool and not isinstance(value, bool):
            expected = "true or false"
        elif self.hint is int or (self.may_be_none and value is not None):
            is_whole = type(value) is int or not (whole(value) is None or isinstance(value, bool))
            if is_whole and abs(value) <= LARGEST_NUMBER:
                return int(value)
            expected = f"a whole number up to {LARGEST_NUMBER:,}"
        if expected:
            raise PuzzleError(f"{reprlib.repr(value)} is not {expected}")
        return value

    def cells_in(self, value: Any) -> Sequence[str]:
        """The cells that a value names, for a type that `has_cells`."""
        if not self.item:
            return [value]
        return (
            value if self.item.is_cell else [x for each in value for x in self.item.cells_in(each)]
        )


def fields_of(rule: Any) -> Sequence[Any]:
    return fields(rule) if is_dataclass(rule) else ()


@cache
def field_types(kind: type) -> dict[str, FieldType]:
    hints = get_type_hints(kind, include_extras=True)
    return {field.name: FieldType(hints[field.name]) for field in fields_of(kind)}


@lru_cache(maxsize=2048)
def _cell_name(text: str) -> str | None:
    at = re.fullmatch(r"(?ai)r(\d{1,2})c(\d{1,2})", text)
    return at and f"r{int(at[1])}c{int(at[2])}"
