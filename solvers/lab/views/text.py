"""Small helpers for text that people will read."""

import re
from collections.abc import Sequence

from solvers.core.monitor import Stats, counters_of
from solvers.sudoku.grid import Grid, drawn_box
from solvers.sudoku.shapes import box_shapes, in_words


def inline(grid: Grid) -> str:
    """A grid without rules, as arguments for a command."""
    return grid.line() + (f" --box {grid.box[0]}x{grid.box[1]}" if needs_box(grid) else "")


def needs_box(grid: Grid) -> bool:
    return not grid.rules and len(box_shapes(grid.size)) > 1


def printable(text: str) -> str:
    """Spell out control characters, so that a name cannot move the cursor or start a new line."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> str:
    return "\n".join(printable(line.expandtabs()) for line in text.splitlines())


def file_name(text: str, stand_in: str, taken: set[str]) -> str:
    """A short name of safe characters, which joins those `taken`. Some systems ignore case."""
    name = stem = re.sub(r"[^\w-]", stand_in, text).encode()[:120].decode(errors="ignore")
    copies = 1
    while name.casefold() in taken:
        name = f"{stem}{stand_in}{(copies := copies + 1)}"
    taken.add(name.casefold())
    return name


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def first_few(names: Sequence[str], most: int = 8) -> str:
    """As "a, b and 5 more"."""
    rest = [f"{len(names) - most:,} more"] if names[most:] else []
    return in_words([*names[:most], *rest])


def figure(value: float, digits: int = 3) -> str:
    """A number rounded to significant digits, without an exponent unless it is absurd."""
    rounded = float(f"{value:.{digits}g}")
    if rounded >= 1e12:
        return f"{value:.{digits}g}"
    return f"{rounded:,.0f}" if rounded >= 1000 else f"{rounded:.9f}".rstrip("0").rstrip(".")


def count(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else figure(value, 2) or "0"


def duration(seconds: float) -> str:
    for unit, scale in (("µs", 1e6), ("ms", 1e3)):
        if seconds * scale < 999.5:
            return f"{figure(seconds * scale)} {unit}"
    return f"{figure(seconds)} s"


def counters(stats: Stats) -> str:
    counts = {name[:-1].replace("_", " "): count for name, count in counters_of(stats).items()}
    return ", ".join(plural(count, noun) for noun, count in counts.items() if count is not None)


def marked(grid: Grid, cells: set[int]) -> list[str]:
    """The lines of a drawing, with some cells in brackets and without any rules."""
    lines = [list(line) for line in str(grid).splitlines()[: -len(grid.rules) or None]]
    height, width = drawn_box(grid)
    for cell in sorted(cells & set(range(len(grid.cells)))):
        row, column = divmod(cell, grid.size)
        line, at = lines[1 + row + row // height], 2 + 2 * (column + column // width)
        line[at - 1], line[at + 1] = " " if line[at - 1] == "]" else "[", "]"
    return ["".join(line) for line in lines]
