"""Depth-first search in sixteen lanes, each on a puzzle of its own.

All lanes deduce together. Then each lane that has stalled, failed or finished is served alone: it
guesses, backs up, or takes the next puzzle. Lanes never affect each other, so a puzzle's answer
and its number of guesses do not depend on the batch. `deduce` draws the layout of `boards`.
"""

from typing import Any

import numpy as np

from solvers.bitboard.deduce import BAND, LONE, PAIRS, sweep
from solvers.bitboard.lanes import LANES
from solvers.core.intrinsics import inlined, lowest, size_of
from solvers.sudoku.shapes import classic_geometry

SAVED = PAIRS  # the rows of a board that a guess must save
# `state` holds these for each lane, and then the counters of the whole search.
PUZZLE, DEPTH = 0, LANES
NEXT, BUSY, GUESSES, BACKTRACKS = range(2 * LANES, 2 * LANES + 4)
STATE_SIZE = BACKTRACKS + 1

# For each cell and band, the cell's peers in that band.
PEERS = np.array(
    [
        [sum(1 << peer % 27 for peer in peers if peer // 27 == band) for band in range(3)]
        for peers in classic_geometry((3, 3)).peers
    ]
)


@inlined
def begin(boards: Any, lane: int, puzzle: Any) -> None:
    for band in range(3):
        givens = 0
        for bit in range(27):
            givens |= (puzzle[27 * band + bit] != 0) << bit
        boards[LONE + band, lane] = givens
        for digit in range(9):
            boards[3 * digit + band, lane] = BAND ^ givens
        while givens:
            boards[3 * (puzzle[27 * band + lowest(givens)] - 1) + band, lane] |= givens & -givens
            givens &= givens - 1


@inlined
def best_cell(boards: Any, lane: int) -> int:
    """The cell with two candidates that has the most unsettled peers; or else any open cell."""
    a = BAND ^ boards[LONE, lane]
    b = BAND ^ boards[LONE + 1, lane]
    c = BAND ^ boards[LONE + 2, lane]
    best = -1
    for band in range(3):
        pairs = np.int64(boards[PAIRS + band, lane])
        while pairs:
            cell = 27 * band + lowest(pairs)
            pairs &= pairs - 1
            score = size_of(a & PEERS[cell, 0]) + size_of(b & PEERS[cell, 1])
            best = max(best, score + size_of(c & PEERS[cell, 2]) << 7 | cell)
    if best >= 0:
        return best & 127
    return int(lowest(a) if a else 27 + lowest(b) if b else 54 + lowest(c))


@inlined
def guess(boards: Any, lane: int, saved: Any) -> None:
    """Give the best cell its lowest candidate, and save the board on which it has any other."""
    band, bit = divmod(best_cell(boards, lane), 27)
    digits = 0
    for digit in range(9):
        digits |= (boards[3 * digit + band, lane] >> bit & 1) << digit
    row = 3 * lowest(digits) + band
    for each in range(SAVED):
        saved[each] = boards[each, lane]
    saved[row] ^= 1 << bit
    saved[LONE + band] |= boards[PAIRS + band, lane] & 1 << bit
    others = digits & digits - 1
    while others:
        boards[3 * lowest(others) + band, lane] ^= 1 << bit
        others &= others - 1
    boards[LONE + band, lane] |= 1 << bit


@inlined
def back_up(boards: Any, lane: int, saved: Any) -> None:
    for row in range(SAVED):
        boards[row, lane] = saved[row]


@inlined
def write_out(boards: Any, lane: int, solution: Any) -> None:
    for row in range(27):
        cells = np.int64(boards[row, lane])
        for _ in range(3):
            solution[27 * (row % 3) + lowest(cells)] = row // 3 + 1
            cells &= cells - 1


def advance(
    puzzles: Any,
    counts: Any,
    solutions: Any,
    limit: int,
    sweeps: int,
    boards: Any,
    stacks: Any,
    state: Any,
) -> bool:
    """Search for at most `sweeps` rounds, and say whether all is done. Call again to go on.

    Unless `solutions` is empty, it holds each puzzle's latest solution. A search of a single
    puzzle then also returns at each solution, so that they can be listed.
    """
    listing = len(solutions) == 1
    for _ in range(sweeps):
        while state[BUSY] != (1 << LANES) - 1 and state[NEXT] < len(puzzles):
            lane = lowest(~state[BUSY])
            begin(boards, lane, puzzles[state[NEXT]])
            state[PUZZLE + lane], state[DEPTH + lane] = state[NEXT], 0
            state[BUSY] |= 1 << lane
            state[NEXT] += 1
        if not state[BUSY]:
            return True
        dead, moving, unfinished = sweep(boards)
        dead &= state[BUSY]
        stalled = state[BUSY] & ~dead & ~moving
        guessing, solved = stalled & unfinished, stalled & ~unfinished
        pause = listing and solved != 0
        while guessing:
            lane, guessing = lowest(guessing), guessing & guessing - 1
            guess(boards, lane, stacks[lane, state[DEPTH + lane]])
            state[DEPTH + lane] += 1
            state[GUESSES] += 1
        while solved:
            lane, solved = lowest(solved), solved & solved - 1
            puzzle = state[PUZZLE + lane]
            counts[puzzle] += 1
            if len(solutions):
                write_out(boards, lane, solutions[puzzle])
            if counts[puzzle] == limit:
                state[DEPTH + lane] = 0
            dead |= 1 << lane
        while dead:
            lane, dead = lowest(dead), dead & dead - 1
            if state[DEPTH + lane]:
                state[DEPTH + lane] -= 1
                state[BACKTRACKS] += 1
                back_up(boards, lane, stacks[lane, state[DEPTH + lane]])
            else:
                state[BUSY] ^= 1 << lane
        if pause:
            break
    return not state[BUSY] and state[NEXT] == len(puzzles)
