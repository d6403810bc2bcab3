"""Models as sources: a stock problem by its name, such as `queens:8/16`, or a graph in a file."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from inspect import signature
from itertools import zip_longest

from solvers import problems
from solvers.errors import PuzzleError, UsageError, warn
from solvers.model.instance import Instance
from solvers.model.model import Model
from solvers.problems.dimacs import read_graph
from solvers.registry import expanded
from solvers.sudoku.formats.decoding import Lines, decoded, unpacked
from solvers.sudoku.formats.items import Unreadable

# A colouring needs a graph, so its source is a file.
STOCK: dict[str, Callable[..., Model]] = {
    name: getattr(problems, name) for name in problems.__all__ if name != "colouring"
}


def is_stock(source: object) -> bool:
    return isinstance(source, str) and source.partition(":")[0] in STOCK


def names_a_file(instance: Instance) -> bool:
    """Whether a command that names it again needs a graph's file, or a file of Python."""
    return any(not is_stock(word) for word in instance.source)


def own_instance(model: Model, place: int) -> Instance:
    """Those that differ only in their seed are one series."""
    name = model.name or f"model {place}"
    return with_its_origin(Instance(name, model, series=re.sub(r":seed=\d+", "", name)))


def with_its_origin(instance: Instance) -> Instance:
    """For one that came with no source. A stock problem's name is no proof that it is that one."""
    with suppress(UsageError):
        if instance.series and is_stock(instance.name) and "/" not in instance.name:
            (stock,) = stock_instances(instance.name)
            source = stock.source if stock.problem.to_json() == instance.problem.to_json() else ()
            return instance._replace(parameters=stock.parameters, source=source)
    return instance


def stock_instances(source: str) -> Iterator[Instance]:
    """The parameter with the most values, the seed aside, is swept within one series."""
    head, *parts = source.split(":")
    keys = _keys(source)
    counts = {key: part.count("/") for key, part in zip(keys, parts, strict=True) if key != "seed"}
    swept = max(counts, key=counts.__getitem__) if any(counts.values()) else None
    for name in expanded(source, "problems"):
        words = dict(zip(keys, name.split(":")[1:], strict=True))
        try:
            arguments = {key: _number(key, word) for key, word in words.items()}
            model = STOCK[head](**arguments)
        except UsageError as error:
            raise UsageError(f"{name}: {error}") from None
        series = ":".join([head, *(w for key, w in words.items() if key not in ("seed", swept))])
        yield Instance(
            name,
            model,
            level=f"{swept}={arguments[swept]}" if swept else "",
            series=f"{series} by {swept}" if swept else series,
            parameters=tuple(arguments.items()),
            source=(name,),
        )


def other_seeds(source: str, count: int) -> list[str]:
    """The sources of so many problems of its family; none if it is not made at random."""
    if "seed" not in signature(STOCK[source.partition(":")[0]]).parameters:
        return []
    (instance,) = stock_instances(source)
    return [f"{instance.series}:seed={seed}" for seed in range(count)]


def _keys(source: str) -> list[str]:
    """The parameter that each part sets. One with no `key=` goes by its place."""
    head, *parts = source.split(":")
    known = signature(STOCK[head]).parameters
    keys = []
    for part, by_place in zip_longest(parts, list(known)[: len(parts)]):
        key = part.rpartition("=")[0] or by_place or part
        if key not in known:
            choice = f"choose from {', '.join(known)}" if known else "it takes none"
            raise UsageError(f"{source}: {head} has no parameter {key!r}: {choice}")
        if key in keys:
            raise UsageError(f"{source} sets {key} twice")
        keys.append(key)
    for key, parameter in known.items():
        if parameter.default is parameter.empty and key not in keys:
            raise UsageError(f"{source}: {head} needs its size {key}, as in {head}:8")
    return keys


def _number(key: str, word: str) -> float:
    text = word.rpartition("=")[2]
    try:
        return int(text) if text.isdecimal() else float(text)
    except ValueError:
        raise UsageError(f"{key} must be a number, not {text!r}") from None


def usage(name: str) -> str:
    """Such as `latin:N:given=0.42:seed=0`."""
    known = signature(STOCK[name]).parameters.values()
    words = (p.name.upper() if p.default is p.empty else f"{p.name}={p.default}" for p in known)
    return ":".join([name, *words])


def lines_in(stream: io.BufferedIOBase) -> Iterator[tuple[int, str]]:
    with unpacked(stream) as (head, content):
        yield from Lines(decoded(head, content))


def graph_instance(
    lines: Iterable[tuple[int, str]], name: str, place: str, colours: int | None
) -> Instance:
    try:
        vertices, edges = read_graph(lines, place)
    except Unreadable as error:
        line = f", line {error.problem.line}" if error.problem.line else ""
        raise PuzzleError(f"{place}{line}: {error}") from None
    # A model's name decides its shuffles, and a file in a subfolder would be named otherwise alone.
    is_file = os.path.isfile(place) and os.path.basename(place) == name
    options = ("--colours", str(colours)) if colours else ()
    source = (place, *options) if is_file else ()
    if colours is None:  # a count or a diagnosis is then about this model, and not the graph
        model_is = "the model asks for the fewest, and fixes the colours of one clique"
        warn(f"{name}: with no --colours N, {model_is}")
    model = problems.colouring(edges, colours, vertices, name)
    return Instance(name, model, series=name, source=source)
