"""Tables, sums and automata as clauses.

A *literal* is the number of a true-or-false variable, or its negative for "not". A *clause* is a
list of literals of which at least one is true. `fresh` numbers any *auxiliary* variables. Once the
cells have their values, each of those has only one value left, so they never multiply a count.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Hashable, Iterator, Sequence
from itertools import product

from solvers.model.constraints import Automaton, Table, WeightedSum, most_from, moves_of
from solvers.model.gaps import NARROW, Gaps

Clause = list[int]
Holds = dict[int, int]  # for one cell, the literal of each value that it may hold
Fresh = Callable[[], int]
Orders = dict[int, list[int]]  # by a cell's id, a literal for each "it is at least this value"

MOST_MOVES = 100_000  # for a sum as an automaton; a larger one is added up in binary
ROUNDED_MOVES = 10_000


class AtMostOne(Clause):
    """Stands among the clauses for "at most one of these", which some libraries take whole."""


class ExactlyOne(AtMostOne):
    """At most one of these is true, and at least one."""


class OneState(AtMostOne):
    """An automaton's states at one cell. Needed only where auxiliary variables are counted too."""


def encode_table(cells: list[Holds], table: Table, fresh: Fresh) -> Iterator[Clause]:
    """Each value of each cell needs a row that has it. For two cells, that is its partner."""
    needs: list[dict[int, Clause]] = [{v: [-held] for v, held in cell.items()} for cell in cells]
    for row in table.rows:
        if not all(map(dict.__contains__, cells, row)):
            continue
        held = list(map(dict.__getitem__, cells, row))
        if len(row) > 2:
            supports = [fresh()] * len(row)
            yield from ([-supports[0], literal] for literal in held)
        else:
            supports = held[::-1]
        for need, value, support in zip(needs, row, supports, strict=True):
            need[value].append(support)
    yield from (clause for need in needs for clause in need.values() if -clause[0] not in clause)
    if not (cells or table.rows):
        yield []


def encode_gaps(cells: list[Holds], gaps: Gaps, fresh: Fresh, orders: Orders) -> Iterator[Clause]:
    """x - y lies in no gap. A wide one takes a clause for each value, and not for each pair."""
    x, y = cells
    for gap in gaps:
        if len(gap) <= NARROW:
            yield from (sorted({-x[a], -y[a - d]}) for a in x for d in gap if a - d in y)
            continue
        for cell, other, low, high in ((x, y, -gap[-1], -gap[0]), (y, x, gap[0], gap[-1])):
            if id(other) not in orders:
                orders[id(other)] = yield from _order_encoding(other, fresh)
            values, at_least = list(other), orders[id(other)]
            for value, held in cell.items():  # if the other is at least low, it is past high
                first, past = (bisect_left(values, value + end) for end in (low, high + 1))
                if first < past:
                    yield [-held, -at_least[first], at_least[past]]


def _order_encoding(cell: Holds, fresh: Fresh) -> Generator[Clause, None, list[int]]:
    """To be at least a value is to hold it, or else to be at least the next."""
    at_least = [fresh() for _ in range(len(cell) + 1)]
    yield from ([at_least[0]], [-at_least[-1]])
    for place, held in enumerate(cell.values()):
        yield ExactlyOne([-at_least[place], held, at_least[place + 1]])
    return at_least


def encode_sets(
    cells: list[Holds], sets: Sequence[frozenset[int]], fresh: Fresh
) -> Iterator[Clause]:
    """The cells, whose values differ, hold exactly the values of the set that is picked."""
    present = set().union(*cells)
    picks = {values: fresh() for values in sets if values <= present}
    yield ExactlyOne(picks.values())
    for value in sorted(present):
        places = [cell[value] for cell in cells if value in cell]
        having = [pick for values, pick in picks.items() if value in values]
        yield from [[-place, *having] for place in places] + [[-pick, *places] for pick in having]


def encode_automaton(
    cells: list[Holds], automaton: Automaton, fresh: Fresh, check: Callable[[], None]
) -> Iterator[Clause]:
    """An auxiliary variable for each state at each cell. A state and a value lead to the next."""
    here = {automaton.start: fresh()}
    yield list(here.values())
    for cell, moves in zip(cells, moves_of(automaton, cells, check), strict=True):
        there: dict[Hashable, int] = defaultdict(fresh)
        values: dict[int, list[int]] = {state: [] for state in here.values()}
        sources, targets = defaultdict(set), {literal: set[int]() for literal in cell.values()}
        for state, value, target in moves:
            before, held, after = here[state], cell[value], there[target]
            yield [-before, -held, after]
            values[before].append(held)
            sources[after].add(before)
            targets[held].add(after)
        # A state needs a value to go on with and a state to come from; a value, one to lead to.
        for needs in (values, sources, targets):
            yield from [[-literal, *options] for literal, options in needs.items()]
        yield OneState(there.values())
        here = there


def encode_sum(
    cells: list[Holds], linear: WeightedSum, fresh: Fresh, check: Callable[[], None]
) -> Iterator[Clause]:
    """As an automaton, unless that would have too many moves."""
    terms, target = linear.terms(cells)
    most, states, moves = most_from(terms), 1, 0
    if not 0 <= target <= most[0]:
        if target < 0 or linear.sign == "=":
            yield []
        return
    for term, rest in zip(terms, most[1:], strict=True):
        moves += states * len(term)
        states = min(states * len(term), min(target, rest) - max(0, target - most[0] + rest) + 1)
    if moves <= MOST_MOVES:
        yield from encode_automaton(cells, linear.adding(terms, target), fresh, check)
        return
    if linear.sign == "<=":
        # With every number rounded down it must still hold, and that shows a large sum early.
        unit = 1 + target * sum(map(len, terms)) // ROUNDED_MOVES
        rounded = [{value: step // unit for value, step in term.items()} for term in terms]
        yield from encode_automaton(cells, linear.adding(rounded, target // unit), fresh, check)
    bits = yield from _added_in_binary(cells, terms, fresh)
    ones = [place for place in range(target.bit_length()) if target >> place & 1]
    if linear.sign == "=":
        yield from ([bits[place]] if place in bits else [] for place in ones)
    # A larger sum has a 1 where the target has a 0, and all of the target's 1s above that place.
    for place in bits.keys() - ones:
        above = [one for one in ones if one > place and linear.sign == "<="]
        if bits.keys() >= set(above):
            yield [-bits[each] for each in (place, *above)]


def _added_in_binary(
    cells: list[Holds], terms: list[dict[int, int]], fresh: Fresh
) -> Generator[Clause, None, dict[int, int]]:
    """Add as a processor does. That takes few clauses, but shows a wrong sum only late.

    Returns the literal of each bit of the sum, by its place.
    """
    columns: dict[int, deque[int]] = defaultdict(deque)  # the bits still to add, by their place
    for cell, term in zip(cells, terms, strict=True):
        for place in range(max(term.values(), default=0).bit_length()):
            columns[place].append(bit := fresh())
            yield from ([-cell[v], bit if step >> place & 1 else -bit] for v, step in term.items())
    result = {}
    while columns:
        column = columns.pop(place := min(columns))
        while len(column) > 1:
            bits = [column.popleft() for _ in range(min(3, len(column)))]
            column.append(low := fresh())
            columns[place + 1].append(carry := fresh())
            for values in product((0, 1), repeat=len(bits)):  # the adder's truth table
                unless = [-bit if value else bit for bit, value in zip(bits, values, strict=True)]
                yield [*unless, low if sum(values) % 2 else -low]
                yield [*unless, carry if sum(values) > 1 else -carry]
        result[place] = column[0]
    return result
