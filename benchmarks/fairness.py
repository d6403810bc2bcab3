"""A ratio in a comparison is that of a plain loop, whoever else runs."""

from statistics import geometric_mean, median

from benchmarks.measure import COMMAND, Targets, bundled, whole_process
from solvers import Grid, compare, get_solver

PAIR = ("propagation", "bitboard")


def in_a_loop(grids: list[Grid]) -> float:
    """Each solver alone on one puzzle after another, by the same clock, after some others."""
    others = bundled("extreme")
    slow, fast = (
        geometric_mean([solver.solve(grid).seconds for grid in others + grids][len(others) :])
        for solver in map(get_solver, PAIR)
    )
    return slow / fast


def in_a_comparison(grids: list[Grid], solvers: tuple[str, ...] | None) -> float:
    runs = compare(grids, solvers=solvers).runs
    slow, fast = (
        geometric_mean(run.seconds for run in runs if run.solver == name) for name in PAIR
    )
    return slow / fast


def main() -> None:
    targets, grids = Targets(), bundled("hard")
    rounds = [
        (in_a_loop(grids), in_a_comparison(grids, None), in_a_comparison(grids, PAIR))
        for _ in range(5)
    ]
    loop, eight, two = map(median, zip(*rounds, strict=True))
    for name, ratio in (("eight", eight), ("two", two)):
        detail = f"{ratio:.1f}x against {loop:.1f}x in a loop"
        what = f"bitboard's lead with {name} solvers: % off the loop's"
        targets.at_most(what, 100 * abs(ratio / loop - 1), 20, detail)
    targets.at_most(
        "seconds for the default comparison", whole_process([*COMMAND, "compare"])[0], 20
    )
    targets.finish()


if __name__ == "__main__":
    main()
