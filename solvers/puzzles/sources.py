"""Find the puzzles that a user names: a bundled set, a path, or a puzzle typed inline."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from solvers.errors import UsageError, choices
from solvers.formats import GridLike, Puzzle, as_grid, parse, read_puzzles
from solvers.grid import Box

Source = GridLike | Puzzle | os.PathLike[str]


def bundled_sets() -> dict[str, Path]:
    """The sets lie inside the package when installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    folder = package / "data" if (package / "data").is_dir() else package.parent / "data"
    return {path.stem: path for path in sorted(folder.glob("*.txt"))}


def read_source(
    source: Source, *, box: Box | None = None, limit: int | None = None
) -> Iterator[Puzzle]:
    if isinstance(source, Puzzle):
        return iter([source])
    if isinstance(source, str) and source in (sets := bundled_sets()):
        puzzles = islice(read_puzzles(sets[source], box=box), limit)
        return (replace(puzzle, name=f"{source}:{n}") for n, puzzle in enumerate(puzzles, 1))
    if isinstance(source, os.PathLike) or (isinstance(source, str) and os.path.exists(source)):
        return islice(read_puzzles(source, box=box), limit)
    if not isinstance(source, str):
        return iter([Puzzle("inline:1", as_grid(source))])
    if _is_inline(source):
        return iter([Puzzle("inline:1", parse(source, box=box))])
    raise UsageError(f"no file or set named {source!r}: {choices(source, bundled_sets())}")


def _is_inline(text: str) -> bool:
    """Whether text that names no file or set was meant as a puzzle. This only picks the error."""
    if "\n" in text or len(text) > 255:
        return True
    if re.search(r"[a-z]{4}|\.[a-z]{2,4}$", text):
        return False
    return len(text) >= 12 and sum(char.isalpha() for char in text) < len(text) * 0.7
