"""Why a value was struck, or a branch is dead. It is data, which wording.py puts into words."""

from collections.abc import Collection, Sequence
from enum import Enum, unique
from typing import NamedTuple

from solvers.model.constraints import Constraint


@unique
class Why(Enum):
    """Each value is the sentence that wording.py fills in from the fields of a `Reason`."""

    # A value is struck, or is written, because...
    TAKEN = "{cells} is {values}"
    CLAIMED = "{cells} can only be {values}"
    UNSUPPORTED = "{constraint} leaves no room for that"
    RULED_OUT = "{constraint} rules out {values}"
    REQUIRED = "{constraint} needs it"
    NAKED = "it is the {variable}'s only candidate"
    HIDDEN = "{values} fits nowhere else in {constraint}"
    NEEDED = "{cells} need {values} between them"
    PROBED = "with {values} there, it would follow that {cause}"
    FAILED = "that was tried, and failed"
    UNIT = "the clause learnt at step {{source}} ({literals}) has no other way left to hold"
    PRUNED = "the inference function says so"
    PRUNED_FOR = "the inference function says so, because of {constraint}"
    CHOSEN = ""  # the search chose it, and only the notes say more
    # A branch is dead, because...
    NO_VALUE = "{cells} has no candidate"
    TWO_VALUES = "{cells} cannot be both {values}"
    CLASH = "{cells} both hold {values} in {constraint}"
    NO_PLACE = "{values} has no place left in {constraint}"
    TOO_FEW = "{cells} have only {values} between them"
    UNMET = "{constraint} cannot be met"
    CLAUSE_BROKEN = "the clause learnt at step {{source}} ({literals}) has no way left to hold"
    BACKJUMP = "no other {value} in {cells} would mend that"  # it had no part in the failure
    # The search goes back, because...
    LEARNT = "Learnt: {literals}"
    REVERSED = "So {literals}"  # its latest decision failed
    RESTART = "Restart, as this run has had its share of dead ends"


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
