"""A command line as its words, and back, in the quoting of this platform's shells."""

import shlex
import subprocess
import sys
from collections.abc import Iterable


def split_command(text: str) -> list[str]:
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":  # a backslash is part of a path there, and ' is a letter
        words.escape, words.quotes = "", '"'
    return list(words)


def join_command(words: Iterable[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
