"""Find the puzzles in JSON, JSON Lines and list literals, once `brackets` has parsed them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any

from solvers.sudoku.formats.decoding import undo_typography
from solvers.sudoku.formats.grids import Assembler
from solvers.sudoku.formats.items import Entry, Flaw, Item, role_of
from solvers.sudoku.formats.lines import LONGEST_ROW
from solvers.sudoku.formats.rows import Row
from solvers.sudoku.formats.setters import detect
from solvers.sudoku.formats.symbols import are_rows, is_cell, mostly_cells
from solvers.sudoku.formats.values import Group, JsonText, Value, check_depth, opened

ReadText = Callable[[list[tuple[int, str]]], Iterable[Item]]

_NINE_BY_NINE = re.compile(r"[0-9.]{81}")
_ABOUT_RULES = re.compile(r"(?i)(rule|constraint)s?")
_INTEGER = re.compile(r"(-?[0-9]{1,9})(\.0)?")
_as_texts = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=str).decode
_role_of = lru_cache(maxsize=1024)(role_of)  # every record has the same keys
_is_rule_key = lru_cache(maxsize=1024)(detect.is_rule_key)


def as_row(group: Group | JsonText) -> Row | None:
    if isinstance(group, JsonText) or group.keys or len(group.values) < 4:
        return None
    if not all(isinstance(value, str) for value in group.values):
        return None
    cells = [value.strip() or "." for value in group.values if isinstance(value, str)]
    return Row(group.line, cells) if mostly_cells(cells) and not are_rows(cells) else None


def items_in(group: Group | JsonText, read_text: ReadText) -> Iterable[Item]:
    if isinstance(group, JsonText):  # a whole grid: any other has been opened
        return [Entry(group.line, group.symbols(), None, None, group.row_lines())]
    if _is_setter_form(group):
        return list(filter(None, [detect.in_object(group.line, _python_data(group))]))
    if group.keys:
        return _with_rules(group, _in_mapping(group, read_text))
    if row := as_row(group):  # too short for a puzzle, it is some other list of numbers
        assembler = Assembler()
        return [*assembler.add(row), *assembler.close()] if _is_puzzle_sized(row.cells) else []
    return _in_list(group, read_text)


def _with_rules(group: Group, found: list[Item]) -> list[Item]:
    """Give a mapping's puzzles its rules in words, and refuse rules in any other form."""
    if any(isinstance(item, Entry) for item in found) and (key := _rule_key(group)):
        cause = f"{key[:30]!r} looks like an extra rule, in a form that is not read"
        return [Flaw(group.line, f"{cause}: docs/rules.md has those that are")]
    about = [_python_data(value) for key, value in group.pairs() if _ABOUT_RULES.fullmatch(key)]
    words = "\n".join(sentence for data in about for sentence in _prose(data) or ())
    for index, item in enumerate(found):
        if words and isinstance(item, Entry) and not item.rules_text:
            found[index] = item._replace(rules_text=words)
    return found


def _is_puzzle_sized(cells: Sequence[str]) -> bool:
    """A 4x4 that has lost a cell is, but not any fifteen numbers."""
    is_damaged = len(cells) == 15 and all(len(cell) == 1 and cell < "5" for cell in cells)
    return is_damaged or len(cells) == 16 or len(cells) > LONGEST_ROW


def _is_setter_form(group: Group) -> bool:
    """Whether this is our own form or that of f-puzzles, whose rows are lists of objects."""
    if not {"cells", "size"}.intersection(group.keys.values()):
        return False
    named = dict(group.pairs())
    if "cells" in named and isinstance(rules := named.get("rules"), Group):
        return rules.closer == "]" and not _prose(_python_data(rules))
    cell = named.get("grid") if "size" in named else None
    for _ in range(2):
        cell = opened(cell.values[0]) if isinstance(cell, Group) and cell.values else None
    return isinstance(cell, Group) and cell.closer == "}"


def _python_data(value: Value) -> Any:
    if isinstance(value, JsonText):  # far quicker than opening it a part at a time
        return _typed(_as_texts(value.text), value.depth, value.line)
    if isinstance(value, str):
        return _scalar(value)
    if value.closer != "}":
        return list(map(_python_data, value.values))
    return {key: _python_data(each) for key, each in value.pairs()}


def _typed(data: Any, depth: int, line: int) -> Any:
    if not isinstance(data, (list, dict)):
        return _scalar(undo_typography(data)) if isinstance(data, str) else data
    check_depth(depth + 1, line)
    if not data:  # as most cells of an f-puzzles grid are
        return data
    if isinstance(data, list):
        return [_typed(each, depth + 1, line) for each in data]
    return {undo_typography(key): _typed(each, depth + 1, line) for key, each in data.items()}


def _scalar(text: str) -> Any:
    """A number is a number, in quotes or not."""
    if number := _INTEGER.fullmatch(text):
        return int(number[1])
    return {"true": True, "false": False, "null": None}.get(text.lower(), text)


def _prose(data: Any) -> list[str] | None:
    """Its sentences, if it holds nothing else. A list that names a rule is no prose."""
    if isinstance(data, str):
        return [data]
    if isinstance(data, dict) and not any(map(_is_rule_key, data)) and "kind" not in data:
        data = list(data.values())
    is_words = isinstance(data, list) and all(isinstance(each, str) for each in data)
    return data if is_words and not any(map(_is_rule_key, data)) else None


def _rule_key(group: Group) -> str | None:
    """A key, at any depth, that names a rule and holds one: not words about it, nor a count."""
    for key, value in group.pairs():
        if _is_rule_key(key) and (data := _python_data(value)):
            is_general = _ABOUT_RULES.fullmatch(key) or key.lower() == "region"
            is_count = type(data) is int and (is_general or key.lower() == "regions")
            if not (is_count or (is_general and _prose(data))):
                return key
        inner = opened(value) if isinstance(value, JsonText) and "{" in value.text else value
        if isinstance(inner, Group) and not _is_setter_form(inner) and (found := _rule_key(inner)):
            return found
    return None


def _in_list(group: Group, read_text: ReadText) -> Iterator[Item]:
    assembler = Assembler()
    texts: list[tuple[int, str]] = []
    # Short words beside a list are names or code, not rows.
    shortest = LONGEST_ROW if any(not isinstance(value, str) for value in group.values) else 0
    cells = (n for n, value in enumerate(group.values) if isinstance(value, str) and is_cell(value))
    if shortest and len(loose := list(cells)) >= 15:
        yield Flaw(group.lines[loose[0]], "these cells stand beside lists: is a bracket missing?")
    for line, value in zip(group.lines, map(opened, group.values), strict=True):
        if not isinstance(value, str):
            if texts:
                yield from read_text(texts)
                texts = []
            if row := as_row(value):
                yield from assembler.add(row)
            else:
                yield from assembler.close()
                yield from items_in(value, read_text)
        elif _NINE_BY_NINE.fullmatch(value) and not texts:
            yield from assembler.close()
            yield Entry(line, value)
        elif len(value) > 11 and (ruled := detect.in_text(line, value)):
            yield from read_text(texts)
            yield ruled
            texts = []
        elif len(value) > max(shortest, 3):
            texts += [(line, part) for part in value.splitlines()]
    yield from assembler.close()
    yield from read_text(texts)


def _in_mapping(group: Group, read_text: ReadText) -> list[Item]:
    puzzles: list[Item] = []
    solutions: list[Item] = []
    doubtful: list[Item] = []  # from short strings, which may be ids
    missing: list[Item] = []
    for line, (key, member) in zip(group.lines, group.pairs(), strict=True):
        value = opened(member)
        if not isinstance(value, str):
            found = list(items_in(value, read_text))
        elif _NINE_BY_NINE.fullmatch(value):
            found = [Entry(line, value)]
        elif len(value) <= 11:
            found = []
        elif ruled := detect.in_text(line, value):
            found = [ruled]
        else:
            found = list(read_text([(line, part) for part in value.splitlines()]))
        if (role := _role_of(key)) == "solution":
            solutions += found
        elif role == "scratch":
            doubtful += [item for item in found if isinstance(item, Entry)]
        elif role == "puzzle":
            puzzles += found
            if not found and not key.endswith("s") and (isinstance(value, str) or as_row(value)):
                what = f"a list of {len(value.values)}" if type(value) is Group else repr(value)
                missing.append(Flaw(line, f"{key}: {what[:32]} is not a puzzle"))
        elif isinstance(value, str) and len(value) <= LONGEST_ROW:
            doubtful += [
                item for item in found if isinstance(item, Entry) or _is_puzzle_sized(value)
            ]
        else:
            puzzles += found
    puzzles = puzzles or missing or doubtful
    if not puzzles or not solutions:
        return puzzles or solutions
    if len(puzzles) == 1:
        solutions = solutions[:1]
    if len(puzzles) != len(solutions):
        return [Flaw(group.line, f"{len(puzzles)} puzzles have {len(solutions)} solutions")]
    return [_paired(*pair) for pair in zip(puzzles, solutions, strict=True)]


def _paired(puzzle: Item, solution: Item) -> Item:
    if not isinstance(puzzle, Entry):
        return puzzle
    return puzzle._replace(solution=solution.symbols) if isinstance(solution, Entry) else solution
