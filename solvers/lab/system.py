"""Where Windows and the other systems differ on commands and file names."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable


def split_command(text: str) -> list[str]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # a backslash is part of a path there, and ' is a letter
        words.escape, words.quotes = "", '"'
    return list(words)


def join_command(words: Iterable[str]) -> str:
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    """In double quotes where that is safe, since every shell reads those alike."""
    if re.fullmatch(r"[\w+=:,./-]+", word):
        return word
    if sys.platform == "win32":  # backslashes count only before a quote
        return '"' + re.sub(r'(\\*)("|$)', lambda m: m[1] * 2 + ('\\"' if m[2] else ""), word) + '"'
    return shlex.quote(word) if re.search(r'["$`\\!]', word) else f'"{word}"'


def program_named(name: str) -> str | None:
    """On Windows, `./solver` means solver.exe too."""
    endings = os.environ.get("PATHEXT", "").split(";") if sys.platform == "win32" else []
    return next(filter(None, (shutil.which(name + ending) for ending in [*endings, ""])), None)


def is_path(name: str | os.PathLike[str]) -> bool:
    """Windows drops the dots at the end of a name, and so takes an empty grid for a folder."""
    last = os.path.basename(name)
    is_trimmed = sys.platform == "win32" and last.endswith(".") and last not in (".", "..")
    return os.path.exists(name) and not is_trimmed
