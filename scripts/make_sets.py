"""Rebuild the bundled sets in data/: `python scripts/make_sets.py [NAME ...]`."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from solvers import Grid, PropagationSolver
from solvers.lab.puzzles.generate import generate, set_lines

DATA = Path(__file__).resolve().parent.parent / "data"
WORKED_EXAMPLE = "...3..8....79.8..5...2.41...9.81..47.4......6..........1...5.2.534.........7....."


def edge_cases(seed: int) -> Iterator[str]:
    """Spoil a generated puzzle in each way that a solver must cope with."""
    solver = PropagationSolver()
    puzzle, other = (next(generate(size=9, level="medium", seed=seed + n)) for n in (0, 1))
    solution = next(solver.solutions(puzzle))

    def changed(cell: int, digit: int) -> Grid:
        return Grid([digit if index == cell else old for index, old in enumerate(puzzle.cells)])

    given = next(cell for cell, digit in enumerate(puzzle.cells) if digit)
    blank = next(cell for cell in puzzle.peers[given] if not puzzle.cells[cell])
    misled = (
        changed(cell, digit)
        for cell in range(81)
        for digit in range(1, 10)
        if not puzzle.cells[cell] and digit != solution.cells[cell]
    )
    loosened = (changed(cell, 0) for cell in range(81))
    cases = {
        "no solution": next(g for g in misled if solver.solve(g).status == "unsolvable"),
        "several solutions": next(g for g in loosened if solver.count(g, max_solutions=2) == 2),
        "clashing givens": changed(blank, puzzle.cells[given]),
        "full": next(solver.solutions(other)),
        "empty": Grid([0] * 81),
    }
    yield "# level: edge"
    yield from (f"{grid.line()}  # {what}" for what, grid in cases.items())


def standard() -> Iterator[str]:
    for level in ("easy", "medium", "hard"):
        yield from set_lines(18, size=9, level=level, seed=2)
    yield f"{WORKED_EXAMPLE}  # the worked example of the docs"
    yield from edge_cases(seed=2)


def sizes() -> Iterator[str]:
    yield from set_lines(10, size=4, level="easy", seed=1)
    for size in (6, 12, 16, 25):
        for level, count in (("easy", 3), ("medium", 3), ("hard", 4)):
            yield from set_lines(count, size=size, level=level, seed=1)


def ruled() -> Iterator[str]:
    for rules in ("diagonal", "jigsaw", "anti-knight", "killer"):
        for level, count in (("easy", 3), ("medium", 3), ("hard", 4)):
            yield from set_lines(count, size=9, level=level, seed=1, rules=rules)


def nine(count: int, level: str) -> Callable[[], Iterator[str]]:
    return lambda: set_lines(count, size=9, level=level, seed=1)


SETS: dict[str, tuple[str, Callable[[], Iterator[str]]]] = {
    "standard": ("The default: easy, medium and hard, with edge cases", standard),
    "easy": ("Naked singles suffice", nine(100, "easy")),
    "medium": ("Hidden singles are needed", nine(100, "medium")),
    "hard": ("Search is needed", nine(100, "hard")),
    "extreme": ("Hill-climbed against `propagation`, so biased against it", nine(20, "extreme")),
    "sizes": ("4x4, 6x6, 12x12, 16x16 and 25x25", sizes),
    "rules": ("Diagonal, jigsaw, anti-knight and killer", ruled),
    "edge": ("Unsolvable, several solutions, clashing, full and empty", lambda: edge_cases(10)),
}


def text_of(name: str) -> str:
    summary, lines = SETS[name]
    return "\n".join([f"# {summary}", f"# python scripts/make_sets.py {name}", *lines(), ""])


if __name__ == "__main__":
    for name in sys.argv[1:] or SETS:
        (DATA / f"{name}.txt").write_text(text_of(name), encoding="utf-8", newline="\n")
