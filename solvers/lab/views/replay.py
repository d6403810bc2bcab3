"""Recorded searches as text, and as the plain data that the page's player draws."""

from collections.abc import Sequence
from itertools import count
from typing import Any, cast

from solvers.core.solver import Status
from solvers.errors import UsageError
from solvers.lab.replay.narration import CELL, PLACED, SOURCE, UNDONE, Kind, Step
from solvers.lab.replay.recording import Recording
from solvers.lab.views.drawings import drawing_of
from solvers.lab.views.pictures import picture_of
from solvers.lab.views.text import counters, duration, plural, printable
from solvers.model.model import Model
from solvers.model.numbered import NumberedModel
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, drawn_box

MOST_DRAWN = 20_000  # values, in all the domains of a model

Places = list[dict[int, int]]  # for each variable, what the page calls each of its values
Sentence = tuple[str | int, ...]  # a number in it is that of a step, to which the page links
Answers = Sequence[tuple[str, Sequence[int] | None]]  # each solver's name, and what it found


def outcome(recording: Recording) -> str:
    result = recording.result
    if result.status is Status.INVALID:
        return f"No search is needed: {result.message}."
    ending = {
        Status.SOLVED: "Solved",
        Status.UNSOLVABLE: f"No solution, as {recording.why_none}",
        Status.UNKNOWN: f"Gave up, as {result.message}",
        Status.TIMEOUT: f"Stopped at the time limit of {duration(recording.timeout or 0)}",
    }[result.status]
    counts = counters(result.stats)
    text = f"{ending}{f': {counts}' if counts else ''}."
    struck = sum(len(step.struck) for step in recording.steps)
    if not recording.cut and struck < (result.stats.removals or 0):
        rest = "the rest were in trials, or where a value stood already"
        text += f" Of those, {struck:,} show as struck: {rest}."
    return text


def sentence(step: Step) -> Sentence:
    if step.source:
        before, _, after = step.words.partition(SOURCE)
        return before, step.source, after
    if step.uses is None:
        return (step.words,)
    if not step.uses:
        return (f"{step.words}. No recorded step uses it",)
    parts: list[str | int] = [f"{step.words}. It is used "]
    parts += ["at steps " if step.uses[1:] else "only at step ", step.uses[0]]
    for use in step.uses[1:]:
        parts += [" and " if use == step.uses[-1] else ", ", use]
    return tuple(parts)


def wrong_answer(problem: Problem[Any], answers: Answers) -> str:
    for solver, values in answers:
        if values and (fault := problem.fault(values)):
            return f"The answer of {solver} is wrong: {fault.message}."
    return ""


def difference(problem: Problem[Any], answers: Answers) -> str:
    """A word on answers that are wrong, or are not all the same."""
    if wrong := wrong_answer(problem, answers):
        return wrong
    found = [(solver, values) for solver, values in answers if values]
    for solver, values in found[1:]:
        (first, other), model = found[0], problem.numbered()
        if apart := [x for x, value in enumerate(values) if value != other[x]]:
            where = f"{plural(len(apart), model.noun)}, from {model.names[apart[0]]} on"
            meaning = f"the {problem.noun} has more than one solution"
            return f"The answers of {first} and {solver} differ in {where}: {meaning}."
    return ""


def caveat(recording: Recording) -> str:
    """What the replay cannot show."""
    if not recording.watched:
        model = f" Its model has {recording.model}." if recording.model else ""
        return f"This search cannot be watched: only its answer and own counters are known.{model}"
    if recording.cut:
        return f"Cut after {len(recording.steps):,} steps; the search went on unrecorded."
    return ""


def as_text(problem: Problem[Any], recordings: Sequence[Recording]) -> str:
    model = problem.numbered()
    lines = str(problem).splitlines() if model.is_grid else _listed(model, model.domains)
    for recording in recordings:
        lines += ["", recording.solver]
        for number, step in enumerate(recording.steps, 1):
            name = str(model.names[step.cell]) if CELL in step.words else ""
            words = "".join(f"{p:,}" if isinstance(p, int) else p for p in sentence(step))
            lines.append(f"{number:6}  {words.replace(CELL, name)}")
        lines += filter(None, [caveat(recording), outcome(recording)])
        if recording.values is not None:
            lines.append(problem.as_text(recording.values))
        elif not model.is_grid:
            lines += _listed(model, recording.left)
    if remark := difference(problem, [(each.solver, each.values) for each in recordings]):
        lines += ["", remark]
    return "\n".join(map(printable, lines))


def _listed(model: NumberedModel, domains: Sequence[Sequence[int]]) -> list[str]:
    return [
        f"{model.names[x]}: {' '.join(model.value_name(x, value) for value in domain)}"
        for x, domain in enumerate(domains)
    ]


def replay_data(problem: Problem[Any], recordings: Sequence[Recording]) -> dict[str, Any]:
    answers = [(each.solver, each.values) for each in recordings]
    return {
        "problem": problem_data(problem),
        "solvers": [search_data(problem, recording) for recording in recordings],
        "remark": printable(difference(problem, answers)),
    }


def problem_data(problem: Problem[Any]) -> dict[str, Any]:
    data = _grid_data(problem) if isinstance(problem, Grid) else _model_data(cast(Model, problem))
    names = [printable(str(name)) for name in problem.numbered().names]
    return {**data, "names": names, "width": _width(_places(problem))}


def _places(problem: Problem[Any]) -> Places:
    """What the page calls each value.

    There a value is a digit, or its place in its domain from 1; 0 stands for none.
    """
    if isinstance(problem, Grid):
        digits = {digit: digit for digit in range(problem.size + 1)}
        return [digits] * len(problem.cells)
    return [{value: n for n, value in enumerate(each, 1)} for each in problem.numbered().domains]


def _width(places: Places) -> int:
    return 1 + max(map(len, places), default=0)


def _grid_data(grid: Grid) -> dict[str, Any]:
    drawing = drawing_of(grid)
    return {
        "cells": grid.cells,
        "size": grid.size,
        "box": drawn_box(grid),
        "peers": grid.numbered(implied=False).neighbours(),
        "clashing": sorted({cell for clash in grid.clashes() for cell in clash.cells}),
        "drawing": drawing._asdict() | {"labelled": sorted(drawing.labelled)},
    }


def _model_data(problem: Model) -> dict[str, Any]:
    model = problem.numbered()
    if (size := sum(map(len, model.domains))) > MOST_DRAWN:
        cause = f"a page can draw {MOST_DRAWN:,} values, and this model has {size:,}"
        raise UsageError(f"{cause}: print the replay as text")
    return {
        "cells": [1 if x in model.givens else 0 for x in range(len(model.domains))],
        "domains": model.domains,
        "symbols": [
            ["", *(printable(model.value_name(x, value)) for value in each)]
            for x, each in enumerate(model.domains)
        ],
        "peers": model.neighbours(),
        "picture": picture_of(problem),
    }


def search_data(problem: Problem[Any], recording: Recording) -> dict[str, Any]:
    places = _places(problem)
    width, holding = _width(places), {*PLACED, Kind.DEDUCTION, *UNDONE}

    def place(x: int, value: int) -> int:
        return places[x].get(value, 0)

    # Many steps share all but their kind, cell and digit, and the rest is then stored once.
    numbers: dict[tuple[Any, ...], int] = {}
    sentences, steps, kinds = list[Any](), [], len(Kind)
    for step in recording.steps:
        if (shared := step[3:]) not in numbers:
            numbers[shared] = len(sentences)
            struck = (width * x + place(x, value) for x, value in step.struck)
            sentences.append([sentence(step), step.shaded, step.behind, *struck])
        held = place(step.cell, step.digit) if step.kind in holding else 0
        # One number a step keeps a page small; states.js unpacks it.
        packed = (numbers[shared] * kinds + step.kind) * width + held
        steps.append(packed * (len(places) + 1) + step.cell)
    values = recording.values
    return {
        "name": printable(recording.solver),
        "steps": steps,
        "sentences": sentences,
        "outcome": outcome(recording),
        "caveat": caveat(recording),
        "cut": recording.cut,
        "watched": recording.watched,
        "strikesPeers": recording.strikes_peers,
        "solution": values and list(map(place, count(), values)),
    }
