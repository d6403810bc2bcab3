"""Reading takes flat memory and linear time, and `--limit` does not wait for the rest."""

import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.measure import COMMAND, Targets, bundled, whole_process
from solvers import PropagationSolver

READ = [
    sys.executable,
    "-c",
    "import solvers, sys\nfor _ in solvers.read_puzzles(sys.argv[1]): pass",
]


def main() -> None:
    targets = Targets()
    grids = bundled("easy")
    pairs = [(grid.line(), next(PropagationSolver().solutions(grid)).line()) for grid in grids]
    kinds = {
        "lines": [f"{puzzle}\n" for puzzle, _ in pairs],
        "CSV": [f"{puzzle.replace('.', '0')},{solution}\n" for puzzle, solution in pairs],
    }
    with TemporaryDirectory() as folder:
        path, tenth = Path(folder, "all"), Path(folder, "tenth")
        for kind, lines in kinds.items():
            tenth.write_text("".join(islice(cycle(lines), 100_000)))
            path.write_text("".join(islice(cycle(lines), 1_000_000)))
            runs = [whole_process([*READ, file]) for file in [tenth] * 3 + [path] + [tenth] * 3]
            long, large = runs.pop(3)
            short, small = map(fmean, zip(*runs, strict=True))
            detail = f"{long:.1f} s"
            targets.at_most(f"{kind}: time for 1,000,000 over 100,000", long / short, 11, detail)
            targets.at_most(f"{kind}: memory, likewise", large / small, 1.1, f"{large:.0f} MB")
            limited, _ = whole_process([*COMMAND, "solve", path, "--limit", 10])
            one, _ = whole_process([*COMMAND, "solve", grids[0].line()])
            what = f"{kind}: solve --limit 10 over one inline puzzle"
            targets.at_most(what, limited / one, 1.5, f"{limited:.2f} s")
    targets.finish()


if __name__ == "__main__":
    main()
