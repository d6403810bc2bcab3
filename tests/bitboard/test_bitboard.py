import os
import signal
import subprocess
import sys
import threading
import time
from random import Random

import numpy as np
import pytest

from solvers import BitboardSolver, Grid, PropagationSolver, PuzzleError
from tests.helpers import CLASHING, ROOT, UNSOLVABLE, WORKED, fault, grids, posix_only, python

SOLVER = BitboardSolver()
ENDLESS = {"array": np.zeros((300, 81), int), "max_solutions": None}


def random_grids(count):
    """Shuffled puzzles with givens dropped, added or changed; and loose random digits."""
    random, bases = Random(0), [*grids("hard"), *grids("medium"), *grids("extreme")]
    for _ in range(count):
        cells = list(random.choice(bases).shuffled(random).cells)
        if random.random() < 0.1:
            cells = [0] * 81
        for cell in random.sample(range(81), random.choice([0, 1, 2, 5]) if any(cells) else 30):
            free = sorted(set(range(1, 10)) - {cells[peer] for peer in WORKED.peers[cell]})
            digits = free if free and random.random() < 0.98 else range(1, 10)
            cells[cell] = 0 if cells[cell] else random.choice(digits)
        yield Grid(cells)


@pytest.mark.timeout(0)
def test_agrees_with_propagation_on_random_grids():
    puzzles = list(random_grids(int(os.environ.get("RANDOM_GRIDS", 3000))))
    expected = [PropagationSolver().count(grid, max_solutions=10) for grid in puzzles]
    assert all(expected.count(count) > len(puzzles) / 20 for count in (0, 1, 10))
    array = np.array([grid.cells for grid in puzzles])
    assert SOLVER.count_many(array, max_solutions=10, jobs=2).tolist() == expected
    assert SOLVER.count_many(array).tolist() == [min(count, 2) for count in expected]
    for grid, count, row in zip(puzzles, expected, SOLVER.solve_many(array), strict=True):
        assert not fault(grid.line(), Grid(row).line(), grid) if count else not row.any()


def test_an_answer_does_not_depend_on_the_batch():
    puzzles = list(random_grids(300))
    alone = [SOLVER.solve(grid).solution or Grid([0] * 81) for grid in puzzles]
    for jobs in (1, 3):
        assert list(map(Grid, SOLVER.solve_many([g.cells for g in puzzles], jobs=jobs))) == alone


@pytest.mark.parametrize("dtype", ["i1", "u1", "i4", ">i2", "u8"])
def test_any_integer_layout_is_taken_and_left_unchanged(dtype):
    rows = [WORKED.cells, UNSOLVABLE.cells, CLASHING.cells]
    array = np.asfortranarray(np.array(rows, dtype))
    array.flags.writeable = False
    assert SOLVER.count_many(array).tolist() == [1, 0, 0]
    assert SOLVER.solve_many(array[::2]).shape == (2, 81)
    assert SOLVER.solve_many(array[:0]).shape == (0, 81)
    assert np.array_equal(array, rows)


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        ([[0] * 81, [0] * 80 + [10]], "index 1, r9c9 holds 10"),
        ([[257] + [0] * 80], "holds 257"),
        ([[-1] + [0] * 80], "holds -1"),
        ([[0.5] * 81], "integers"),
        ([0] * 81, "shape"),
        ([[0] * 81, [0] * 80], "differ in length"),
        (["." * 81], "shape"),
    ],
)
def test_bad_arrays(array, cause):
    for method in (SOLVER.solve_many, SOLVER.count_many):
        with pytest.raises(PuzzleError, match=cause):
            method(array)


@pytest.mark.parametrize("jobs", [1, 2])
def test_time_limit(jobs):
    before = threading.active_count()
    with pytest.raises(TimeoutError):
        SOLVER.count_many(**ENDLESS, jobs=jobs, timeout=0.05)
    assert threading.active_count() == before


def test_releases_the_gil():
    from solvers.bitboard.engine import _advance

    assert _advance.targetoptions["nogil"]


@posix_only
@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c(jobs):
    code = f"""
import signal, solvers
signal.signal(signal.SIGINT, signal.default_int_handler)
solver = solvers.BitboardSolver()
solver.count_many([])
try:
    print(flush=True)
    solver.count_many([[0] * 81] * 300, max_solutions=None, jobs={jobs})
except KeyboardInterrupt:
    print("stopped")
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, cwd=ROOT) as child:
        child.stdout.readline()
        time.sleep(0.2)
        child.send_signal(signal.SIGINT)
        assert child.communicate()[0] == b"stopped\n"


def test_compiling_for_any_processor(tmp_path):
    solve = f"solvers.BitboardSolver().solve({WORKED.line()!r}, timeout=0.5)"
    code = f"import solvers; print({solve}.status)"
    settings = {"NUMBA_CPU_NAME": "generic", "NUMBA_CACHE_DIR": str(tmp_path)}
    done = python(code, env={**os.environ, **settings})
    assert (done.stdout, done.stderr.count("Compiling the bitboard")) == ("solved\n", 1)


def test_numba_loads_only_when_used():
    code = "import solvers, sys; solvers.get_solver('bitboard'); print('numba' in sys.modules)"
    assert python(code).stdout == "False\n"
