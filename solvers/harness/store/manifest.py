"""What was compared, how and where."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, NotRequired, TypedDict

from solvers.errors import UsageError, choices
from solvers.formats import Puzzle
from solvers.formats.items import MAX_RULES_TEXT
from solvers.grid import Grid, digits_in_line, grid_of
from solvers.harness.plan import Settings
from solvers.harness.store.environment import Environment
from solvers.harness.store.fingerprints import fingerprint_of
from solvers.harness.validation import checked
from solvers.harness.workers.entrant import Entrant, Record
from solvers.rules.kinds import is_own, rule_from_json
from solvers.rules.stored import StoredRule
from solvers.shapes import Box

FORMAT = 3
PRODUCT = "sudoku-solvers"


class _StoredPuzzle(TypedDict):
    name: str
    box: Box
    cells: str
    solution: str | None
    level: Any  # a caller's own `Puzzle` may hold a number, or None
    rules: NotRequired[list[dict[str, Any]]]
    rules_text: NotRequired[str]


class _Stored(TypedDict):
    settings: dict[str, Any]  # which `Settings` checks
    solvers: dict[str, dict[str, Any]]
    ways: NotRequired[dict[str, Record]]
    environments: list[Environment]
    puzzles: list[_StoredPuzzle]


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    solvers: dict[str, dict[str, Any]]  # each name with that solver's settings
    puzzles: list[Puzzle]
    environments: list[Environment] = field(default_factory=list)
    ways: dict[str, Record] = field(default_factory=dict)  # how each newcomer is called
    entrants: dict[str, Entrant] = field(default_factory=dict)  # not stored: those about to run

    @property
    def planned_runs(self) -> int:
        return len(self.puzzles) * len(self.solvers) * self.settings.runs_per_puzzle

    @property
    def built_in(self) -> list[str]:
        """The solvers that hold no code of a user's. Only the others have a `kind`."""
        return [name for name, settings in self.solvers.items() if "kind" not in settings]

    def check_named(self, name: str | None) -> None:
        if name is not None and name not in self.solvers:
            raise UsageError(f"no solver {name!r} takes part: {choices(str(name), self.solvers)}")

    def to_json(self) -> dict[str, Any]:
        return {
            "product": PRODUCT,
            "format": FORMAT,
            "settings": asdict(self.settings),
            "solvers": self.solvers,
            "ways": self.ways,
            "environments": self.environments,
            "puzzles": [_puzzle_to_json(puzzle) for puzzle in self.puzzles],
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Manifest":
        stored = checked(data, _Stored)
        puzzles = [_puzzle_from_json(puzzle) for puzzle in stored["puzzles"]]
        if not (puzzles and stored["solvers"]):
            raise ValueError(f"it lists no {'solver' if puzzles else 'puzzle'}")
        if len({puzzle.name for puzzle in puzzles}) < len(puzzles):
            raise ValueError("two puzzles have one name")
        settings = Settings(**stored["settings"])
        solvers, ways = stored["solvers"], stored.get("ways", {})
        if data["format"] == 1:  # it had no ways, and a solver's settings said how it was called
            ways = {name: {"format_1": each} for name, each in solvers.items() if "takes" in each}
        return cls(settings, solvers, puzzles, stored["environments"], ways)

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
            before, now = (json.loads(json.dumps(_puzzle_to_json(p))) for p in (stored, puzzle))
            if before.get("rules") != now.get("rules"):
                return f"the rules of puzzle {stored.name} have changed"
            for each in (before, now):  # earlier releases kept all of it
                each["rules_text"] = each.get("rules_text", "")[:MAX_RULES_TEXT]
            if before != now:
                return f"puzzle {stored.name} has changed"
        if len(self.puzzles) != len(new.puzzles):
            return f"the number of puzzles was {len(self.puzzles)}, and is now {len(new.puzzles)}"
        return None

    def solver_difference(self, new: "Manifest", names: Iterable[str]) -> str | None:
        """The first way in which one of these solvers has changed."""
        found = (
            new.entrants[n].difference(self.solvers[n], self.ways.get(n)) for n in sorted(names)
        )
        return next(filter(None, found), None)


def _puzzle_to_json(puzzle: Puzzle) -> dict[str, Any]:
    rules = [
        # A rule of the user's own is its code too.
        rule.to_json() | ({"source": fingerprint_of(type(rule))} if is_own(rule) else {})
        for rule in puzzle.grid.rules
    ]
    extras = {"rules": rules, "rules_text": puzzle.rules_text}
    return {
        "name": puzzle.name,
        "box": puzzle.grid.box,
        "cells": puzzle.grid.line(),
        "solution": puzzle.solution and puzzle.solution.line(),
        "level": puzzle.level,
    } | {key: value for key, value in extras.items() if value}


def _puzzle_from_json(data: _StoredPuzzle) -> Puzzle:
    rules = [
        StoredRule(r) if "source" in r and "kind" in r else rule_from_json(r)
        for r in data.get("rules", ())
    ]
    grid = Grid(digits_in_line(data["cells"]), box=data["box"], rules=rules)
    solution = grid_of(data["solution"], grid) if data["solution"] else None
    return Puzzle(data["name"], grid, solution, data["level"], data.get("rules_text", ""))
