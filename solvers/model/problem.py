"""What a Sudoku `Grid` and a `Model` have in common.

Solving, the workers, the judge, the result folder and the replay use this much and no more.
`values` are what a search yields: a whole number for each variable of the numbered model.
What is written out here holds for any numbered model, and a `Grid` has better ways for some of it.
"""

import reprlib
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from random import Random
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from solvers.errors import PuzzleError
from solvers.model.constraints import Constraint
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Objective
from solvers.model.pacing import Check, no_limit

Answer = TypeVar("Answer")

NOT_ITS_VALUES = (KeyError, TypeError, ValueError)


class Fault(NamedTuple):
    cause: str  # a short label, which faults of one kind share
    message: str
    cells: tuple[int, ...] = ()


def no_answer(values: object) -> Fault:
    wanted = "a list with one of its whole numbers for each variable"
    return Fault("no value", f"the answer must be {wanted}, not {reprlib.repr(values)}")


class Family(NamedTuple):
    """The problems that are ranked together."""

    name: str  # of a Sudoku's extra rules, if it has any; or of a series of models
    side: int | None = None  # of a Sudoku

    @property
    def cells(self) -> int:
        return (self.side or 0) ** 2

    def __str__(self) -> str:
        return f"{self.side}x{self.side} {self.name}".strip() if self.side else self.name


class Problem(Generic[Answer]):
    __slots__ = ()
    noun: ClassVar[str] = "problem"

    @abstractmethod
    def numbered(
        self, implied: bool = True, check: Check = no_limit, is_named: bool = True
    ) -> NumberedModel:
        """What a general solver gets. It also names each variable and value.

        To name each implied constraint takes time, and only a reader needs it.
        """

    @abstractmethod
    def answer(self, values: Sequence[int]) -> Answer:
        """What the user is given. PuzzleError if the values make no answer."""

    @abstractmethod
    def fault(self, values: Sequence[int]) -> Fault | None:
        """Why the values are no solution, by code that no solver shares."""

    @property
    def objective(self) -> Objective | None:
        """That of the numbered model, if the best solution is wanted and not just any."""
        return None

    def without_objective(self) -> "Problem[Answer]":
        return self

    def clash(self) -> Fault | None:
        """What is wrong before any search, such as two equal givens in a row."""
        return None

    def sees_every_clash(self) -> bool:
        """Whether `clash` finds all that a solver could call one."""
        return True

    def broken_by(self, board: Mapping[int, int]) -> Fault | None:
        """A rule that some variables' values break, if it can say more than its constraints."""
        return None

    def is_obvious(self, group: Constraint) -> bool:
        """Whether it goes without saying that these must differ: a row, say, or a border."""
        return len(group.cells) == 2

    def family(self, series: str) -> Family:
        return Family(series)

    def complexity(self) -> tuple[bool, int, int]:
        """The least is the best to learn from: few variables, then few values, but some choice."""
        sizes = [len(domain) for domain in self.numbered().domains]
        return max(sizes, default=0) < 2, len(sizes), sum(sizes)

    def warm_up_box(self) -> tuple[int, int]:
        """The boxes of the small Sudoku on which a solver is warmed before it gets this."""
        return 2, 3

    def shuffled(self, random: Random) -> "Problem[Answer]":
        """In another order, with its logic unchanged."""
        raise NotImplementedError

    def can_be_shuffled(self) -> bool:
        return True

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Itself as plain data."""

    def own_rules(self) -> dict[str, type]:
        """The classes of the user's own that `to_json` names, and that it takes to read it back."""
        return {}

    def line(self) -> str:
        """Itself as each run stores it. Empty if it is too large for that."""
        return ""

    def named(self, numbers: Sequence[int]) -> dict[Any, Any]:
        """By name. Raises one of `NOT_ITS_VALUES` unless each variable has a value of its own."""
        model = self.numbered()
        pairs = zip(range(len(model.names)), numbers, strict=True)
        return {model.names[x]: model.value_name(x, number) for x, number in pairs}

    def as_line(self, values: Sequence[int]) -> str:
        """Values as a run stores them. PuzzleError if they are not one for each variable."""
        try:
            self.named(values)
        except NOT_ITS_VALUES:
            raise PuzzleError(no_answer(values).message) from None
        return " ".join(str(int(value)) for value in values)

    def values_in(self, line: str) -> list[int]:
        """The inverse of `as_line`."""
        return list(map(int, line.split()))

    def as_text(self, values: Sequence[int]) -> str:
        """Values on one line, for people."""
        model = self.numbered()
        pairs = zip(range(len(model.names)), values, strict=True)
        return " ".join(f"{model.names[x]}={model.value_name(x, value)}" for x, value in pairs)
