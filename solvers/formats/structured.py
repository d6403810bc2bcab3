"""JSON, JSON Lines and list literals. One small parser reads them all, since they differ only in
details that do not matter here. It keeps line numbers, and evaluates nothing."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from solvers.formats.decoding import Lines, plain
from solvers.formats.grids import Assembler
from solvers.formats.items import (
    MAX_NESTING,
    PUZZLE_NAME,
    SCRATCH_NAME,
    SOLUTION_NAME,
    Entry,
    Item,
    Problem,
    Unreadable,
)
from solvers.formats.lines import LONGEST_ROW
from solvers.formats.rows import Row
from solvers.formats.setters import detect
from solvers.formats.symbols import mostly_cells

OPENING = re.compile(
    r"""\s*(?:[\w .:*,\[\]<>]{1,80}=[^\[{"']{0,80}|[\w.]{1,30}\()?"""  # board = np.array(
    r"""(?:\{|\[\s*(?:$|[\[({"'#]|[\w.*-]{1,5}\s*,|[\d.-]{1,4}\s+[\d-]))"""
    r"""|\s*\w{1,80}\s*=\s*\(\s*(?:$|[\[("'])"""  # a tuple, or strings to be joined
)
_TOKEN = re.compile(
    r""""(?:[^"\\]++|\\.)*+"?|'(?:[^'\\]++|\\.)*+'?|(?:#|//|%).*|[^][{}(),;:\s"'#]+|[^\s,;]"""
)
_CLOSERS = {"[": "]", "{": "}", "(": ")"}


@dataclass(slots=True)
class Group:
    """A list or a mapping."""

    line: int
    closer: str = ""
    values: list["Group | str"] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    keys: dict[int, str] = field(default_factory=dict)


ReadText = Callable[[list[tuple[int, str]]], list[Item]]


def parse(number: int, text: str, more: Lines | None) -> Group | Problem:
    """Parse a line, and take lines from `more` until every bracket is closed."""
    stack = [Group(number)]
    while True:
        for match in _TOKEN.finditer(text):
            token, group = match[0], stack[-1]
            if token in "]})":
                if token != group.closer:
                    return Problem(number, f"{token!r} closes no bracket")
                stack.pop()
            elif token == ":":
                if group.closer == "}" and group.values and isinstance(group.values[-1], str):
                    group.lines.pop()
                    group.keys[len(group.lines)] = str(group.values.pop())
            elif not token.startswith(("#", "//", "%")):
                value = Group(number, _CLOSERS[token]) if token in _CLOSERS else _unquoted(token)
                group.values.append(value)
                group.lines.append(number)
                if isinstance(value, Group):
                    stack.append(value)
                if len(stack) > MAX_NESTING + 1:
                    raise Unreadable(number, f"brackets nest deeper than {MAX_NESTING}")
        if len(stack) == 1:
            return stack[0]
        if more:
            more.load_whole(number)
        if not more or not (following := next(iter(more), None)):
            return Problem(
                stack[-1].line, f"a bracket is never closed: {stack[-1].closer!r} is missing"
            )
        number, text = following[0], plain(following[1])


def _unquoted(token: str) -> str:
    if token[0] not in "\"'":
        return token
    try:
        return plain(json.loads(f'"{token[1:-1]}"')) if "\\" in token else token[1:-1]
    except ValueError:
        return token[1:-1]


def as_row(group: Group) -> Row | None:
    cells = [value.strip() or "." for value in group.values if isinstance(value, str)]
    if group.keys or len(cells) != len(group.values) or len(cells) < 4 or not mostly_cells(cells):
        return None
    if {len(cell) for cell in cells} == {len(cells)}:  # rows as strings, not cells
        return None
    return Row(group.line, cells)


def items_in(group: Group, read_text: ReadText) -> list[Item]:
    if group.keys:
        if _is_strict(group):
            return list(filter(None, [detect.in_object(group.line, _plain_data(group))]))
        found = _in_mapping(group, read_text)
        if any(isinstance(item, Entry) for item in found) and (key := _rule_key(group)):
            cause = f"{key[:30]!r} looks like an extra rule, in a form that is not read"
            return [Problem(group.line, f"{cause}: docs/rules.md has those that are")]
        return found
    if row := as_row(group):  # too short for a puzzle, it is some other list of numbers
        whole = len(row.cells) == 16 or len(row.cells) > LONGEST_ROW
        assembler = Assembler()
        return [*assembler.add(row), *assembler.close()] if whole else []
    return list(_in_list(group, read_text))


def _is_strict(group: Group) -> bool:
    """Whether this is our own form or that of f-puzzles, whose rows are lists of objects."""
    named = {
        key: group.values[index] for index, key in group.keys.items() if index < len(group.values)
    }
    if "cells" in named and isinstance(rules := named.get("rules"), Group):
        return rules.closer == "]"
    cell = named.get("grid") if "size" in named else None
    for _ in range(2):
        cell = cell.values[0] if isinstance(cell, Group) and cell.values else None
    return isinstance(cell, Group) and cell.closer == "}"


def _plain_data(value: Group | str) -> Any:
    if isinstance(value, str):
        is_number = re.fullmatch(r"-?[0-9]{1,9}", value)
        return (
            int(value)
            if is_number
            else {"true": True, "false": False, "null": None}.get(value.lower(), value)
        )
    if value.closer != "}":
        return [_plain_data(each) for each in value.values]
    return {value.keys.get(n, ""): _plain_data(each) for n, each in enumerate(value.values)}


def _rule_key(group: Group) -> str | None:
    """A key, at any depth, that names a rule and holds something. Rules in prose are no data."""
    for index, value in enumerate(group.values):
        key, is_group = group.keys.get(index, ""), isinstance(value, Group)
        is_prose = not is_group and bool(re.fullmatch(r"(?i)(rule|constraint)s?|region", key))
        if key and detect.is_rule_key(key) and not is_prose and _plain_data(value):
            return key
        if isinstance(value, Group) and not _is_strict(value) and (inner := _rule_key(value)):
            return inner
    return None


def _in_list(group: Group, read_text: ReadText) -> Iterator[Item]:
    assembler = Assembler()
    texts: list[tuple[int, str]] = []
    # Short words beside a list are names or code, not rows.
    shortest = LONGEST_ROW if any(isinstance(value, Group) for value in group.values) else 0
    for line, value in zip(group.lines, group.values, strict=True):
        if isinstance(value, str):
            if len(value) > 11 and (ruled := detect.in_text(line, value)):
                yield from read_text(texts)
                yield ruled
                texts = []
                continue
            texts += [(line, part) for part in value.splitlines() if len(value) > shortest]
            continue
        if texts:
            yield from read_text(texts)
            texts = []
        if row := as_row(value):
            yield from assembler.add(row)
        else:
            yield from assembler.close()
            yield from items_in(value, read_text)
    yield from assembler.close()
    yield from read_text(texts)


def _in_mapping(group: Group, read_text: ReadText) -> list[Item]:
    puzzles: list[Item] = []
    solutions: list[Item] = []
    doubtful: list[Item] = []  # from short strings, which may be ids
    missing: list[Item] = []
    for index, (line, value) in enumerate(zip(group.lines, group.values, strict=True)):
        key = group.keys.get(index, "")
        if isinstance(value, Group):
            found = items_in(value, read_text)
        elif len(value) > 11 and (ruled := detect.in_text(line, value)):
            found = [ruled]
        else:
            found = read_text([(line, part) for part in value.splitlines()]) if value[11:] else []
        if SOLUTION_NAME.fullmatch(key):
            solutions += found
        elif SCRATCH_NAME.fullmatch(key):
            doubtful += [item for item in found if isinstance(item, Entry)]
        elif PUZZLE_NAME.fullmatch(key):
            puzzles += found
            if not found and not key.endswith("s") and (isinstance(value, str) or as_row(value)):
                what = (
                    repr(value[:30]) if isinstance(value, str) else f"a list of {len(value.values)}"
                )
                missing.append(Problem(line, f"{key}: {what} is not a puzzle"))
        elif isinstance(value, str) and len(value) <= LONGEST_ROW:
            doubtful += [item for item in found if isinstance(item, Entry)]
        else:
            puzzles += found
    puzzles = puzzles or missing or doubtful
    if not puzzles or not solutions:
        return puzzles or solutions
    if len(puzzles) == 1:
        solutions = solutions[:1]
    if len(puzzles) != len(solutions):
        return [Problem(group.line, f"{len(puzzles)} puzzles have {len(solutions)} solutions")]
    return [_paired(*pair) for pair in zip(puzzles, solutions, strict=True)]


def _paired(puzzle: Item, solution: Item) -> Item:
    if not isinstance(puzzle, Entry):
        return puzzle
    return puzzle._replace(solution=solution.symbols) if isinstance(solution, Entry) else solution
