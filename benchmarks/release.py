"""The solvers against an earlier checkout of this project, on the bundled sets."""

import argparse
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.measure import Targets, bundled
from solvers.registry import BUILT_IN, class_of

ROUNDS = 3
TIMER = """
import sys, time, solvers
for line in sys.stdin:
    name, puzzle = line.split(" ", 1)
    solver, grid = solvers.get_solver(name), solvers.parse(puzzle)
    solver.prepare()
    start = time.perf_counter()
    solver.solve(grid, timeout=1)
    print(time.perf_counter() - start, flush=True)"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("earlier", type=Path, help="the other checkout")
    parser.add_argument("solvers", nargs="*", default=BUILT_IN)
    parser.add_argument("--limit", type=int, help="puzzles to take from each set")
    options, targets = parser.parse_args(), Targets()
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        timers: list[Any] = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", TIMER], cwd=root, **pipes))
            for root in (Path(__file__).parent.parent, options.earlier)
        ]

        def seconds(timer: Any, request: str) -> float:
            print(request, file=timer.stdin, flush=True)
            return float(timer.stdout.readline())

        for name in options.solvers:
            takes_rules = class_of(name).takes_rules == "all" and name != "min-conflicts"
            for source in ("hard", "rules") if takes_rules else ("hard",):
                now = before = 0.0
                for grid in bundled(source, options.limit):
                    request = f"{name} {grid.json_line()}"
                    rounds = [[seconds(each, request) for each in timers] for _ in range(ROUNDS)]
                    ours, theirs = map(min, zip(*rounds, strict=True))
                    now, before = now + ours, before + theirs
                detail = f"{now:.2f} s against {before:.2f}"
                targets.at_most(f"{name} on {source}: time over before", now / before, 1.1, detail)
    targets.finish()


if __name__ == "__main__":
    main()
