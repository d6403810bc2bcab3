"""A 6x6 grid may be meant for 2x3 boxes or for 3x2, and few files say which. The puzzle may tell.

It does if it is *proper*, with exactly one solution, in only one of the shapes.
"""

from solvers.errors import PuzzleError
from solvers.sudoku.candidates import digits_in, starting_candidates
from solvers.sudoku.grid import Grid, first_clash, trusted_grid
from solvers.sudoku.shapes import box_shapes

MOST_WORK = 500_000  # blanks looked at, for one shape: some tens of milliseconds


def check_boxes(grid: Grid) -> None:
    """Refuse a grid whose shape of box was a guess, if only another shape makes it proper."""
    others = (trusted_grid(grid.cells, box) for box in box_shapes(grid.size) if box != grid.box)
    meant = next(filter(_is_proper, others), None)
    if meant and not _is_proper(grid):
        other, usual = (f"{rows}x{columns}" for rows, columns in (meant.box, grid.box))
        raise PuzzleError(
            f"this puzzle has exactly one solution in {other} boxes, but not in {usual} boxes: "
            f"say which are meant, with --box {other} or --box {usual}"
        )


def _is_proper(grid: Grid) -> bool:
    """A best-cell search for two solutions. False if that is too much work."""
    # Two digits that are never given could swap places.
    if len(set(grid.cells) - {0}) < grid.size - 1 or first_clash(grid):
        return False
    peers, found, work = grid.peers, 0, 0
    waiting = [(starting_candidates(grid), {c for c, digit in enumerate(grid.cells) if not digit})]
    while waiting and found < 2 and work < MOST_WORK:
        candidates, blanks = waiting.pop()
        work += len(blanks)
        if not blanks:
            found += 1
            continue
        cell = min(blanks, key=lambda blank: candidates[blank].bit_count())
        for digit in digits_in(candidates[cell]):
            left = candidates.copy()
            for peer in peers[cell]:
                left[peer] &= ~(1 << digit)
            waiting.append((left, blanks - {cell}))
    return found == 1 and not waiting
