"""A rule of the user's own, read back from a result folder without its class."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from solvers.model.constraints import Constraint, Table
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules.base import Rule


@dataclass(frozen=True, eq=False)
class StoredRule(Rule):
    """It can be named and compared. It is never given to a solver, and could not be met."""

    data: dict[str, Any]

    @property
    def kind(self) -> str:  # type: ignore[override]
        return str(self.data["kind"])

    def __post_init__(self) -> None:
        pass

    def to_json(self) -> dict[str, Any]:
        return self.data

    def broken(self, grid: Grid) -> Sequence[int]:
        return ()

    def constraints(self, grid: Grid) -> Sequence[Constraint]:
        return [Table([0], [])]
