"""What a Sudoku `Grid` and a `Model` have in common.

Solving, the workers, the judge, the result folder and the replay use this much and no more.
`values` are what a search yields: a whole number for each variable of the numbered model.
"""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check, no_limit

Answer = TypeVar("Answer")


class Fault(NamedTuple):
    cause: str  # a short label, which faults of one kind share
    message: str
    cells: tuple[int, ...] = ()


class Problem(Generic[Answer]):
    __slots__ = ()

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

    def clash(self) -> Fault | None:
        """What is wrong before any search, such as two equal givens in a row."""
        return None

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """Itself as plain data."""

    @abstractmethod
    def as_line(self, values: Sequence[int]) -> str:
        """Values as a run stores them. PuzzleError if they are not one for each variable."""

    @abstractmethod
    def values_in(self, line: str) -> list[int]:
        """The inverse of `as_line`."""

    def as_text(self, values: Sequence[int]) -> str:
        """Values on one line, for people."""
        return self.as_line(values)
