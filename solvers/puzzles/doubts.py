"""Signs that a setter's puzzle has a rule which stands only in its text, and so was not read."""

from enum import Enum, auto

from solvers.formats.puzzles import Puzzle
from solvers.grid import first_clash


class Doubt(Enum):
    DIFFERS = auto()  # our solution is not the one that it carries
    NOT_UNIQUE = auto()


def doubt_about(puzzle: Puzzle, solution: str | None, count: int | None) -> Doubt | None:
    """`solution` is one that was found, and `count` how many there are, if those are known."""
    grid, carried = puzzle.grid, puzzle.solution
    if not (grid.rules or puzzle.rules_text):
        return None
    if carried:
        pairs = zip(grid.cells, carried.cells, strict=True)
        fits = all(given in (0, digit) for given, digit in pairs) and not first_clash(carried)
        if not fits or solution not in (None, carried.line()):
            return Doubt.DIFFERS
    return Doubt.NOT_UNIQUE if puzzle.rules_text and count not in (None, 1) else None
