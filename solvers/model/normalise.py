"""Check constraints, and bring each into the one form that solvers get.

In that form, variables and values are whole numbers, and no constraint names a variable twice. A
table's rows are distinct tuples that lie within the domains. A constraint that has no variable left
is dropped if it holds, and is a table with no rows if it does not.
"""

import reprlib
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from itertools import compress, count, product
from math import prod
from typing import Any

from solvers.errors import PuzzleError
from solvers.model.constraints import (
    AllDifferent,
    Automaton,
    Constraint,
    Linear,
    Predicate,
    Table,
    whole,
)

MOST_COMBINATIONS = 1_000_000  # that a Predicate is asked about: a second or two


def _is_row(row: Any, width: int) -> bool:
    try:
        return len(list(map(hash, row))) == width
    except TypeError:
        return False


class Normaliser:
    """Variables are numbered from 0. A whole number stands for itself, and any other value gets a
    number above all of those."""

    def __init__(self, domains: Mapping[Any, tuple[Any, ...]]) -> None:
        self.index = dict(zip(domains, count()))
        self.given = list(domains.values())
        values = dict.fromkeys(value for domain in dict.fromkeys(self.given) for value in domain)
        wholes = {value: n for value in values if (n := whole(value)) is not None}
        others = [value for value in values if value not in wholes]
        self.first_other = max(wholes.values(), default=0) + 1
        self.codes = wholes | dict(zip(others, count(self.first_other)))
        coded = {d: tuple(sorted(map(self.codes.__getitem__, d))) for d in set(self.given)}
        self.domains = [coded[domain] for domain in self.given]
        self.distinct: dict[Any, Any] = {}  # so that equal tables share their rows
        self.tables: dict[Hashable, tuple[Any, Any]] = {}

    def anew(self) -> "Normaliser":
        """For another model with the same domains."""
        fresh = copy(self)
        fresh.distinct, fresh.tables = {}, {}
        return fresh

    def normalised(self, constraint: Constraint, place: str) -> list[Constraint]:
        """No constraint, or one. `place` says which this is, in an error."""
        try:
            if not isinstance(constraint, Constraint):
                raise PuzzleError(f"{reprlib.repr(constraint)} is not a constraint")
            found = self._in_form(constraint, self._variables(constraint.cells))
        except PuzzleError as error:
            raise PuzzleError(f"{place}: {error}") from None
        if found is True:
            return []
        found = found or Table((), ())
        found.name = constraint.name or place
        return [found]

    def _variables(self, names: Sequence[Any]) -> tuple[int, ...]:
        try:
            return tuple(map(self.index.__getitem__, names))
        except (KeyError, TypeError):
            unknown = next(name for name in names if name not in list(self.index))
            raise PuzzleError(f"there is no variable {reprlib.repr(unknown)}") from None

    def _in_form(self, given: Constraint, cells: tuple[int, ...]) -> Constraint | bool:
        """True or False for one that holds always or never."""
        match given:
            case AllDifferent():
                return len(set(cells)) == len(cells) and (len(cells) < 2 or AllDifferent(cells))
            case Linear():
                return self._linear(given, cells)
            case Table():
                return self._table(cells, given.rows)
            case Predicate():
                return self._table(cells, self._rows_where(given, cells))
            case Automaton():
                return self._automaton(given, cells) if cells else given.start == given.end
        raise PuzzleError(f"no solver knows the constraint {type(given).__name__}")

    def _linear(self, given: Linear, cells: tuple[int, ...]) -> Linear | bool:
        for number in (given.total, *given.weights):
            if type(number) is not int and whole(number) is None:
                raise PuzzleError(f"a Linear needs whole numbers, not {reprlib.repr(number)}")
        for name, x in zip(given.cells, cells, strict=True):
            if self.domains[x] and self.domains[x][-1] >= self.first_other:
                odd = next(value for value in self.given[x] if whole(value) is None)
                raise PuzzleError(f"a Linear needs whole numbers, but {name!r} may be {odd!r}")
        terms = {x: int(weight) for x, weight in zip(cells, given.weights, strict=True) if weight}
        total = int(given.total)
        return Linear(tuple(terms), total, tuple(terms.values())) if terms else total == 0

    def _rows_where(self, given: Predicate, cells: tuple[int, ...]) -> list[tuple[Any, ...]]:
        distinct = list(dict.fromkeys(cells))
        if (size := prod(len(self.given[x]) for x in distinct)) > MOST_COMBINATIONS:
            raise PuzzleError(
                f"a Predicate may have {MOST_COMBINATIONS:,} combinations of values, and this has "
                f"{size:,}: split it up, or use Linear or Automaton"
            )
        places = list(map(distinct.index, cells))
        picks = product(*(self.given[x] for x in distinct))
        rows = (tuple(map(pick.__getitem__, places)) for pick in picks)
        return [row for row in rows if given.holds(*row)]

    def _table(self, cells: tuple[int, ...], rows: Iterable[Any]) -> Table | bool:
        firsts = tuple(map(cells.index, cells))  # where each variable is first named
        domains = tuple(map(self.domains.__getitem__, cells))
        # Many tables share their rows. Keeping those keeps their id from being used again.
        if (key := (id(rows), firsts, domains)) not in self.tables:
            found = self._rows(list(rows), firsts, list(map(set, domains)))
            self.tables[key] = rows, self.distinct.setdefault(found, found)
        distinct, kept = tuple(dict.fromkeys(cells)), self.tables[key][1]
        return Table(distinct, kept) if cells else bool(kept)

    def _rows(
        self, rows: list[Any], firsts: tuple[int, ...], domains: list[set[int]]
    ) -> tuple[tuple[int, ...], ...]:
        try:  # a column at a time, which is far quicker than a row at a time
            columns = [list(map(self.codes.get, each)) for each in zip(*rows, strict=True)]
            if rows and len(columns) != len(firsts):
                raise ValueError
        except (TypeError, ValueError):
            odd = next(row for row in rows if not _is_row(row, len(firsts)))
            raise PuzzleError(f"{reprlib.repr(odd)} is not a row of {len(firsts)} values") from None
        fits = [
            map(domain.__contains__, each) for domain, each in zip(domains, columns, strict=False)
        ]
        coded: Any = compress(zip(*columns, strict=True), map(all, zip(*fits, strict=True)))
        kept = dict.fromkeys(coded if firsts else [() for _ in rows])
        if len(places := list(dict.fromkeys(firsts))) == len(firsts):
            return tuple(kept)
        agreeing = (row for row in kept if row == tuple(row[first] for first in firsts))
        return tuple(tuple(row[place] for place in places) for row in agreeing)

    def _automaton(self, given: Automaton, cells: tuple[int, ...]) -> Automaton:
        is_plain = all(set(map(type, self.given[x])) <= {int} for x in cells)
        if is_plain and len(set(cells)) == len(cells):
            return Automaton(cells, given.start, given.step, given.end)
        values = {x: {self.codes[value]: value for value in self.given[x]} for x in cells}
        last = {x: place for place, x in enumerate(cells)}

        def step(state: tuple[int, Any, Any], code: int) -> Hashable | None:
            """Remember the value of a variable that comes again, and replay it when it does."""
            place, inner, remembered = state
            known = {**dict(remembered), cells[place]: code}
            while place < len(cells) and (x := cells[place]) in known:
                if (inner := given.step(inner, values[x][known[x]])) is None:
                    return None
                place += 1
            return place, inner, tuple(item for item in known.items() if last[item[0]] >= place)

        return Automaton(tuple(last), (0, given.start, ()), step, (len(cells), given.end, ()))
