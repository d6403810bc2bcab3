"""Many puzzles at once: check the array, and share it out among threads."""

import os
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solvers.bitboard.engine import Engine
from solvers.core.monitor import Monitor
from solvers.core.threads import run_in_threads
from solvers.errors import PuzzleError, whole_number
from solvers.sudoku.shapes import cell_name

SMALLEST_CHUNK, LARGEST_CHUNK = 96, 16_384


def checked(array: ArrayLike) -> NDArray[Any]:
    """Compiled code checks no index, so a digit out of range must never reach it."""
    try:
        puzzles = np.asarray(array)
    except ValueError:
        raise PuzzleError("expected an (n, 81) array, but the rows differ in length") from None
    if puzzles.shape in ((0,), (0, 81)):
        return np.zeros((0, 81), np.uint8)
    if puzzles.ndim != 2 or puzzles.shape[1] != 81:
        raise PuzzleError(f"expected an (n, 81) array, not one of shape {puzzles.shape}")
    if puzzles.dtype.kind not in "iu":
        raise PuzzleError(f"expected an array of integers, not of {puzzles.dtype}")
    unsigned = puzzles.view(puzzles.dtype.str.replace("i", "u"))  # negatives become large
    if unsigned.max() > 9:
        row, cell = np.argwhere(unsigned > 9)[0].tolist()
        place = f"puzzle at index {row}, {cell_name(cell, 9)}"
        raise PuzzleError(f"{place} holds {puzzles[row, cell]}, but digits run from 1 to 9")
    return puzzles


def search_all(
    array: ArrayLike, monitor: Monitor, *, jobs: int, keep_solutions: bool
) -> tuple[NDArray[np.int64], NDArray[np.uint8]]:
    whole_number("jobs", jobs, least=1)
    jobs = min(jobs, os.cpu_count() or 1)  # more threads than cores gain nothing
    puzzles, stop = checked(array), Event()
    counts = np.zeros(len(puzzles), np.int64)
    solutions = np.zeros((len(puzzles) * keep_solutions, 81), np.uint8)
    chunks = iter(_chunks(len(puzzles) if monitor.max_solutions != 0 else 0, jobs))

    def work() -> None:
        for chunk in chunks:
            digits = bytearray(np.ascontiguousarray(puzzles[chunk], np.uint8).data)
            engine = Engine(digits, monitor.max_solutions, keep_solutions=keep_solutions)
            done = False
            while not done:
                if stop.is_set():
                    return
                monitor.check()
                done = engine.advance()
            counts[chunk], solutions[chunk] = engine.counts, engine.solutions

    if jobs == 1:
        work()
    else:
        run_in_threads(work, jobs, stop)
    return counts, solutions


def _chunks(count: int, jobs: int) -> list[slice]:
    """Large at first, as lanes idle at a chunk's end; small at last, so threads end together."""
    chunks, start = [], 0
    while start < count:
        size = min(max((count - start) // (2 * jobs - 1), SMALLEST_CHUNK), LARGEST_CHUNK)
        chunks.append(slice(start, start + size))
        start += size
    return chunks
