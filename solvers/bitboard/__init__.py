"""Bitboards: propagation and search again, shaped for the processor and compiled by Numba.

A digit's candidates are three machine words, so a deduction is a few shifts and masks for a band
of rows. Sixteen puzzles share each instruction, one to a vector lane. Besides singles it finds
locked candidates, and it guesses in the two-candidate cell with the most open peers.

It is for 9x9 only, and it is not meant for a slide: `deduce.py` deduces and `search.py`
searches. A single puzzle fills one lane of the sixteen, so use `solve_many` for speed.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from solvers.core.monitor import Monitor
from solvers.core.solver import Solver
from solvers.errors import loaded
from solvers.sudoku.grid import Grid

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class BitboardSolver(Solver):
    """Compiled and vectorised; 9x9 only. A node is one side of a two-way guess."""

    name = "bitboard"

    def supports(self, grid: Grid) -> bool:
        return grid.size == 9

    def prepare(self) -> None:
        loaded("solvers.bitboard.engine", self.name)

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        from solvers.bitboard.engine import Engine

        monitor.describe("27 words of 27 bits, one for each digit and band")
        engine = Engine(bytearray(grid.cells), monitor.max_solutions, keep_solutions=True)
        done, yielded = False, 0
        while not done:
            monitor.check()
            done = engine.advance()
            (guesses, backtracks), found = engine.guesses_and_backtracks(), int(engine.counts[0])
            leaves = backtracks + done if guesses else found  # it backs up from all but the last
            monitor.report(
                nodes=guesses + backtracks, backtracks=backtracks, dead_ends=leaves - found
            )
            if found > yielded:
                yielded += 1
                yield engine.solutions[0].tolist()

    def solve_many(
        self, array: ArrayLike, *, jobs: int = 1, timeout: float | None = None
    ) -> NDArray[np.uint8]:
        """Solve an (n, 81) array of integers; a row of zeros means that there is no solution.

        Runs on `jobs` threads, without the GIL. Raises TimeoutError if the whole batch is not
        done in `timeout` seconds.
        """
        from solvers.bitboard.batch import search_all

        monitor = Monitor(timeout=timeout, max_solutions=1)
        return search_all(array, monitor, jobs=jobs, keep_solutions=True)[1]

    def count_many(
        self,
        array: ArrayLike,
        *,
        max_solutions: int | None = 2,
        jobs: int = 1,
        timeout: float | None = None,
    ) -> NDArray[np.int64]:
        """Count each puzzle's solutions, up to `max_solutions`. Otherwise as `solve_many`."""
        from solvers.bitboard.batch import search_all

        monitor = Monitor(timeout=timeout, max_solutions=max_solutions)
        return search_all(array, monitor, jobs=jobs, keep_solutions=False)[0]
