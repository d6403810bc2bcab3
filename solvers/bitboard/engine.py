"""Compile the search, or load it from Numba's cache, and give it memory to work in."""

import logging
from typing import Any

import numpy as np
from numba import njit
from numba.core import event
from numpy.typing import NDArray

from solvers.bitboard import search
from solvers.bitboard.deduce import ROWS
from solvers.bitboard.lanes import LANES

SIGNATURE = "b1(u1[:, ::1], i8[::1], u1[:, ::1], i8, i8, u4[:, ::1], u4[:, :, ::1], i8[::1])"
SWEEPS = 20_000  # a few milliseconds: compiled code sees no deadline or Ctrl-C until it returns


class _Announcer(event.Listener):
    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func is search.advance:
            logging.getLogger("solvers").warning("Compiling the bitboard solver, off the clock...")

    def on_end(self, event: Any) -> None:
        pass


def _compiled() -> Any:
    """Numba's cache is beside the source, or else in the user's cache folder.

    It notices changes to search.py only: after editing what that imports, touch it too.
    """
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
    with event.install_listener("numba:compile", _Announcer()):
        try:
            return njit(SIGNATURE, cache=True, **options)(search.advance)
        except (RuntimeError, OSError):  # nowhere to write the cache
            return njit(SIGNATURE, **options)(search.advance)


_advance = _compiled()


class Engine:
    """One resumable search over an (n, 81) array of digits from 0 to 9."""

    def __init__(self, puzzles: Any, limit: int | None, *, keep_solutions: bool) -> None:
        self.puzzles = np.array(puzzles, np.uint8, order="C")
        self.limit = -1 if limit is None else min(limit, 1 << 62)
        self.counts = np.zeros(len(puzzles), np.int64)
        self.solutions = np.zeros((len(puzzles) * keep_solutions, 81), np.uint8)
        self.state = np.zeros(search.STATE_SIZE, np.int64)
        self.stacks = np.empty((LANES, 81, search.SAVED), np.uint32)  # a guess settles a cell
        self.boards = _aligned_boards()

    def advance(self) -> bool:
        """Search for a few milliseconds at most, and say whether all is done."""
        memory = (self.boards, self.stacks, self.state)
        return bool(
            _advance(self.puzzles, self.counts, self.solutions, self.limit, SWEEPS, *memory)
        )

    @property
    def guesses(self) -> int:
        return int(self.state[search.GUESSES])

    @property
    def backtracks(self) -> int:
        return int(self.state[search.BACKTRACKS])


def _aligned_boards() -> NDArray[np.uint32]:
    """A vector that straddles two cache lines costs two loads."""
    words = np.zeros((ROWS + 1) * LANES, np.uint32)
    start = -words.ctypes.data % 64 // 4
    return words[start : start + ROWS * LANES].reshape(ROWS, LANES)
