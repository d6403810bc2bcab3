"""The constraints of extra rules, in CP-SAT's terms.

Tables and automata become plain clauses here. The library has its own, but in 9.15 it listed a
solution twice with its automaton, and its presolve lost the only solution with its tables.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from ortools.sat.python.cp_model import CpModel, IntVar, LinearExpr

from solvers.grid import Grid
from solvers.monitor import Monitor
from solvers.rules.constraints import Automaton, Constraint, Linear, Table

Holds = dict[int, IntVar]  # for one cell, a Boolean for each digit that it may hold


def add_rules(
    model: CpModel,
    grid: Grid,
    digits: Sequence[Any],
    constraints: Sequence[Constraint],
    monitor: Monitor,
) -> None:
    @cache
    def holds(cell: int) -> Holds:
        options = [grid.cells[cell]] if grid.cells[cell] else range(1, grid.size + 1)
        flags = {digit: model.new_bool_var("") for digit in options}
        for digit, flag in flags.items():
            model.add(digits[cell] == digit).only_enforce_if(flag)
            model.add(digits[cell] != digit).only_enforce_if(~flag)
        return flags

    for constraint in constraints:
        monitor.check()
        if isinstance(constraint, Linear):
            terms = [digits[cell] for cell in constraint.cells]
            model.add(LinearExpr.weighted_sum(terms, constraint.weights) == constraint.total)
            if constraint.choices:
                _add_choices(model, list(map(holds, constraint.cells)), constraint.choices)
            continue
        cells = list(map(holds, constraint.cells))
        if isinstance(constraint, Table):
            _add_table(model, cells, constraint.rows)
        elif isinstance(constraint, Automaton):
            _add_automaton(model, cells, constraint)
        else:
            for digit in range(1, grid.size + 1):
                model.add_at_most_one([cell[digit] for cell in cells if digit in cell])


def _add_choices(model: CpModel, cells: list[Holds], choices: Sequence[frozenset[int]]) -> None:
    """A Boolean for each set of digits that makes the total: the solver can then learn of sets."""
    picks = {choice: model.new_bool_var("") for choice in choices}
    model.add_exactly_one(picks.values())
    for digit in sorted(set().union(*cells, *choices)):
        # Either one cell holds the digit, or the set that is picked lacks it.
        lacking = [pick for choice, pick in picks.items() if digit not in choice]
        model.add_exactly_one([cell[digit] for cell in cells if digit in cell] + lacking)


def _add_table(model: CpModel, cells: list[Holds], rows: Iterable[tuple[int, ...]]) -> None:
    possible = sorted({row for row in rows if all(map(dict.__contains__, cells, row))})
    if len(cells) == 2:  # a digit in one cell needs a partner in the other
        for this, other in ((0, 1), (1, 0)):
            for digit, flag in cells[this].items():
                partners = [cells[other][row[other]] for row in possible if row[this] == digit]
                model.add_bool_or([~flag, *partners])
        return
    picks = {row: model.new_bool_var("") for row in possible}
    for column, cell in enumerate(cells):
        _tie(model, cell, _grouped(picks, column))


def _add_automaton(model: CpModel, cells: list[Holds], automaton: Automaton) -> None:
    """A Boolean for each move. The path arrives at a state exactly if it then leaves it."""
    arrivals: dict[Any, list[IntVar]] = {}
    for cell, layer in zip(cells, automaton.moves([set(cell) for cell in cells]), strict=True):
        moves = {move: model.new_bool_var("") for move in layer}
        _tie(model, cell, _grouped(moves, 1))
        departures = _grouped(moves, 0)
        for state, arriving in arrivals.items():
            model.add(LinearExpr.sum(arriving) == LinearExpr.sum(departures[state]))
        arrivals = _grouped(moves, 2)


def _tie(model: CpModel, cell: Holds, picks: dict[Any, list[IntVar]]) -> None:
    """The cell holds a digit exactly if one of the picks with that digit is true."""
    for digit, flag in cell.items():
        model.add_exactly_one([~flag, *picks.get(digit, ())])


def _grouped(picks: dict[Any, IntVar], part: int) -> dict[Any, list[IntVar]]:
    groups = defaultdict(list)
    for item, pick in picks.items():
        groups[item[part]].append(pick)
    return groups
