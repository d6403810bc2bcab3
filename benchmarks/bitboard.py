"""The compiled solver against tdoku, on one thread and on two, and `solve` against QQWing."""

import ctypes
import shutil
import sys
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.measure import COMMAND, Targets, load, parser_for, side_by_side, whole_process
from solvers import BitboardSolver, Grid

TARGETS = {"17-clue": 1.0, "top-1465": 1.25, "forum-hardest": 1.25, "several-solutions": None}
SINGLE_TARGETS = {"17-clue": 7, "forum-hardest": 4}


def tdoku_counter(library: Path) -> Callable[[list[bytes]], list[int]]:
    solve = ctypes.CDLL(str(library.resolve())).TdokuSolverDpllTriadSimd
    solve.restype = ctypes.c_size_t
    solve.argtypes = [ctypes.c_char_p, ctypes.c_size_t, ctypes.c_uint32, *[ctypes.c_void_p] * 2]
    scratch = ctypes.create_string_buffer(128)
    return lambda lines: [solve(line, 2, 0, scratch, ctypes.byref(scratch, 96)) for line in lines]


def against_tdoku(targets: Targets, library: Path, name: str, grids: list[Grid]) -> None:
    theirs, ours = tdoku_counter(library), BitboardSolver().count_many
    array, lines = np.array([grid.cells for grid in grids]), [g.line().encode() for g in grids]
    if ours(array).tolist() != theirs(lines):
        sys.exit(f"{name}: the counts differ")
    # Calls from Python are not tdoku's fault: a grid that it rejects at once measures them.
    rejected = [b"11" + b"." * 79] * len(lines)
    functions = (lambda _: ours(array), lambda _: theirs(lines), lambda _: theirs(rejected))
    mine, gross, calls = (t[0] / len(grids) for t in side_by_side([0], *functions, rounds=7))
    detail = f"{mine * 1e6:.2f} µs against {(gross - calls) * 1e6:.2f}; same counts"
    if target := TARGETS[name]:
        targets.at_most(f"{name}: time over tdoku's", mine / (gross - calls), target, detail)
    else:
        print(f"{name}: {detail}")


def one_at_a_time(targets: Targets, library: Path, name: str, grids: list[Grid]) -> None:
    """This is where we lose. Both times include the call from Python."""
    theirs, ours = tdoku_counter(library), partial(BitboardSolver().count, max_solutions=2)
    times = side_by_side(grids, ours, lambda grid: theirs([grid.line().encode()]), rounds=2)
    mine, other = (sum(each) / len(grids) for each in times)
    detail = f"{mine * 1e6:.1f} µs against {other * 1e6:.1f}"
    if target := SINGLE_TARGETS.get(name):
        targets.at_most(f"{name}: one puzzle a call, over tdoku's", mine / other, target, detail)
    else:
        print(f"{name}: one puzzle a call, {detail}")


def two_threads(targets: Targets, name: str, grids: list[Grid], count: int) -> None:
    array = np.resize(np.array([grid.cells for grid in grids], np.uint8), (count, 81))
    functions = [partial(BitboardSolver().count_many, jobs=jobs) for jobs in (1, 2)]
    (one,), (two,) = side_by_side([array], *functions, rounds=5)
    targets.at_least(f"{name}: times faster on two threads", one / two, 1.7)


def against_qqwing(targets: Targets, grids: list[Grid]) -> None:
    with TemporaryDirectory() as folder:
        path, longer = Path(folder, "puzzles.txt"), Path(folder, "longer.txt")
        text = "".join(f"{grid.line()}\n" for grid in islice(cycle(grids), 250_000))
        path.write_text(text)
        longer.write_text(text * 4)
        before, small = whole_process([*COMMAND, "solve", path])
        theirs, _ = whole_process(["qqwing", "--solve", "--one-line"], stdin=path)
        after, _ = whole_process([*COMMAND, "solve", path])
        _, large = whole_process([*COMMAND, "solve", longer])
    ours = (before + after) / 2
    detail = f"{ours:.2f} s against {theirs:.1f}"
    targets.at_least("solve, 250,000 lines: times faster than QQWing", theirs / ours, 25, detail)
    targets.at_most("solve: memory for four times the lines", large / small, 1.1, f"{large:.0f} MB")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--tdoku", type=Path, help="its shared library")
    options, targets = parser.parse_args(), Targets()
    sets = {name: load(options.puzzles, name) for name in TARGETS}
    BitboardSolver().prepare()
    if options.tdoku:
        for name, grids in sets.items():
            against_tdoku(targets, options.tdoku, name, grids)
            one_at_a_time(targets, options.tdoku, name, grids[:1000])
    else:
        print("tdoku: skipped, no --tdoku given")
    for name, count in (("17-clue", 1_000_000), ("forum-hardest", 30_000)):
        two_threads(targets, name, sets[name], count)
    if shutil.which("qqwing"):
        against_qqwing(targets, sets["17-clue"])
    else:
        print("QQWing: skipped, not installed")
    targets.finish()


if __name__ == "__main__":
    main()
