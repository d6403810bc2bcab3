"""Why a value was struck, or a branch is dead. It is data here, and `replay` puts it into words."""

from collections.abc import Collection
from enum import Enum, auto
from typing import NamedTuple

from solvers.model.constraints import Constraint


class Why(Enum):
    # A value is struck, because...
    TAKEN = auto()  # the cell is assigned that value
    CLAIMED = auto()  # the cell has no other value left
    UNSUPPORTED = auto()  # no way to meet the constraint has it
    HIDDEN = auto()  # the constraint needs another value there, which has no other place
    NEEDED = auto()  # the cells need the values between them
    PROBED = auto()  # trying it leads to the `cause`
    # A branch is dead, because...
    NO_VALUE = auto()  # the cell has none left
    NO_PLACE = auto()  # the constraint needs a value, and none of its cells can take that
    TOO_FEW = auto()  # the cells have only the values between them
    UNMET = auto()  # the constraint cannot be met
    BLAMELESS = auto()  # the cell had no part in the failure, so its other values would fail too


class Reason(NamedTuple):
    why: Why
    constraint: Constraint | None
    cells: Collection[int]  # those that it rests on
    values: Collection[int] = ()
    cause: "Reason | None" = None


class Phrase(str):
    """A reason in words, which keeps the facts that a replay draws."""

    cells: Collection[int]  # to be shaded
    is_forced: bool  # for a choice: there was no other

    def __new__(cls, text: str, cells: Collection[int] = (), is_forced: bool = False) -> "Phrase":
        phrase = super().__new__(cls, text)
        phrase.cells, phrase.is_forced = cells, is_forced
        return phrase
