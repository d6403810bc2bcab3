"""Sets of digits as bit masks: bit d is set while digit d is possible."""

from solvers.sudoku.grid import Grid


def all_digits(size: int) -> int:
    return (1 << size + 1) - 2


def digits_in(mask: int) -> list[int]:
    """The digits of a mask, ascending."""
    digits = []
    while mask:
        lowest = mask & -mask
        digits.append(lowest.bit_length() - 1)
        mask ^= lowest
    return digits


def starting_candidates(grid: Grid) -> list[int]:
    """For each cell, its given, or else the digits that no given peer holds."""
    cells = grid.cells
    free = [all_digits(grid.size)] * len(cells)
    for unit in grid.units:
        taken = 0
        for cell in unit:
            taken |= 1 << cells[cell]
        for cell in unit:
            free[cell] &= ~taken
    return [1 << digit if digit else mask for digit, mask in zip(cells, free, strict=True)]
