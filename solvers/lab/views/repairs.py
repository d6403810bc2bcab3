"""A local search as text, and as the plain data that the page's player draws."""

from collections.abc import Iterator
from typing import Any

from solvers.lab.replay.narration import CELL
from solvers.lab.replay.repairs import Repair, Walk
from solvers.lab.views.boards import Places, board_of
from solvers.lab.views.text import printable
from solvers.model.numbered import NumberedModel
from solvers.model.problem import Problem

KEY = (
    "A * marks what is in conflict. In brackets are the conflicts that each value would have.",
    "The total counts each pair that must differ and is equal, and each other broken constraint.",
)


def walk_lines(problem: Problem[Any], walk: Walk) -> Iterator[str]:
    model, board = problem.numbered(), board_of(problem)
    values, present = list(walk.start), set(walk.at_start)

    def assignment() -> str:
        marked = {x for number in present for x in walk.conflicts[number][1]}
        shown = [model.value_name(x, value) + "*" * (x in marked) for x, value in enumerate(values)]
        return " " * 8 + board.in_a_line(shown)

    yield from (*KEY, f"{0:6}  Start from a full assignment. Total {len(present):,}", assignment())
    for number, repair in enumerate(walk.repairs, 1):
        present ^= set(repair.toggled)
        if repair.values:
            values[:] = repair.values
            yield from (f"{number:6}  {repair.words}. Total {len(present):,}", assignment())
            continue
        has_moved, values[repair.cell] = values[repair.cell] != repair.value, repair.value
        words = repair.words.replace(CELL, str(model.names[repair.cell]))
        yield f"{number:6}  {words} ({', '.join(_counts(model, repair))}). Total {len(present):,}"
        if has_moved:
            yield assignment()


def _counts(model: NumberedModel, repair: Repair) -> Iterator[str]:
    values = iter(model.domains[repair.cell])
    for count, length in repair.counts:
        run = [next(values) for _ in range(length)]
        if length > 9:
            yield f"{' to '.join(model.value_name(repair.cell, run[n]) for n in (0, -1))}: {count}"
        else:
            yield from (f"{model.value_name(repair.cell, value)}: {count}" for value in run)


def walk_data(walk: Walk, places: Places) -> dict[str, Any]:
    """A search that sticks repeats itself, so each distinct repair and sentence is stored once."""
    repairs = {each: n for n, each in enumerate(dict.fromkeys(walk.repairs))}
    sentences = {each: n for n, each in enumerate(dict.fromkeys(r.words for r in repairs))}
    return {
        "start": [places[x][value] for x, value in enumerate(walk.start)],
        "atStart": walk.at_start,
        "conflicts": [(printable(name), cells) for name, cells in walk.conflicts],
        "sentences": list(sentences),
        "repairs": [
            [x, places[x][value], sentences[words], [n for run in counts for n in run], *toggled]
            if not values
            else [None, list(map(dict.get, places, values)), sentences[words], [], *toggled]
            for x, value, words, counts, toggled, values in repairs
        ],
        "steps": [repairs[each] for each in walk.repairs],
    }
