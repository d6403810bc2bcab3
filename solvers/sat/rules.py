"""The constraints of extra rules as clauses. They may use variables beyond those of the cells."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import count

from solvers.grid import Grid
from solvers.rules.constraints import Automaton, Constraint, Linear, Table
from solvers.sat.encoding import Clauses, at_most_one

Holds = dict[int, int]  # for one cell, the variable of each digit that it may hold


def rule_clauses(
    grid: Grid, choices: Sequence[tuple[int, int]], constraints: Sequence[Constraint]
) -> Iterator[Clauses]:
    fresh = count(len(choices) + 1)
    true = next(fresh)  # stands for each given
    holds: list[Holds] = [{digit: true} if digit else {} for digit in grid.cells]
    for variable, (cell, digit) in enumerate(choices, 1):
        holds[cell][digit] = variable
    yield [[true]]
    for each in constraints:
        cells = [holds[cell] for cell in each.cells]
        if isinstance(each, Linear) and each.choices is not None:
            yield _one_of_the_sets(cells, each.choices, fresh)
        elif isinstance(each, Linear | Automaton):
            yield _a_path(
                cells, each if isinstance(each, Automaton) else _adding(each, cells), fresh
            )
        elif isinstance(each, Table):
            yield _a_row(cells, each, fresh)
        else:
            for digit in range(1, grid.size + 1):
                yield at_most_one([cell[digit] for cell in cells if digit in cell])


def _one_of_the_sets(
    cells: list[Holds], sets: Sequence[frozenset[int]], fresh: Iterator[int]
) -> Clauses:
    """The cells, whose digits differ, hold exactly the digits of the set that is picked."""
    picks = dict(zip(sets, fresh, strict=False))
    clauses = [list(picks.values()), *at_most_one(list(picks.values()))]
    for digit in sorted(set().union(*cells, *sets)):
        places = [cell[digit] for cell in cells if digit in cell]
        having = [pick for digits, pick in picks.items() if digit in digits]
        clauses += [[-place, *having] for place in places] + [[-pick, *places] for pick in having]
    return clauses


def _a_row(cells: list[Holds], table: Table, fresh: Iterator[int]) -> Clauses:
    """Each digit of each cell needs a row that has it. For two cells, that is its partner."""
    rows = [row for row in table.rows if all(map(dict.__contains__, cells, row))]
    clauses: Clauses = []
    needs: list[dict[int, list[int]]] = [{digit: [] for digit in cell} for cell in cells]
    for row in rows:
        held = [cell[digit] for cell, digit in zip(cells, row, strict=True)]
        supports = held[::-1] if len(row) == 2 else [next(fresh)] * len(row)
        clauses += [] if len(row) == 2 else [[-supports[0], variable] for variable in held]
        for need, digit, support in zip(needs, row, supports, strict=True):
            need[digit].append(support)
    for cell, need in zip(cells, needs, strict=True):
        clauses += [[-cell[digit], *supports] for digit, supports in need.items()]
    return clauses


def _adding(linear: Linear, cells: list[Holds]) -> Automaton:
    """A sum is an automaton too. Its state is how many terms it has read, and what they lack."""
    least, most = [0], [0]  # what the last so many terms can make
    for weight, cell in zip(reversed(linear.weights), reversed(cells), strict=True):
        least.append(least[-1] + min((weight * digit for digit in cell), default=0))
        most.append(most[-1] + max((weight * digit for digit in cell), default=0))

    def step(state: tuple[int, int], digit: int) -> tuple[int, int] | None:
        left, lack = state[0] - 1, state[1] - linear.weights[-state[0]] * digit
        return (left, lack) if least[left] <= lack <= most[left] else None

    return Automaton(linear.cells, (len(cells), linear.total), step, (0, 0))


def _a_path(cells: list[Holds], automaton: Automaton, fresh: Iterator[int]) -> Clauses:
    """A variable for each state at each cell. A state and a digit lead to the next state."""
    here = {automaton.start: next(fresh)}
    clauses = [list(here.values())]
    for cell, moves in zip(cells, automaton.moves([set(cell) for cell in cells]), strict=True):
        there: dict[Hashable, int] = defaultdict(fresh.__next__)
        digits: dict[int, list[int]] = {state: [] for state in here.values()}
        sources, targets = defaultdict(set), {variable: set[int]() for variable in cell.values()}
        for state, digit, target in moves:
            before, held, after = here[state], cell[digit], there[target]
            clauses.append([-before, -held, after])
            digits[before].append(held)
            sources[after].add(before)
            targets[held].add(after)
        # A state needs a digit to go on with and a state to come from; a digit, one to lead to.
        for needs in (digits, sources, targets):
            clauses += [[-variable, *options] for variable, options in needs.items()]
        here = there
    return clauses
