"""`fast-csp` on large grids, on N queens, and at work in `generate` and `diagnose`."""

import argparse
import json
import logging
from itertools import combinations
from pathlib import Path
from random import Random
from statistics import geometric_mean, median

from benchmarks.measure import Targets, memory_growth, side_by_side
from solvers import (
    FastCspSolver,
    Grid,
    MiniZincSolver,
    Model,
    diagnose,
    generate,
    get_solver,
    parse,
)
from solvers.rules import AllDifferent, Table

COUNTING = "import solvers; solvers.get_solver('fast-csp').count('.' * 81, max_solutions={})"


def queens(size: int) -> Model:
    rows = range(size)
    safe = {d: [(a, b) for a in rows for b in rows if abs(a - b) != d] for d in rows}
    pairs = [Table([x, y], safe[y - x]) for x, y in combinations(rows, 2)]
    return Model(dict.fromkeys(rows, rows), [AllDifferent(rows), *pairs])


def spoilt(grid: Grid, random: Random) -> list[Grid]:
    """With one wrong digit that clashes with no given, and with one rule less."""
    solution, found = get_solver("fast-csp").solve(grid, timeout=1).solution, []
    for _ in range(50 if solution else 0):
        cells, cell = list(grid.cells), random.randrange(len(grid.cells))
        cells[cell] = random.randint(1, grid.size)
        if (
            solution
            and cells[cell] != solution.cells[cell]
            and not grid.with_cells(cells).clashes()
        ):
            found = [grid.with_cells(cells)]
            break
    if loose := [rule for rule in grid.rules if not rule.replaces_boxes]:
        gone = random.choice(loose)
        found.append(Grid(grid.cells, box=grid.box, rules=[r for r in grid.rules if r != gone]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path, help="the JSON Lines of benchmarks.rules")
    path, targets = parser.parse_args().puzzles, Targets()
    logging.disable()
    (fast := get_solver("fast-csp")).prepare()
    large = list(generate(20, 25, clues=281, seed=1))
    ours, theirs = side_by_side(large, fast.solve, get_solver("sat").solve)
    ratio = geometric_mean(a / b for a, b in zip(ours, theirs, strict=True))
    targets.at_most("25x25, over sat", ratio, 1, f"in all {sum(ours) / sum(theirs):.2f}")
    ours, theirs = side_by_side([queens(12)], FastCspSolver().count, MiniZincSolver().count)
    targets.at_most("12 queens, over Gecode", ours[0] / theirs[0], 2, f"{ours[0]:.2f} s")
    targets.at_most("memory at ten times the solutions", memory_growth(COUNTING, 20_000), 1.05)
    for level in ("easy", "medium", "hard"):
        killers = generate(9, level=level, rules="killer", seed=1)
        (seconds,) = side_by_side([killers] * 9, next)
        targets.at_most(f"median seconds to generate a killer, {level}", median(seconds), 0.5)
    listed, random = map(json.loads, path.read_text(encoding="utf-8").splitlines()), Random(0)
    quick = (p for p in listed if p["must_read"] and p["iss_ms"] is not None and p["iss_ms"] < 1000)
    faulty = [each for puzzle in quick for each in spoilt(parse(puzzle["text"]), random)]
    share = 100 * sum(not diagnose(grid, timeout=1).unknown for grid in faulty) / len(faulty)
    targets.at_least("% of spoilt puzzles diagnosed in a second", share, 90, f"of {len(faulty)}")
    targets.finish()


if __name__ == "__main__":
    main()
