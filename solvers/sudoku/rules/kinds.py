"""Rules by name: from their plain-data form, and from `--rules`."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from typing import Any

from solvers.errors import PuzzleError, UsageError, choices
from solvers.sudoku import rules
from solvers.sudoku.rules.base import Rule

KINDS: dict[str, Any] = {
    kind.kind: kind
    for kind in (getattr(rules, name) for name in rules.__all__)
    if hasattr(kind, "kind")
}
WHOLE_GRID = [
    name for name, kind in KINDS.items() if all(f.default is not MISSING for f in fields(kind))
]


def rule_from_json(data: Any, kinds: Mapping[str, Any] = KINDS) -> Rule:
    if not isinstance(data, dict) or not isinstance(name := data.get("kind"), str):
        raise PuzzleError('a rule is an object with a "kind"')
    name = "cage" if name == "killer" and name not in kinds else name
    if name not in kinds:
        raise PuzzleError(f"unknown rule {name[:40]!r}: {choices(name[:40], kinds)}")
    known = {field.name: field for field in fields(kinds[name])}
    given = {key: value for key, value in data.items() if key != "kind"}
    for key in given.keys() - known.keys():
        raise PuzzleError(f"{name} has no {key[:40]!r}: it takes {', '.join(known) or 'nothing'}")
    for key, field in known.items():
        if field.default is MISSING and key not in given:
            raise PuzzleError(f"{name} needs {key!r}")
    rule: Rule = kinds[name](**given)
    return rule


def each_rule(given: str | Rule | Iterable[str | Rule]) -> list[str | Rule]:
    if isinstance(given, str):
        return [name.strip() for name in given.split(",") if name.strip()]
    return [given] if isinstance(given, Rule) else list(given)


def whole_grid(
    given: str | Rule | Iterable[str | Rule], also: Iterable[str] = ()
) -> tuple[Rule, ...]:
    """Rules, or the names of those that need no cells. An error offers the names in `also` too."""
    for each in (given := each_rule(given)):
        if not isinstance(each, Rule) and each not in WHOLE_GRID:
            known = ", ".join([*WHOLE_GRID, *also])
            raise UsageError(f"--rules takes no {each!r}: choose from {known}")
    return tuple(each if isinstance(each, Rule) else KINDS[each]() for each in given)
