"""`compare` on two jobs, and with a hundred thousand runs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import COMMAND, Targets, side_by_side, whole_process
from solvers.lab.puzzles.sources import bundled_sets


def main() -> None:
    targets = Targets()
    # One pass over `hard` takes a fifth of a second, less than starting Python.
    best_cell = [*COMMAND, "compare", "hard", "--solvers", "best-cell", "--shuffle", 60]
    rivals = (
        lambda _: whole_process(best_cell),
        lambda _: whole_process([*best_cell, "--jobs", 2]),
    )
    (one,), (two,) = side_by_side([0], *rivals, rounds=2)
    detail = f"{two:.1f} s against {one:.1f}"
    targets.at_least("best-cell on hard: times faster with --jobs 2", one / two, 1.7, detail)
    with TemporaryDirectory() as scratch:
        measured = []
        for runs in (10_000, 100_000):
            puzzles, out = Path(scratch, f"{runs}.txt"), Path(scratch, str(runs))
            puzzles.write_text(bundled_sets()["easy"].read_text() * (runs // 200))
            arguments = [puzzles, "--solvers", "best-cell,propagation", "--out", out]
            measured.append(whole_process([*COMMAND, "compare", *arguments]))
        (short, _), (long, megabytes) = measured
        targets.at_most("time for 100,000 runs over 10,000", long / short, 11, f"{long:.0f} s")
        targets.at_most("100,000 runs: peak megabytes", megabytes, 500)
        size = (out / "report.html").stat().st_size / 1e6
        targets.at_most("100,000 runs: megabytes of report", size, 5)
    targets.finish()


if __name__ == "__main__":
    main()
