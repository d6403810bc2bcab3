"""Tell which strict reader a line, a text or a JSON object is for, if any."""

import json
import re
from collections.abc import Callable
from math import isqrt
from typing import Any
from urllib.parse import unquote

from solvers.errors import PuzzleError
from solvers.sudoku.formats.items import MAX_RULES_TEXT, Flaw, Ruled
from solvers.sudoku.formats.setters import fpuzzles, iss, lzstring, one_line
from solvers.sudoku.formats.setters.draft import Draft, parsing
from solvers.sudoku.formats.symbols import digits_of
from solvers.sudoku.grid import MOST_RULES
from solvers.sudoku.rules.kinds import rule_from_json

_PAYLOAD = re.compile(r"(?:^|f-puzzles\.com/?\?load=|(?:^|[/=])fpuz(?:zles)?)(N4I[^?&#,;\"'\t]*)")
_ISS_LINK = re.compile(
    r"(?i)(?:sudoku-solver/?(?:index\.html)?\?|\?(?=q=\.))(?:[^\s#]*&)?q=([^&#\s]*)"
)
_SITE = re.compile(
    r"(?i)(?:https?://)?[\w.]{0,30}(?:f-puzzles\.com|sudokupad\.app|crackingthecryptic\.com)/\S"
)
# In JSON that no strict reader knows, these would be dropped in silence.
_RULE_KEY = re.compile(
    r"(?i)(is|has|extra|little)?(killer|cage|diagonal|jigsaw|region|windoku|hyper|disjoint|antiking"
    r"|antiknight|nonconsecutive|thermo(meter)?|arrow|sandwich|kropki|xv|whisper|renban|palindrome"
    r"|quadruple|clone|between|greaterthan|inequalities|constraint|rule)"
    r"(sudoku|cage|line|sum|dot|group|map|constraint|\+)?s?"
)
DRAWN_RULE = "+ rule: "


def is_rule_key(key: str) -> bool:
    return bool(_RULE_KEY.fullmatch(re.sub(r"[-_ ]", "", key)))


def in_line(number: int, text: str) -> Ruled | Flaw | None:
    """A link, a payload, or a killer or jigsaw on one line."""
    text = text.strip()
    if text.startswith(DRAWN_RULE):
        cause = "a drawing does not keep its rules: use the JSON form, Grid.json_line()"
        return Flaw(number, cause)
    if payload := _PAYLOAD.search(unquote(text) if "N4I" in text else ""):
        return read(number, _from_payload, payload[1].replace(" ", "+"))
    if link := _ISS_LINK.search(text):
        return read(number, iss.draft_of, unquote(link[1].replace("+", " ")))
    return read(number, one_line.draft_of, text)


def on_a_server(number: int, text: str) -> Flaw | None:
    """For a line that `in_line` does not take: a link to a puzzle that it does not itself hold."""
    if not _SITE.match(text.strip()):
        return None
    if re.search(r"[/=](scl|ctc|scf).{40}", text):
        cause = "SudokuPad's own format holds drawings, not rules: export it from f-puzzles"
        return Flaw(number, cause)
    if re.search(r"load=|[/=]fpuz", text):
        return Flaw(number, "the link is cut short or damaged")
    cause = "this is a short link: only its server knows the puzzle, and the network is never used"
    return Flaw(number, f"{cause}; open it, and save the long link")


def starts_iss(text: str) -> bool:
    return bool(iss.START.match("".join(text[:300].split())))


def in_text(number: int, text: str) -> Ruled | Flaw | None:
    """For a text with ends of its own: a string in JSON, or a field of a table."""
    return read(number, iss.draft_of, text) if starts_iss(text) else in_line(number, text)


def in_object(number: int, data: dict[str, Any]) -> Ruled | Flaw | None:
    return read(number, _own if "cells" in data else fpuzzles.draft_of, data)


def _from_payload(payload: str) -> Draft:
    text = lzstring.decompressed(payload)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        raise PuzzleError("the link is damaged: it does not unpack to JSON") from None
    return fpuzzles.draft_of(data)


def _own(data: dict[str, Any]) -> Draft:
    """Our own form, which `Grid.json_line` writes."""
    for key in data.keys() - {"rules"}:
        if data[key] and is_rule_key(key):
            raise PuzzleError(f'{key!r} looks like a rule: it belongs in the list of "rules"')
    with parsing('the "cells" of this puzzle'):
        cells = _digits(data["cells"])
        draft = Draft(isqrt(len(cells)), box=data.get("box"))
        draft.give(cells)
    with parsing('the "solution" of this puzzle'):
        draft.solution = _digits(data["solution"]) if data.get("solution") else ()
    draft.text = str(data.get("words") or "")
    draft.doubts = [str(data["drawings"])[:MAX_RULES_TEXT]] if data.get("drawings") else []
    draft.add(map(rule_from_json, data["rules"][: MOST_RULES + 1]))
    return draft


def _digits(cells: Any) -> tuple[int, ...]:
    if not isinstance(cells, str):
        cells = [str(cell) for row in cells for cell in (row if isinstance(row, list) else [row])]
    if not 16 <= len(cells) <= 625 or isqrt(len(cells)) ** 2 != len(cells):
        raise PuzzleError(f"found {len(cells)} cells, which make no square grid from 4x4 to 25x25")
    return digits_of(cells)


def read(number: int, reader: Callable[..., Draft | None], *parts: object) -> Ruled | Flaw | None:
    """What one of the strict readers makes of these parts of a line."""
    try:
        if not (draft := reader(*parts)):
            return None
        grid = draft.grid()
        is_solved = draft.solution and all(draft.solution)
        solution = grid.with_cells(draft.solution) if is_solved else None
    except PuzzleError as error:
        return Flaw(number, str(error))
    return Ruled(number, grid, solution, draft.text, list(dict.fromkeys(draft.doubts)))
