"""Constraint propagation: deduce all that two kinds of single allow, and guess only then.

A *naked single* is a cell with one candidate left. A *hidden single* is a digit with one place
left in a unit. Each digit so placed may reveal more, so it looks until it finds neither.
Most published puzzles need no guess at all, and a wrong guess soon meets a contradiction.

It learns nothing from a dead end, so on large grids it can repeat one mistake in many branches.
"""

from collections.abc import Iterator

from solvers.core import (
    Grid,
    Monitor,
    Phrase,
    Solver,
    all_digits,
    digits_in,
    geometry_of,
    starting_candidates,
)


class PropagationSolver(Solver):
    """Naked and hidden singles to a fixed point, then the best cell."""

    name = "propagation"
    takes_rules = "units"

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        def explore(board: Board) -> Iterator[list[int]]:
            if not board.propagate():
                return
            if all(board.digits):
                yield board.digits
                return
            cell = board.best_cell()
            for digit in digits_in(board.candidates[cell]):
                monitor.place(cell, digit, "has the fewest candidates, {candidates}")
                guess = board.copy()
                if guess.assign(cell, digit):
                    yield from explore(guess)
                monitor.undo(cell)

        return explore(Board.start(grid, monitor))


class Board:
    """A grid in progress. A method that returns False has met a contradiction."""

    def __init__(self, grid: Grid, monitor: Monitor, digits: list[int], candidates: list[int]):
        self.grid, self.monitor = grid, monitor
        geometry = geometry_of(grid)
        self.units, self.peers, self.units_of = geometry.units, geometry.peers, geometry.unit_masks
        self.digits = digits
        self.candidates = candidates  # a mask for each blank, 0 for a filled cell
        self.singles: list[int] = []  # blanks whose candidates fell to one
        self.changed = 0  # a mask of the units that have lost a candidate since their last look

    @classmethod
    def start(cls, grid: Grid, monitor: Monitor) -> "Board":
        masks = starting_candidates(grid)
        candidates = [0 if digit else mask for digit, mask in zip(grid.cells, masks, strict=True)]
        board = cls(grid, monitor, list(grid.cells), candidates)
        board.singles = [cell for cell, mask in enumerate(candidates) if mask.bit_count() == 1]
        board.changed = (1 << len(grid.units)) - 1
        return board

    def copy(self) -> "Board":
        return Board(self.grid, self.monitor, self.digits.copy(), self.candidates.copy())

    def best_cell(self) -> int:
        counts = list(map(int.bit_count, self.candidates))
        return counts.index(min(filter(None, counts)))

    def assign(self, cell: int, digit: int) -> bool:
        """Write a digit, and strike it from the cell's peers."""
        candidates, units_of, bit = self.candidates, self.units_of, 1 << digit
        changed = units_of[cell] if candidates[cell] != bit else 0
        self.digits[cell], candidates[cell] = digit, 0
        for peer in self.peers[cell]:
            if candidates[peer] & bit:
                left = candidates[peer] = candidates[peer] ^ bit
                if not left:
                    return False
                if not left & (left - 1):
                    self.singles.append(peer)
                changed |= units_of[peer]
        self.changed |= changed
        return True

    def propagate(self) -> bool:
        """Place both kinds of single until none is left."""
        candidates, digits, every_digit = self.candidates, self.digits, all_digits(self.grid.size)
        if not self.naked_singles():
            return False
        while self.changed:
            index = self.changed.bit_length() - 1
            once = twice = held = 0  # the digits with a place here, with two or more, and written
            for cell in self.units[index]:
                if mask := candidates[cell]:
                    twice |= once & mask
                    once |= mask
                else:
                    held |= 1 << digits[cell]
            if once | held != every_digit:  # some digit has no place left
                return False
            if once == twice:
                self.changed ^= 1 << index
                continue
            lone_digits = once ^ twice  # those that have a place, but not a second one
            if not (self.hidden_single(index, lone_digits) and self.naked_singles()):
                return False
        return True

    def naked_singles(self) -> bool:
        while self.singles:
            cell = self.singles.pop()
            digit = self.candidates[cell].bit_length() - 1
            if self.monitor.recording:
                self.monitor.deduce(cell, digit, "it is the cell's only candidate")
            if not self.assign(cell, digit):
                return False
        return True

    def hidden_single(self, unit: int, lone_digits: int) -> bool:
        digit = lone_digits.bit_length() - 1
        cell = next(cell for cell in self.units[unit] if self.candidates[cell] >> digit & 1)
        if self.monitor.recording:
            place = geometry_of(self.grid).unit_names[unit]
            reason = Phrase(f"it fits nowhere else in {place}", self.units[unit])
            self.monitor.deduce(cell, digit, reason)
        return self.assign(cell, digit)
