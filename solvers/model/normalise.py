"""Check constraints, and bring each into the one form that solvers get.

In that form, variables and values are whole numbers, and no constraint names a variable twice. A
table's rows are distinct tuples that lie within the domains. A constraint that has no variable left
is dropped if it holds, and is a table with no rows if it does not.
"""

import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping
from itertools import compress, count, product, starmap
from math import prod
from operator import itemgetter
from random import Random
from typing import Any, Literal

from solvers.errors import PuzzleError
from solvers.model.constraints import (
    AllDifferent,
    AtLeast,
    AtMost,
    Automaton,
    Constraint,
    Count,
    Linear,
    Predicate,
    Rows,
    Table,
    WeightedSum,
    whole,
)
from solvers.model.gaps import Gaps, gaps_in
from solvers.model.objective import Objective

MOST_COMBINATIONS = 1_000_000  # that a Predicate is asked about: a second or two


def _is_row(row: Any, width: int) -> bool:
    try:
        return len(list(map(hash, row))) == width
    except TypeError:
        return False


def _check_whole(kind: str, *numbers: Any) -> None:
    for number in numbers:
        if type(number) is not int and whole(number) is None:
            raise PuzzleError(f"{kind} needs whole numbers, not {reprlib.repr(number)}")


class Normaliser:
    """Variables are numbered from 0. A whole number stands for itself, and any other value gets a
    number above all of those. With `shuffled`, the values then swap their numbers at random."""

    def __init__(
        self, domains: Mapping[Any, tuple[Any, ...]], shuffled: Random | None = None
    ) -> None:
        self.index = dict(zip(domains, count()))
        self.given = list(domains.values())
        values = dict.fromkeys(value for domain in dict.fromkeys(self.given) for value in domain)
        wholes = {value: n for value in values if (n := whole(value)) is not None}
        others = [value for value in values if value not in wholes]
        self.first_other = max(wholes.values(), default=0) + 1
        self.codes = wholes | dict(zip(others, count(self.first_other)))
        if shuffled:
            numbers = shuffled.sample(list(self.codes.values()), len(self.codes))
            self.codes = dict(zip(self.codes, numbers, strict=True))
        coded = {d: tuple(sorted(map(self.codes.__getitem__, d))) for d in set(self.given)}
        self.domains = [coded[domain] for domain in self.given]
        self.distinct: dict[Any, Any] = {}  # so that equal tables share their rows
        self.tables: dict[Hashable, tuple[Any, Rows, Gaps | None]] = {}

    def normalised(self, constraint: Constraint, place: str) -> list[Constraint]:
        """No constraint, or one. `place` says which this is, in an error."""
        try:
            if not isinstance(constraint, Constraint):
                raise PuzzleError(f"{reprlib.repr(constraint)} is not a constraint")
            found = self._in_form(constraint, self._variables(constraint))
        except PuzzleError as error:
            raise PuzzleError(f"{place}: {error}") from None
        if found is True:
            return []
        found = found or Table((), ())
        found.name = constraint.name or place
        return [found]

    def objective(self, given: Any, sense: Literal["minimize", "maximize"]) -> Objective:
        """From a variable's name, or a dict of names and weights."""
        if callable(given) or not isinstance(given, Mapping | Hashable):
            wanted = "a variable's name, or a dict of names and weights"
            raise PuzzleError(f"{sense} takes {wanted}, not {reprlib.repr(given)}")
        try:
            names = list(given) if isinstance(given, Mapping) else [given]
            stated = AtMost(names, 0, list(given.values()) if isinstance(given, Mapping) else [1])
            terms = self._terms("the objective", stated, self._variables(stated))
        except PuzzleError as error:
            raise PuzzleError(f"{sense}: {error}") from None
        return Objective(tuple(terms), tuple(terms.values()), sense)

    def _variables(self, constraint: Constraint) -> tuple[int, ...]:
        names = constraint.cells
        try:
            return tuple(map(self.index.__getitem__, names))
        except (KeyError, TypeError):
            known = list(self.index)
            unknown = next(name for name in names if name not in known)
            is_swapped = isinstance(constraint, Table | Count) and not any(
                n in known for n in names
            )
            advice = f"; {constraint.usage()}" if is_swapped else ""
            raise PuzzleError(f"there is no variable {reprlib.repr(unknown)}{advice}") from None

    def _in_form(self, given: Constraint, cells: tuple[int, ...]) -> Constraint | bool:
        """True or False for one that holds always or never."""
        match given:
            case AllDifferent():
                return len(set(cells)) == len(cells) and (len(cells) < 2 or AllDifferent(cells))
            case WeightedSum():
                return self._sum(given, cells)
            case Table():
                return self._table(cells, given.rows, self._listed)
            case Predicate():
                return self._table(cells, given.holds, self._where)
            case Count():
                return self._count(given, cells)
            case Automaton():
                return self._automaton(given, cells) if cells else given.start == given.end
        raise PuzzleError(f"no solver knows the constraint {type(given).__name__}")

    def _sum(self, given: WeightedSum, cells: tuple[int, ...]) -> WeightedSum | bool:
        sign = -1 if isinstance(given, AtLeast) else 1
        terms = {x: sign * w for x, w in self._terms(type(given).__name__, given, cells).items()}
        kind_of_sum = Linear if isinstance(given, Linear) else AtMost
        normal = kind_of_sum(tuple(terms), sign * int(given.total), tuple(terms.values()))
        return normal if terms else normal.is_met_by(())

    def _terms(self, kind: str, given: WeightedSum, cells: tuple[int, ...]) -> dict[int, int]:
        """The weight of each variable, unless that is 0."""
        _check_whole(kind, given.total, *given.weights)
        for name, x in zip(given.cells, cells, strict=True):
            if self.domains[x] and self.domains[x][-1] >= self.first_other:
                odd = next(value for value in self.given[x] if whole(value) is None)
                raise PuzzleError(f"{kind} needs whole numbers, but {name!r} may be {odd!r}")
        return {x: int(w) for x, w in zip(cells, given.weights, strict=True) if w}

    def _count(self, given: Count, cells: tuple[int, ...]) -> Automaton | bool:
        _check_whole("Count", *given.bounds)
        least, most = max(0, int(given.bounds[0])), min(len(cells), int(given.bounds[1]))
        holders = [self.given[x] for x in cells if given.value in self.given[x]]
        if not holders or least > most or len(set(cells)) < len(cells):
            return self._automaton(given.as_automaton(), cells) if cells else given.is_met_by(())
        code = self.codes[holders[0][holders[0].index(given.value)]]
        return Count(cells, code, least, most).as_automaton()

    def _table(
        self, cells: tuple[int, ...], source: Any, rows_of: Callable[[Any, tuple[int, ...]], Rows]
    ) -> Table | bool:
        """Many constraints share their rows, or their function, which is then tabled only once."""
        firsts = tuple(map(cells.index, cells))  # where each variable is first named
        distinct = tuple(dict.fromkeys(cells))
        domains = tuple(map(self.domains.__getitem__, distinct))
        if (key := (id(source), firsts, domains)) not in self.tables:
            found = rows_of(source, cells)
            # Keeping the source keeps its id from being used again.
            self.tables[key] = (
                source,
                self.distinct.setdefault(found, found),
                gaps_in(found, domains),
            )
        _, rows, gaps = self.tables[key]
        return Table(distinct, rows, gaps=gaps) if cells else bool(rows)

    def _where(self, holds: Callable[..., object], cells: tuple[int, ...]) -> Rows:
        distinct = list(dict.fromkeys(cells))
        given = [self.given[x] for x in distinct]
        if (size := prod(map(len, given))) > MOST_COMBINATIONS:
            raise PuzzleError(
                f"a Predicate may have {MOST_COMBINATIONS:,} combinations of values, and this has "
                f"{size:,}: split it up, or use Linear or Automaton"
            )
        picks: Iterable[tuple[Any, ...]] = product(*given)
        if len(distinct) < len(cells):
            picks = map(itemgetter(*map(distinct.index, cells)), picks)
        coded = product(*(map(self.codes.__getitem__, each) for each in given))
        return Rows(compress(coded, starmap(holds, picks)))

    def _listed(self, given: Iterable[Any], cells: tuple[int, ...]) -> Rows:
        rows, firsts = list(given), tuple(map(cells.index, cells))
        domains = [set(self.domains[x]) for x in cells]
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
            return Rows(kept)
        agreeing = (row for row in kept if row == tuple(row[first] for first in firsts))
        return Rows(tuple(row[place] for place in places) for row in agreeing)

    def _automaton(self, given: Automaton, cells: tuple[int, ...]) -> Automaton:
        used = (value for x in cells for value in self.given[x])
        needs_no_decoding = all(type(value) is int and self.codes[value] == value for value in used)
        if needs_no_decoding and len(set(cells)) == len(cells):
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
