"""A model in its author's names and values, for a process that cannot import its author's code.

A function that states a constraint may need files or modules that are not there. So it travels as
a table, and arrives as a function that looks its answers up.
"""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import cache
from itertools import product
from typing import Any

from solvers.model.constraints import (
    AllDifferent,
    AtLeast,
    AtMost,
    Automaton,
    Constraint,
    Count,
    Linear,
    Predicate,
    Table,
    moves_of,
)
from solvers.model.pacing import no_limit

KINDS = (AllDifferent, Linear, AtMost, AtLeast, Count, Table, Automaton, Predicate)

Portable = tuple[int, str, list[Any]]  # a constraint's kind, its name, and its other arguments


def portable(stated: list[Constraint], domains: Mapping[Any, tuple[Any, ...]]) -> list[Portable]:
    tables: dict[Any, frozenset[Any]] = {}  # constraints that share a function share its table

    def one(each: Constraint) -> Portable:
        kind = next(kind for kind in KINDS if isinstance(each, kind))
        arguments = {f.name: getattr(each, f.name) for f in fields(kind) if not f.kw_only}
        if isinstance(each, Predicate):
            own = {name: domains[name] for name in each.cells}
            places = tuple(map(list(own).index, each.cells))  # it may name a variable twice
            if (key := (id(each.holds), places, *own.values())) not in tables:
                rows = (tuple(pick[n] for n in places) for pick in product(*own.values()))
                tables[key] = frozenset(filter(each.is_met_by, rows))
            arguments["holds"] = tables[key]
        elif isinstance(each, Automaton):
            layers = moves_of(each, [domains[name] for name in each.cells], no_limit)
            arguments["step"] = {(s, value): after for moves in layers for s, value, after in moves}
        return KINDS.index(kind), each.name, list(arguments.values())

    return list(map(one, stated))


def restored(constraints: list[Portable]) -> list[Constraint]:
    @cache
    def holds(rows: frozenset[Any]) -> Callable[..., bool]:
        return lambda *values: values in rows

    def one(kind: int, name: str, arguments: list[Any]) -> Constraint:
        each = KINDS[kind](*arguments, name=name)
        if isinstance(each, Predicate):
            each.holds = holds(arguments[1])
        elif isinstance(each, Automaton):
            each.step = lambda state, value: arguments[2].get((state, value))
        return each

    return [one(*each) for each in constraints]
