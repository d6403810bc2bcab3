"""Find the solvers that differ only in two options, and cover every combination of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

MOST_COLUMNS = 7  # that fit a terminal


class Sweep(NamedTuple):
    down: str
    across: str
    columns: list[str]
    rows: dict[str, list[str]]  # for each value of `down`, the solver in each column


def sweeps(solvers: Mapping[str, Mapping[str, Any]]) -> Iterator[Sweep]:
    by_class: dict[str, dict[str, dict[str, str]]] = defaultdict(dict)
    for name, settings in solvers.items():
        if "class" in settings:
            by_class[str(settings["class"])][name] = dict(_flat(settings))
    for alike in by_class.values():
        keys = dict.fromkeys(key for settings in alike.values() for key in settings)
        values = {key: [each.get(key, "default") for each in alike.values()] for key in keys}
        swept = {key: list(dict.fromkeys(values[key])) for key in keys if len(set(values[key])) > 1}
        if len(swept) != 2:
            continue
        down, across = sorted(swept, key=lambda key: len(swept[key]) <= MOST_COLUMNS)
        at = dict(zip(zip(values[down], values[across], strict=True), alike, strict=True))
        if at.keys() == set(product(swept[down], swept[across])):
            rows = {row: [at[row, column] for column in swept[across]] for row in swept[down]}
            yield Sweep(down, across, swept[across], rows)


def _flat(settings: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """A library's own parameters count as options too."""
    for key, value in settings.items():
        yield from _flat(value) if isinstance(value, dict) else [(key, str(value))]
