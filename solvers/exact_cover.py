"""Exact cover, by Knuth's Algorithm X.

A grid has *needs*: each cell needs a digit, and each unit needs each digit. Writing a digit in a
cell is a *choice* that meets some of them. A solution meets every need exactly once. The search
takes the need with the fewest choices left, so naked and hidden singles are one thing here, and it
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

Choice = tuple[int, int]  # (cell, digit)
Need = tuple[int, int]  # (unit, digit): that unit needs that digit; (cell, 0): that cell needs any


class ExactCoverSolver(Solver):
    """The need with the fewest choices, the first on a tie."""

    name = "exact-cover"
    takes_rules = "units"

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        board = list(grid.cells)
        meets, unmet = tables(grid)
        monitor.built()

        def cover() -> Iterator[list[int]]:
            if not unmet:
                yield board
                return
            counts = list(map(len, unmet.values()))
            need = list(unmet)[counts.index(min(counts))]
            reason = why(need, len(unmet[need]), grid) if monitor.recording else ""
            for cell, digit in sorted(unmet[need]):
                monitor.place(cell, digit, reason)
                board[cell] = digit
                met = {each: unmet.pop(each) for each in meets[cell, digit]}
                rivals = set().union(*met.values())  # they would meet a need a second time
                struck = [(unmet[n], rival) for rival in rivals for n in meets[rival] if n in unmet]
                for choices, rival in struck:
                    choices.remove(rival)
                yield from cover()
                for choices, rival in struck:
                    choices.add(rival)
                unmet.update(met)
                monitor.undo(cell)

        return cover()


def tables(grid: Grid) -> tuple[dict[Choice, list[Need]], dict[Need, set[Choice]]]:
    """What each choice meets, and the choices for each need that the givens leave unmet."""
    cells, candidates = grid.cells, list(map(digits_in, starting_candidates(grid)))
    unmet: dict[Need, set[Choice]] = {}
    for cell, digits in enumerate(candidates):
        if not cells[cell]:
            unmet[cell, 0] = {(cell, digit) for digit in digits}
    for index, unit in enumerate(grid.units):
        for digit in sorted(set(range(1, grid.size + 1)) - {cells[cell] for cell in unit}):
            unmet[index, digit] = {(cell, digit) for cell in unit if digit in candidates[cell]}
    meets: dict[Choice, list[Need]] = {}
    for need, choices in unmet.items():
        for choice in choices:
            meets.setdefault(choice, []).append(need)
    return meets, unmet


def why(need: Need, choices: int, grid: Grid) -> Phrase:
    unit, digit = need
    if not digit:
        return Phrase("has the fewest candidates, {candidates}")
    places = "the only place" if choices == 1 else f"one of {choices} places"
    text = f"is {places} left for {SYMBOLS[digit]} in {geometry_of(grid).unit_names[unit]}"
    return Phrase(text, grid.units[unit], is_forced=choices == 1)
