"""One partly filled Latin square under many seeds, with and without restarts, as a plot."""

import argparse
from contextlib import suppress
from pathlib import Path
from random import Random

from matplotlib.figure import Figure

from solvers import Grid, Monitor, get_solver
from solvers.rules import NoBoxes

SIZE, BLANKS, SEEDS, MOST = 16, 140, 200, 10_000


class Impatient(Monitor):
    """Stops at so many dead ends and not at a time, so that the plot is the same anywhere."""

    def undo(self, cell: int) -> None:
        super().undo(cell)
        if (self.stats.dead_ends or 0) >= MOST:
            raise TimeoutError


def square(seed: int) -> Grid:
    empty = Grid([0] * SIZE**2, rules=[NoBoxes()])
    full = get_solver("csp:random:luby", seed=seed).solve(empty).solution
    assert full
    blanks = set(Random(seed).sample(range(SIZE**2), BLANKS))
    return empty.with_cells([0 if n in blanks else digit for n, digit in enumerate(full.cells)])


def dead_ends(name: str, grid: Grid, seed: int) -> int:
    with suppress(TimeoutError):
        next(iter(get_solver(name, seed=seed).search(grid, monitor := Impatient())))
    return monitor.stats.dead_ends or 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the picture to write")
    out, grid = parser.parse_args().out, square(1)
    axes = (figure := Figure(figsize=(6, 3.6), layout="constrained")).subplots()
    for label, name in (
        ("no restarts", "csp:arc:random"),
        ("Luby restarts", "csp:arc:random:luby"),
    ):
        counts = [dead_ends(name, grid, seed) for seed in range(SEEDS)]
        unfinished = {n: sum(count >= n for count in counts) / SEEDS for n in range(1, MOST + 1)}
        axes.step(list(unfinished), [100 * share for share in unfinished.values()], label=label)
        print(label, {n: unfinished[n] for n in (10, 100, 1000, MOST)}, sorted(counts)[SEEDS // 2])
    axes.set(xscale="log", xlabel="dead ends", ylabel="seeds still unfinished (%)")
    axes.legend()
    figure.savefig(out, metadata={"Date": None})


if __name__ == "__main__":
    main()
