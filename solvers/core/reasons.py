"""Why a value was struck, or a branch is dead. It is data, which wording.py puts into words."""

from collections.abc import Collection, Sequence
from enum import Enum, auto
from typing import NamedTuple

from solvers.model.constraints import Constraint


class Why(Enum):
    # A value is struck, or is written, because...
    TAKEN = auto()  # the cell is assigned that value
    CLAIMED = auto()  # the cell has no other value left
    UNSUPPORTED = auto()  # no way to meet the constraint has it
    RULED_OUT = auto()  # no way to meet the constraint has any of the values
    REQUIRED = auto()  # every way to meet the constraint has it
    NAKED = auto()  # it is the last that the cell has
    HIDDEN = auto()  # the constraint needs the value, which has no other place
    NEEDED = auto()  # the cells need the values between them
    PROBED = auto()  # trying it leads to the `cause`
    FAILED = auto()  # it was tried, and failed
    UNIT = auto()  # a learnt clause has no other literal that can hold
    CHOSEN = auto()  # the search chose it; only the notes say more
    # A branch is dead, because...
    NO_VALUE = auto()  # the cell has none left
    TWO_VALUES = auto()  # the cell would have both
    CLASH = auto()  # both cells would have the value
    NO_PLACE = auto()  # the constraint needs a value, and none of its cells can take that
    TOO_FEW = auto()  # the cells have only the values between them
    UNMET = auto()  # the constraint cannot be met
    CLAUSE_BROKEN = auto()  # no literal of a learnt clause holds
    BACKJUMP = auto()  # the cell had no part in the failure, so its other values would fail too
    # The search goes back, because...
    LEARNT = auto()  # one of the literals must hold
    REVERSED = auto()  # its latest choice failed
    RESTART = auto()  # this run has had its share of dead ends


class Literal(NamedTuple):
    """The cell has this value, or has not."""

    cell: int
    value: int
    holds: bool


class Reason(NamedTuple):
    why: Why
    constraint: Constraint | None
    cells: Collection[int]  # those that it rests on
    values: Collection[int] = ()
    cause: "Reason | None" = None
    notes: Sequence["Reason"] = ()  # why a cell has fewer values than its peers alone leave it
    literals: Sequence[Literal] = ()  # of a clause
    clause_number: int | None = None  # that clause's number among the learnt ones


class Phrase(str):
    """A reason in words, which keeps what a replay draws."""

    cells: Collection[int]  # to be shaded
    behind: Collection[int]  # to be shaded faintly: those that an implied sum is derived from
    is_forced: bool  # for a choice: there was no other
    candidates: Collection[int] | None  # for a choice: those that the solver itself saw
    reason: Reason | None  # what it was made from

    def __new__(
        cls,
        text: str,
        cells: Collection[int] = (),
        is_forced: bool = False,
        candidates: Collection[int] | None = None,
        reason: Reason | None = None,
        behind: Collection[int] = (),
    ) -> "Phrase":
        phrase = super().__new__(cls, text)
        phrase.cells, phrase.behind, phrase.is_forced = cells, behind, is_forced
        phrase.candidates, phrase.reason = candidates, reason
        return phrase
