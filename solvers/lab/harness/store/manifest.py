"""What was compared, how and where."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any, NotRequired, TypedDict

from solvers.errors import UsageError, choices
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.problems import problem_from_json
from solvers.lab.harness.store.environment import Environment
from solvers.lab.harness.store.fingerprints import fingerprint_of
from solvers.lab.harness.validation import checked
from solvers.lab.harness.workers.spec import Record, SolverSpec
from solvers.lab.puzzles.stock import with_its_origin
from solvers.model.instance import Instance
from solvers.model.objective import Objective
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules import Rule
from solvers.sudoku.rules.kinds import rule_from_json
from solvers.sudoku.rules.stored import StoredRule

FORMAT = 7
PRODUCT = "sudoku-solvers"


class _Labels(TypedDict):
    """What stands beside the fields of the problem itself."""

    name: str
    level: Any  # a caller's own `Puzzle` may hold a number, or None
    solution: NotRequired[str | None]
    rules_text: NotRequired[str]
    family: NotRequired[str]
    parameters: NotRequired[dict[str, float]]
    source: NotRequired[tuple[str, ...]]


class _Stored(TypedDict):
    settings: dict[str, Any]  # which `Settings` checks
    solvers: dict[str, dict[str, Any]]
    ways: NotRequired[dict[str, Record]]
    late: NotRequired[list[str]]
    by: NotRequired[str]
    environments: list[Environment]
    puzzles: list[dict[str, Any]]


@dataclass(frozen=True)
class Manifest:
    settings: Settings
    solvers: dict[str, dict[str, Any]]  # each name with that solver's settings
    instances: list[Instance]
    environments: list[Environment] = field(default_factory=list)
    ways: dict[str, Record] = field(default_factory=dict)  # how each added solver is called
    late: list[str] = field(default_factory=list)  # solvers that were timed after the others
    by: str = "time"  # the measure that a report goes by, unless it is given another
    specs: dict[str, SolverSpec] = field(default_factory=dict)  # not stored: those about to run

    @property
    def planned_runs(self) -> int:
        return len(self.instances) * len(self.solvers) * self.settings.runs_per_puzzle

    @cached_property
    def grids(self) -> dict[str, Grid]:
        """The Sudokus by name, for what only those have: a drawing, clues and a setter's words."""
        problems = {each.name: each.problem for each in self.instances}
        return {name: each for name, each in problems.items() if isinstance(each, Grid)}

    @property
    def objectives(self) -> dict[str, Objective]:
        """Of the problems that are optimised, by name."""
        instances = [] if self.settings.all_solutions else self.instances
        return {each.name: goal for each in instances if (goal := each.problem.objective)}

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
            "late": self.late,
            "by": self.by,
            "environments": self.environments,
            "puzzles": list(map(_instance_to_json, self.instances)),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Manifest":
        stored = checked(data, _Stored)
        puzzles = [_instance_from_json(each, data["format"]) for each in stored["puzzles"]]
        if not (puzzles and stored["solvers"]):
            raise ValueError(f"it lists no {'solver' if puzzles else 'puzzle'}")
        if len({puzzle.name for puzzle in puzzles}) < len(puzzles):
            raise ValueError("two puzzles have one name")
        settings = Settings(**stored["settings"])
        solvers, ways = stored["solvers"], stored.get("ways", {})
        if data["format"] == 1:  # it had no ways, and a solver's settings said how it was called
            ways = {name: {"format_1": each} for name, each in solvers.items() if "takes" in each}
        late, by = stored.get("late", []), stored.get("by", "time")
        return cls(settings, solvers, puzzles, stored["environments"], ways, late, by)

    def difference(self, new: "Manifest") -> str | None:
        """The first way, the solvers' settings aside, in which `new` is another comparison."""
        for key, old in asdict(self.settings).items():
            if (value := getattr(new.settings, key)) != old:
                return f"--{key.replace('_', '-')} was {old}, and is now {value}"
        joined = {name for name, spec in new.specs.items() if spec.is_of_a_class}
        if self.solvers.keys() | joined != new.solvers.keys():
            return f"the solvers were {','.join(self.solvers)}, and are now {','.join(new.solvers)}"
        for stored, puzzle in zip(self.instances, new.instances, strict=False):
            if stored.name != puzzle.name:
                return f"puzzle {stored.name} is replaced by {puzzle.name}"
            before, now = _contents(stored), _contents(puzzle)
            if before.get("rules") != now.get("rules"):
                return f"the rules of puzzle {stored.name} have changed"
            if before != now:
                is_coded = ".py:" in "".join(puzzle.source)
                hint = " (if its code loops over a set, sort that)" if is_coded else ""
                return f"puzzle {stored.name} has changed{hint}"
        if len(self.instances) != len(new.instances):
            return (
                f"the number of puzzles was {len(self.instances)}, and is now {len(new.instances)}"
            )
        return None

    def changed_solvers(self, new: "Manifest") -> dict[str, str]:
        """Each with the first way in which it has changed."""
        found = {n: new.specs[n].difference(s, self.ways.get(n)) for n, s in self.solvers.items()}
        return {name: difference for name, difference in found.items() if difference}


def _instance_to_json(instance: Instance) -> dict[str, Any]:
    data = instance.problem.to_json()
    if own := instance.problem.own_rules():  # a rule of the user's own is its code too
        for rule in (rule for rule in data["rules"] if rule["kind"] in own):
            rule["source"] = fingerprint_of(own[rule["kind"]])
    labels = {
        "rules_text": instance.rules_text,
        "family": instance.series,
        "parameters": dict(instance.parameters),
        "source": instance.source,
    }
    given = {key: value for key, value in labels.items() if value}
    solution = instance.solution and instance.solution.line()
    return {"name": instance.name, "level": instance.level, "solution": solution, **given, **data}


def _instance_from_json(data: dict[str, Any], format: int) -> Instance:
    labels, problem = checked(data, _Labels), problem_from_json(data, _stored_rule)
    line = labels.get("solution")
    instance = Instance(
        labels["name"],
        problem,
        problem.answer(problem.values_in(line)) if line else None,
        labels["level"],
        labels.get("rules_text", ""),
        labels.get("family", ""),
        tuple(labels.get("parameters", {}).items()),
        labels.get("source", ()),
    )
    return with_its_origin(instance) if format == 4 else instance


def _contents(instance: Instance) -> dict[str, Any]:
    """All of it that bears on a run or a ranking, as a folder would give it back."""
    bare = instance._replace(rules_text="", parameters=(), source=())
    contents = dict(json.loads(json.dumps(_instance_to_json(bare))))
    for constraint in contents.get("constraints", ()):
        constraint.pop("count", None)  # its table says the same, and not every folder has both
    return contents


def _stored_rule(data: dict[str, Any]) -> Rule:
    return StoredRule(data) if "source" in data and "kind" in data else rule_from_json(data)
