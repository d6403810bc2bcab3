"""Name a notation that is not read, where the readers can only say that the rows do not add up."""

import re
from collections import Counter

_TRIPLE = re.compile(r"(?m)\(\s*\d\d?(\s*,\s*\d\d?){2}\s*\)|^\s*\d\d?([ ,\t]+\d\d?){2}\s*$")
_CANDIDATES = re.compile(r"(?<![\w.,])(?=\d{3})1?2?3?4?5?6?7?8?9?(?![\w.,])")
_BRACKETED = re.compile(r"[|\s]\d?[({]\d(,\d){1,7}[)}][|\s]")
_PLACED = re.compile(r"[.\d]{3}\+\d[.\d+]{3}")
_DOTTED = re.compile(r"((\d,){3,24}\d\.){3}")
_LONE_MARK = re.compile(r"(?<!\S)[^\w\s.*|!:=?-](?!\S)")


def likely_cause(text: str) -> str | None:
    if len(_TRIPLE.findall(text)) >= 8:
        return "these look like coordinates (row, column, digit), which are not read"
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
