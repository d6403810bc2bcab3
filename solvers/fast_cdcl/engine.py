"""Compile the search, give it memory to work in, and run it a few milliseconds at a time."""

from array import array
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np

from solvers.core.compiling import compiled
from solvers.core.monitor import Monitor
from solvers.fast_cdcl import layout, search
from solvers.fast_cdcl.layout import HEADER, SAT, Counters
from solvers.model.clauses import Formula
from solvers.model.encodings import AtMostOne, ExactlyOne

_advance = compiled(search.advance, "int64(int64[::1], int64)", "fast-cdcl")
COUNTERS = list(Counters.__annotations__)
ROOM = 100_000  # words for learnt clauses, which is a few thousand of them


def solutions(formula: Formula, monitor: Monitor) -> Iterator[list[int]]:
    sat, memory = _laid_out(formula)
    room = ROOM
    monitor.describe(f"{formula.count:,} variables")
    monitor.built()
    try:
        while (outcome := _advance(memory, room)) != layout.EXHAUSTED:
            if outcome == layout.SOLVED:
                is_true = memory[sat.is_true : sat.is_true + formula.true]
                yield formula.solution(is_true.nonzero()[0].tolist())
            elif outcome == layout.OUT_OF_ROOM:
                memory, room = np.pad(memory, (0, room)), 2 * room
            monitor.check()
    finally:
        counted = Counters(*memory[sat.counters :][: len(COUNTERS)].tolist())
        monitor.report(nodes=counted.nodes, backtracks=counted.backtracks)
        monitor.report(conflicts=counted.conflicts, dead_ends=counted.dead_ends)


def _laid_out(formula: Formula) -> tuple[Any, Any]:
    """Where each field stands, and the memory."""
    written = _written(formula)
    count, words = formula.count, len(written["clauses"])
    sizes = dict.fromkeys(SAT._fields[2:], count + 2) | {
        "counters": len(COUNTERS),
        "is_true": 2 * count + 1,
        "watchers": 2 * count + 1,
        "words_by_glue": layout.MOST_GLUE + 1,
        "groups": len(written["groups"]),
        "clauses": words + ROOM + 2 * (HEADER + 1) + count,  # one clause may go past the room
    }
    *starts, size = accumulate(sizes.values(), initial=len(SAT._fields))
    at = dict(zip(sizes, starts, strict=True))
    at["is_true"] += count  # literal 0 is in the middle
    at["watchers"] += count
    memory = np.zeros(size, np.int64)
    memory[: len(SAT._fields)] = fields = [count, words + HEADER, *at.values()]
    for name, each in written.items():
        memory[at[name] :][: len(each)] = each
    return SAT._make(fields), memory


def _written(formula: Formula) -> "dict[str, array[int]]":
    clauses, groups, groups_on = array("q"), array("q"), array("q")
    places, header = defaultdict(list), [0] * HEADER
    for _, part in formula.parts():
        for each in part:
            if isinstance(each, AtMostOne):
                for variable in each:
                    places[variable].append(len(groups))
                groups.fromlist([len(each), *each])
            if isinstance(each, ExactlyOne) or not isinstance(each, AtMostOne):
                literals = dict.fromkeys(each)  # its two watched literals must differ
                clauses.fromlist([*header, len(literals), *literals])
    for own in formula.in_time(places[variable] for variable in range(formula.count + 1)):
        groups_on.append(len(groups))
        groups.fromlist([len(own), *own])
    return {"clauses": clauses, "groups": groups, "groups_on": groups_on}
