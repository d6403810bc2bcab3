"""Coursework often compares several solvers in one file. Tell those from their own parts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from solvers.lab.outside.find.starts import Start
from solvers.lab.outside.trial import Attempt
from solvers.lab.outside.ways import Way


def calls(outer: Start, inner: Start) -> bool:
    """Directly or not. Calls are known by name alone, so two classes' methods count as apart."""
    classes = {start.way.entry.rpartition(".")[0] for start in (outer, inner)}
    are_apart = len(classes) == 2 and "" not in classes
    return outer.way.entry != inner.way.entry and inner.name in outer.reaches and not are_apart


def runs_several(outer: Start, starts: Sequence[Start]) -> bool:
    """As does a function that times each solver, or that picks one by an option."""
    inner = [start for start in starts if calls(outer, start)]
    return any(not (calls(a, b) or calls(b, a)) for a, b in permutations(inner, 2))


def separate_solvers(starts: Sequence[Start]) -> list[Start]:
    """Those that are no mere part of another. Of two that call each other, the first counts."""
    solvers = [start for start in starts if not runs_several(start, starts)]
    separate: list[Start] = []
    for start in solvers:
        callers = [other for other in solvers if calls(other, start)]
        if all(calls(start, caller) and caller not in separate for caller in callers):
            separate.append(start)
    return separate


def with_others(chosen: Attempt, attempts: Sequence[Attempt]) -> Way:
    """Its way, naming the others in its file that work, or that evidently try to."""
    beside = [found for found in attempts if chosen.start.is_beside(found.start)]
    working = [found.start for found in beside if found.works]
    failed = [found for found in beside if not found.works]
    tried = [found.start for found in failed if found.evidence and found.start.is_whole]
    # One that fails around a working solver is most likely its window or its menu.
    alone = [start for start in tried if not any(calls(start, other) for other in working)]
    starts = separate_solvers(working + alone) + [f.start for f in failed if f.start.is_usual]
    others = dict.fromkeys(start.way.entry for start in starts if not chosen.start.is_same(start))
    failing = (name for name in others if all(start.way.entry != name for start in working))
    return replace(chosen.way, others=tuple(others), failing=tuple(failing))
