"""Compile the search, or load it from Numba's cache, and give it memory to work in."""

import numpy as np
from numpy.typing import NDArray

from solvers.bitboard import search
from solvers.bitboard.deduce import ROWS
from solvers.bitboard.lanes import LANES
from solvers.core.compiling import compiled

SIGNATURE = "b1(u1[:, ::1], i8[::1], u1[:, ::1], i8, i8, u4[:, ::1], u4[:, :, ::1], i8[::1])"
SWEEPS = 20_000  # a few milliseconds: compiled code sees no deadline or Ctrl-C until it returns

_advance = compiled(search.advance, SIGNATURE, "bitboard", search.PEERS.tobytes(), vectorise=True)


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

    def guesses_and_backtracks(self) -> tuple[int, int]:
        return int(self.state[search.GUESSES]), int(self.state[search.BACKTRACKS])


def _aligned_boards() -> NDArray[np.uint32]:
    """A vector that straddles two cache lines costs two loads."""
    words = np.zeros((ROWS + 1) * LANES, np.uint32)
    start = -words.ctypes.data % 64 // 4
    return words[start : start + ROWS * LANES].reshape(ROWS, LANES)
