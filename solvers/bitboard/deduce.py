"""Deduction on sixteen boards at once, with no branch and no table.

A *band* is three rows of the grid. For one digit, the cells of a band where it may still go are
the bits of one word; three octal digits make a row, and one makes a *triad*, the three cells that
a row and a box share:

         box 0      box 1      box 2
      +----------+----------+----------+
      |  0  1  2 |  3  4  5 |  6  7  8 |   row 0   0o000_000_777
      |  9 10 11 | 12 13 14 | 15 16 17 |   row 1   0o000_777_000
      | 18 19 20 | 21 22 23 | 24 25 26 |   row 2   0o777_000_000
      +----------+----------+----------+

`boards` has a column for each lane, so each of its rows is one vector:

    rows  0-26   candidates: row 3 * digit + band, with digits counted from 0
    rows 27-29   LONE: for each band, the cells with exactly one candidate
    rows 30-32   PAIRS: those with exactly two
    rows 33-59   FORCED: scratch, the candidates that are alone in their row
"""

from typing import Any

from solvers.bitboard.lanes import Lanes, load, nonzero, spread, store, without
from solvers.core.intrinsics import inlined

LONE, PAIRS, FORCED, ROWS = 27, 30, 33, 60
BAND = 0o777_777_777
ROW_STARTS = 0o001_001_001
TRIAD_STARTS = 0o111_111_111


@inlined
def in_a_permutation(here: Lanes, right: Lanes, further: Lanes) -> Lanes:
    """Keep the entries of 3x3 matrices that some one-per-row, one-per-column choice can use.

    Matrix rows are nine bits apart. `right` and `further` are `here` with the columns rotated by
    one and by two. An entry survives if the other two rows can take the other two columns.
    """
    right_below, further_below = right >> 9 | right << 18, further >> 9 | further << 18
    right_above, further_above = right >> 18 | right << 9, further >> 18 | further << 9
    return here & (right_below & further_above | further_below & right_above)


@inlined
def blend(mask: int, inside: Lanes, outside: Lanes) -> Lanes:
    return inside & mask | outside & (BAND ^ mask)


@inlined
def triads(band: Lanes) -> Lanes:
    return (band | band >> 1 | band >> 2) & TRIAD_STARTS


@inlined
def cells_of(triad_bits: Lanes) -> Lanes:
    starts = triad_bits & TRIAD_STARTS
    return (starts << 3) - starts


@inlined
def lock_rows(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Locked candidates across: in each band, a digit's three rows must take three boxes."""
    here = triads(a) | triads(b) << 1 | triads(c) << 2  # three matrices, interleaved
    right = blend(0o077_077_077, here >> 3, here << 6)
    further = blend(0o007_007_007, here >> 6, here << 3)
    kept = in_a_permutation(here, right, further)
    return a & cells_of(kept), b & cells_of(kept >> 1), c & cells_of(kept >> 2)


@inlined
def columns(band: Lanes) -> Lanes:
    return (band | band >> 9 | band >> 18) & 0o777


@inlined
def in_every_row(column_bits: Lanes) -> Lanes:
    row = column_bits & 0o777
    return row | row << 9 | row << 18


@inlined
def lock_columns(a: Lanes, b: Lanes, c: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Locked candidates down: in each stack, a digit's three boxes must take three columns."""
    here = columns(a) | columns(b) << 9 | columns(c) << 18  # three matrices, side by side
    right = blend(0o333_333_333, here >> 1, here << 2)
    further = blend(0o111_111_111, here >> 2, here << 1)
    kept = in_a_permutation(here, right, further)
    return a & in_every_row(kept), b & in_every_row(kept >> 9), c & in_every_row(kept >> 18)


@inlined
def rows_with(bits: Lanes) -> Lanes:
    """The whole of each row in which a bit is set."""
    ends = ((bits & 0o377_377_377) + 0o377_377_377 | bits) & 0o400_400_400
    return (ends << 1) - (ends >> 8)


@inlined
def naked_singles(band: Lanes, lone: Lanes) -> Lanes:
    """Where a cell can hold only this digit, clear the rest of the row. Locking does the others."""
    settled = band & lone
    return without(band, rows_with(settled)) | settled


@inlined
def hidden_singles(band: Lanes) -> Lanes:
    """The candidates alone in their row. Locking reduces box and column singles to these."""
    return without(band, rows_with(band & band - ROW_STARTS))


@inlined
def sweep(boards: Any) -> tuple[int, int, int]:
    """Apply every rule once. Return, as bits, the lanes that are dead, moving, and unfinished."""
    lone_a, lone_b, lone_c = load(boards, LONE), load(boards, LONE + 1), load(boards, LONE + 2)
    taken_a = taken_b = taken_c = spread(0)
    alive = -1
    for row in range(0, 27, 3):
        a = naked_singles(without(load(boards, row), taken_a), lone_a)
        b = naked_singles(without(load(boards, row + 1), taken_b), lone_b)
        c = naked_singles(without(load(boards, row + 2), taken_c), lone_c)
        a, b, c = lock_rows(a, b, c)
        a, b, c = lock_columns(a, b, c)
        alive &= nonzero(a)
        taken_a |= keep(boards, row, a)
        taken_b |= keep(boards, row + 1, b)
        taken_c |= keep(boards, row + 2, c)
    empty = tally(boards, 0, taken_a) | tally(boards, 1, taken_b) | tally(boards, 2, taken_c)
    now_a, now_b, now_c = load(boards, LONE), load(boards, LONE + 1), load(boards, LONE + 2)
    moving = nonzero(now_a ^ lone_a | now_b ^ lone_b | now_c ^ lone_c)
    return nonzero(empty) | ~alive, moving, nonzero(now_a & now_b & now_c ^ BAND)


@inlined
def keep(boards: Any, row: int, band: Lanes) -> Lanes:
    """Store a digit's band, and return the cells that it must take."""
    forced = hidden_singles(band)
    store(boards, row, band)
    store(boards, FORCED + row, forced)
    return forced


@inlined
def tally(boards: Any, band: int, taken: Lanes) -> Lanes:
    """Clear taken cells of other digits, count candidates, and return the cells with none."""
    once = twice = thrice = spread(0)
    for row in range(band, 27, 3):
        cells = without(load(boards, row), taken) | load(boards, FORCED + row)
        store(boards, row, cells)
        thrice |= twice & cells
        twice |= once & cells
        once |= cells
    store(boards, LONE + band, without(once, twice))
    store(boards, PAIRS + band, without(twice, thrice))
    return once ^ BAND
