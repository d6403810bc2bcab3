"""Exact cover, by Knuth's Algorithm X.

A grid has *items* to cover: each cell needs a digit, and each unit needs each digit. Writing a
digit in a cell is an *option* that covers some. A solution covers each exactly once. The search
takes the item with the fewest options left, so naked and hidden singles are one thing here, and it
can branch on the places of a digit as well as on the digits of a cell.

Its tables take longer to build than a bit mask, and it learns nothing from a dead end.
"""

from collections.abc import Iterator

from solvers.core import (
    SYMBOLS,
    Grid,
    Monitor,
    Phrase,
    Solver,
    digits_in,
    geometry_of,
    starting_candidates,
)

Option = tuple[int, int]  # (cell, digit)
Item = tuple[int, int]  # (unit, digit): that unit needs that digit; (cell, 0): that cell needs any


class ExactCoverSolver(Solver):
    """The item with the fewest options, the first on a tie."""

    name = "exact-cover"
    takes_rules = "units"

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        board = list(grid.cells)
        covers, items = tables(grid)
        monitor.built()

        def cover() -> Iterator[list[int]]:
            if not items:
                yield board
                return
            counts = list(map(len, items.values()))
            item = list(items)[counts.index(min(counts))]
            reason = why(item, len(items[item]), grid) if monitor.recording else ""
            for cell, digit in sorted(items[item]):
                monitor.place(cell, digit, reason)
                board[cell] = digit
                covered = {each: items.pop(each) for each in covers[cell, digit]}
                clashing = set().union(*covered.values())  # they would cover an item a second time
                hidden = [(items[i], each) for each in clashing for i in covers[each] if i in items]
                for options, option in hidden:
                    options.remove(option)
                yield from cover()
                for options, option in hidden:
                    options.add(option)
                items.update(covered)
                monitor.undo(cell)

        return cover()


def tables(grid: Grid) -> tuple[dict[Option, list[Item]], dict[Item, set[Option]]]:
    """What each option covers, and the options for each item that the givens leave uncovered."""
    cells, candidates = grid.cells, list(map(digits_in, starting_candidates(grid)))
    items: dict[Item, set[Option]] = {}
    for cell, digits in enumerate(candidates):
        if not cells[cell]:
            items[cell, 0] = {(cell, digit) for digit in digits}
    for index, unit in enumerate(grid.units):
        for digit in sorted(set(range(1, grid.size + 1)) - {cells[cell] for cell in unit}):
            items[index, digit] = {(cell, digit) for cell in unit if digit in candidates[cell]}
    covers: dict[Option, list[Item]] = {}
    for item, options in items.items():
        for option in options:
            covers.setdefault(option, []).append(item)
    return covers, items


def why(item: Item, options: int, grid: Grid) -> Phrase:
    unit, digit = item
    if not digit:
        return Phrase("has the fewest candidates, {candidates}")
    places = "the only place" if options == 1 else f"one of {options} places"
    text = f"is {places} left for {SYMBOLS[digit]} in {geometry_of(grid).unit_names[unit]}"
    return Phrase(text, grid.units[unit], is_forced=options == 1)
