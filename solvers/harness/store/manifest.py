"""What was compared, how and where."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, TypedDict

from solvers.formats import Puzzle
from solvers.grid import Box, grid_of
from solvers.harness.plan import Settings
from solvers.harness.store.environment import Environment
from solvers.harness.validation import checked

FORMAT = 2
PRODUCT = "sudoku-solvers"


class _StoredPuzzle(TypedDict):
    name: str
    box: Box
    cells: str
    solution: str | None
    level: Any  # a caller's own `Puzzle` may hold a number, or None


class _Stored(TypedDict):
    settings: dict[str, Any]  # which `Settings` checks
    solvers: dict[str, dict[str, Any]]
    environments: list[Environment]
    puzzles: list[_StoredPuzzle]


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    solvers: dict[str, dict[str, Any]]  # each name with that solver's settings
    puzzles: list[Puzzle]
    environments: list[Environment] = field(default_factory=list)
    # What each solver's options were, if a folder is older than they are. Not stored.
    defaults: dict[str, dict[str, Any]] = field(default_factory=dict)

    @property
    def planned_runs(self) -> int:
        return len(self.puzzles) * len(self.solvers) * self.settings.runs_per_puzzle

    def of_kind(self, *kinds: str) -> list[str]:
        """The outside solvers that are a `class`, a `function` or a `program`."""
        return [name for name, given in self.solvers.items() if given.get("kind") in kinds]

    def to_json(self) -> dict[str, Any]:
        return {
            "product": PRODUCT,
            "format": FORMAT,
            "settings": asdict(self.settings),
            "solvers": self.solvers,
            "environments": self.environments,
            "puzzles": [
                {
                    "name": puzzle.name,
                    "box": puzzle.grid.box,
                    "cells": puzzle.grid.line(),
                    "solution": puzzle.solution and puzzle.solution.line(),
                    "level": puzzle.level,
                }
                for puzzle in self.puzzles
            ],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Manifest":
        stored = checked(data, _Stored)
        puzzles = [
            Puzzle(
                puzzle["name"],
                grid_of(puzzle["cells"], puzzle["box"]),
                grid_of(puzzle["solution"], puzzle["box"]) if puzzle["solution"] else None,
                puzzle["level"],
            )
            for puzzle in stored["puzzles"]
        ]
        if not (puzzles and stored["solvers"]):
            raise ValueError(f"it lists no {'solver' if puzzles else 'puzzle'}")
        if len({puzzle.name for puzzle in puzzles}) < len(puzzles):
            raise ValueError("two puzzles have one name")
        settings = Settings(**stored["settings"])
        return cls(settings, stored["solvers"], puzzles, stored["environments"])

    def difference(self, new: "Manifest") -> str | None:
        """The first way, the solvers' settings aside, in which `new` is another comparison."""
        for key, old in asdict(self.settings).items():
            if (value := getattr(new.settings, key)) != old:
                return f"--{key.replace('_', '-')} was {old}, and is now {value}"
        if self.solvers.keys() != new.solvers.keys():
            return f"the solvers were {','.join(self.solvers)}, and are now {','.join(new.solvers)}"
        for stored, puzzle in zip(self.puzzles, new.puzzles, strict=False):
            if stored.name != puzzle.name:
                return f"puzzle {stored.name} is replaced by {puzzle.name}"
            if stored != puzzle:
                return f"puzzle {stored.name} has changed"
        if len(self.puzzles) != len(new.puzzles):
            return f"the number of puzzles was {len(self.puzzles)}, and is now {len(new.puzzles)}"
        return None

    def solver_difference(self, new: "Manifest", names: Iterable[str]) -> str | None:
        """The first setting of one of these solvers that has changed."""
        for name in sorted(names):
            before, now = new.defaults.get(name, {}) | self.solvers[name], new.solvers[name]
            for key in sorted(before.keys() | now.keys()):
                if (old := before.get(key)) != (value := now.get(key)):
                    return f"the {key} of solver {name} changed from {old} to {value}"
        return None
