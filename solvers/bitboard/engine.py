"""Compile the search, or load it from Numba's cache, and give it memory to work in."""

import logging
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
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
    """Numba's cache is beside the source, or else in the user's cache folder."""
    # Numba watches only the function's own file. It files the code under the function's name, so
    # a name that depends on every source keeps old machine code from being run.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    search.advance.__qualname__ = (
        f"advance_{sha256(sources + search.PEERS.tobytes()).hexdigest()[:16]}"
    )
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
    with event.install_listener("numba:compile", _Announcer()):
        with suppress(Exception):  # a damaged file can raise nearly anything
            return njit(SIGNATURE, cache=True, **options)(search.advance)
        with suppress(RuntimeError, OSError):  # nowhere to write the cache
            njit(cache=True, **options)(search.advance).recompile()  # this empties it
            return njit(SIGNATURE, cache=True, **options)(search.advance)
        return njit(SIGNATURE, **options)(search.advance)


_advance = _compiled()


class Engine:
    """One resumable search over puzzles of 81 bytes each, from 0 to 9."""

    def __init__(self, digits: bytearray, limit: int | None, *, keep_solutions: bool) -> None:
        self.puzzles = puzzles = np.ndarray((len(digits) // 81, 81), np.uint8, digits)
        self.limit = -1 if limit is None else min(limit, 1 << 62)
        self.counts = np.zeros(len(puzzles), np.int64)
        self.solutions = np.zeros((len(puzzles) * keep_solutions, 81), np.uint8)
        self.state = np.zeros(search.STATE_SIZE, np.int64)
        # A stack for each lane in use. Each guess settles a cell, so 81 are the most.
        self.stacks = np.empty((min(len(puzzles), LANES), 81, search.SAVED), np.uint32)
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
