"""Name a notation that is not read, where the readers can only say that the rows do not add up."""

import os
import re
from collections import Counter

from solvers.model.foreign import ADVICE
from solvers.sudoku.formats.rows import ASIDE

COORDINATES = "these look like coordinates (row, column, digit), which are not read"
MINIZINC = f"this is a MiniZinc model, which is not read: {ADVICE}"
_SOLVE_ITEM = re.compile(r"(?m)^ *solve\b.{0,200}\b(satisfy|minimize|maximize)\b")
_LANGUAGES = {".mzn": "a MiniZinc model", ".lp": "an answer set program or an LP", ".py": "Python"}
_PART = r"""["']?(?:[A-Za-z]?\d\d?|[A-Za-z])["']?"""
_OPEN, _NEXT, _CLOSE = r"[(\[{<]\s*+(?:[A-Za-z]\w++[\s,]++)?", rf"[\s,;]++{_PART}", r"\s*+[)\]}>]"
_TRIPLE = re.compile(rf"(?m){_OPEN}{_PART}({_NEXT}){{2}}{_CLOSE}|^\s*\d\d?([ ,\t]+\d\d?){{2}}\s*$")
# Too few numbers for a row, in brackets of their own; or any number of them, and a full stop.
_FACT = re.compile(rf"{_OPEN}{_PART}(?:({_NEXT}){{1,2}}{_CLOSE}|({_NEXT})++{_CLOSE}\s*+\.)")
_CANDIDATES = re.compile(r"(?<![\w.,])(?=\d{3})1?2?3?4?5?6?7?8?9?(?![\w.,])")
_BRACKETED = re.compile(r"[|\s]\d?[({]\d(,\d){1,7}[)}][|\s]")
_PLACED = re.compile(r"[.\d]{3}\+\d[.\d+]{3}")
_DOTTED = re.compile(r"((\d,){3,24}\d\.){3}")
_LONE_MARK = re.compile(r"(?<!\S)[^\w\s.*|!:=?-](?!\S)")


def is_coordinates(line: str) -> bool:
    return bool(_FACT.search(ASIDE.sub("", line)))


def about_code(file: str) -> str:
    """To add to an error about a file of code, which is read only for a grid written out in it."""
    if not (language := _LANGUAGES.get(suffix := os.path.splitext(file)[1].lower())):
        return ""
    advice = f"to run it, name its Model as in {file}:model" if suffix == ".py" else ADVICE
    return f"this is {language}, in which only a Sudoku's digits are looked for: {advice}"


def likely_cause(text: str) -> str | None:
    if _SOLVE_ITEM.search(text):
        return MINIZINC
    lines = sum(bool(line.strip()) for line in text.splitlines())
    if len(_TRIPLE.findall(text)) >= min(8, lines) > 0:
        return COORDINATES
    is_spaced = len(re.findall(r"\s\d\s", text)) >= 8
    if (is_spaced and len(_CANDIDATES.findall(text)) >= 8) or _BRACKETED.search(text):
        return "these look like pencil marks, which are not read: keep only the givens"
    if _PLACED.search(text):
        return "a + marks a placed digit, as in HoDoKu's pencil marks, and is not read: remove it"
    if _DOTTED.search(text):
        return "a dot seems to separate the rows, but . is a blank: use commas or new lines"
    for mark, count in Counter(_LONE_MARK.findall(text)).most_common(1):
        if count >= 16 and is_spaced:
            return f"{mark!r} is an unknown blank: write . or 0"
    return None
