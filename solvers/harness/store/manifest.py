"""What was compared, how and where."""

from dataclasses import asdict, dataclass, field
from typing import Any

from solvers.formats import Puzzle
from solvers.grid import grid_of
from solvers.harness.plan import Settings
from solvers.harness.store.environment import Environment

FORMAT = 1
PRODUCT = "sudoku-solvers"


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    solvers: dict[str, dict[str, Any]]  # each name with that solver's settings
    puzzles: list[Puzzle]
    environments: list[Environment] = field(default_factory=list)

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
        puzzles = [
            Puzzle(
                puzzle["name"],
                grid_of(puzzle["cells"], puzzle["box"]),
                puzzle["solution"] and grid_of(puzzle["solution"], puzzle["box"]),
                puzzle["level"],
            )
            for puzzle in data["puzzles"]
        ]
        return cls(Settings(**data["settings"]), data["solvers"], puzzles, data["environments"])

    def difference(self, new: "Manifest") -> str | None:
        """The first way in which `new` is another comparison than this stored one."""
        for key, old in asdict(self.settings).items():
            if (value := getattr(new.settings, key)) != old:
                return f"--{key.replace('_', '-')} was {old}, and is now {value}"
        if self.solvers.keys() != new.solvers.keys():
            return f"the solvers were {','.join(self.solvers)}, and are now {','.join(new.solvers)}"
        for name, settings in self.solvers.items():
            for key in sorted(settings.keys() | new.solvers[name].keys()):
                if (old := settings.get(key)) != (value := new.solvers[name].get(key)):
                    return f"the {key} of solver {name} changed from {old} to {value}"
        for stored, puzzle in zip(self.puzzles, new.puzzles, strict=False):
            if stored.name != puzzle.name:
                return f"puzzle {stored.name} is replaced by {puzzle.name}"
            if stored != puzzle:
                return f"puzzle {stored.name} has changed"
        if len(self.puzzles) != len(new.puzzles):
            return f"the number of puzzles was {len(self.puzzles)}, and is now {len(new.puzzles)}"
        return None
