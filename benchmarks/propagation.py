"""`propagation` against the pure-Python solver that most people know, Peter Norvig's."""

import runpy
import sys
from pathlib import Path

from benchmarks.measure import Targets, load, parser_for, side_by_side
from solvers import PropagationSolver


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("norvig", type=Path, help="py/sudoku.py from norvig/pytudes")
    options, targets = parser.parse_args(), Targets()
    theirs, ours = runpy.run_path(str(options.norvig))["solve"], PropagationSolver().solve
    for name, every in (("top-95", 1), ("17-clue", 20), ("forum-hardest", 40)):
        lines = [grid.line() for grid in load(options.puzzles, name)[::every]]
        if str(ours(lines[0]).solution) != str(ours("".join(theirs(lines[0]).values())).solution):
            sys.exit(f"{name}: the solutions differ")
        slow, fast = (sum(t) / len(lines) for t in side_by_side(lines, theirs, ours, rounds=2))
        detail = f"{fast * 1e3:.2f} ms against {slow * 1e3:.2f}"
        targets.at_least(f"{name}: times faster than Norvig's", slow / fast, 3, detail)
    targets.finish()


if __name__ == "__main__":
    main()
