"""What was compared, how and where."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any, NotRequired, TypedDict

from solvers.errors import UsageError, choices
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.problems import problem_from_json
from solvers.lab.harness.store.environment import Environment
from solvers.lab.harness.store.fingerprints import fingerprint_of
from solvers.lab.harness.validation import checked
from solvers.lab.harness.workers.spec import Record, SolverSpec
from solvers.sudoku.formats.puzzles import AnyPuzzle, Puzzle
from solvers.sudoku.grid import Grid, grid_of
from solvers.sudoku.rules import Rule
from solvers.sudoku.rules.kinds import is_own, rule_from_json
from solvers.sudoku.rules.stored import StoredRule
from solvers.sudoku.shapes import Box

FORMAT = 4
PRODUCT = "sudoku-solvers"


class _StoredGrid(TypedDict):
    name: str
    box: Box
    cells: str
    solution: str | None
    level: Any  # a caller's own `Puzzle` may hold a number, or None
    rules: NotRequired[list[dict[str, Any]]]
    rules_text: NotRequired[str]


class _StoredModel(TypedDict):
    name: str
    family: str
    level: Any
    variables: list[dict[str, Any]]
    constraints: list[dict[str, Any]]
    tables: list[str]


class _Stored(TypedDict):
    settings: dict[str, Any]  # which `Settings` checks
    solvers: dict[str, dict[str, Any]]
    ways: NotRequired[dict[str, Record]]
    environments: list[Environment]
    puzzles: list[dict[str, Any]]


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    solvers: dict[str, dict[str, Any]]  # each name with that solver's settings
    puzzles: list[AnyPuzzle]
    environments: list[Environment] = field(default_factory=list)
    ways: dict[str, Record] = field(default_factory=dict)  # how each added solver is called
    specs: dict[str, SolverSpec] = field(default_factory=dict)  # not stored: those about to run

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
            if before | {"rules_text": ""} != now | {"rules_text": ""}:  # no solver reads that
                return f"puzzle {stored.name} has changed"
        if len(self.puzzles) != len(new.puzzles):
            return f"the number of puzzles was {len(self.puzzles)}, and is now {len(new.puzzles)}"
        return None

    def solver_difference(self, new: "Manifest", names: Iterable[str]) -> str | None:
        """The first way in which one of these solvers has changed."""
        found = (new.specs[n].difference(self.solvers[n], self.ways.get(n)) for n in sorted(names))
        return next(filter(None, found), None)


def _puzzle_to_json(puzzle: AnyPuzzle) -> dict[str, Any]:
    if not isinstance(puzzle.grid, Grid):
        labels = {"name": puzzle.name, "family": puzzle.family, "level": puzzle.level}
        return labels | puzzle.grid.to_json()
    data = {"name": puzzle.name, **puzzle.grid.to_json(), "rules_text": puzzle.rules_text}
    for rule, plain in zip(puzzle.grid.rules, data["rules"], strict=True):
        if is_own(rule):  # a rule of the user's own is its code too
            plain["source"] = fingerprint_of(type(rule))
    data = {
        key: value for key, value in data.items() if value or key not in ("rules", "rules_text")
    }
    return data | {"solution": puzzle.solution and puzzle.solution.line(), "level": puzzle.level}


def _puzzle_from_json(plain: dict[str, Any]) -> AnyPuzzle:
    if "variables" in plain:
        labels = checked(plain, _StoredModel)
        model = problem_from_json(plain, _stored_rule)
        return Puzzle(labels["name"], model, level=labels["level"], family=labels["family"])
    data = checked(plain, _StoredGrid)
    grid = problem_from_json(dict(data), _stored_rule)
    assert isinstance(grid, Grid)
    solution = grid_of(data["solution"], grid) if data["solution"] else None
    return Puzzle(data["name"], grid, solution, data["level"], data.get("rules_text", ""))


def _stored_rule(data: dict[str, Any]) -> Rule:
    return StoredRule(data) if "source" in data and "kind" in data else rule_from_json(data)
