"""Recorded searches, as text and as a page."""

from collections.abc import Sequence
from html import escape
from itertools import count
from typing import Any

from solvers.core.solver import Status
from solvers.errors import UsageError
from solvers.lab.replay.narration import CELL, PLACED, UNDONE, Candidate, Kind
from solvers.lab.replay.recording import Recording
from solvers.lab.views.drawings import drawing_of
from solvers.lab.views.pages import render
from solvers.lab.views.pictures import picture_of
from solvers.lab.views.text import counters, duration, plural, printable
from solvers.model.model import Model
from solvers.model.numbered import NumberedModel
from solvers.sudoku.grid import Grid, drawn_box
from solvers.sudoku.rules.compiler import rivals_of

MARK = b" replay</title>"  # by which a page of any release is known as ours
MOST_DRAWN = 20_000  # values, in all the domains of a model

Places = list[dict[int, int]]  # for each variable, what the page calls each of its values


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
    return f"{ending}{f': {counts}' if counts else ''}."


def difference(problem: Grid | Model, recordings: Sequence[Recording]) -> str:
    """A word on answers that are not all the same."""
    found = [(each.solver, each.values) for each in recordings if each.values]
    for solver, values in found[1:]:
        (first, other), model = found[0], problem.numbered()
        if apart := [x for x, value in enumerate(values) if value != other[x]]:
            where = f"{plural(len(apart), model.noun)}, from {model.names[apart[0]]} on"
            meaning = f"the {'puzzle' if model.is_grid else 'problem'} has more than one solution"
            if problem.fault(values) or problem.fault(other):
                meaning = "one breaks a rule"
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


def as_text(problem: Grid | Model, recordings: Sequence[Recording]) -> str:
    model = problem.numbered()
    lines = str(problem).splitlines() if model.is_grid else _listed(model, model.domains)
    for recording in recordings:
        lines += ["", recording.solver]
        for number, step in enumerate(recording.steps, 1):
            name = str(model.names[step.cell]) if CELL in step.words else ""
            lines.append(f"{number:6}  {step.words.replace(CELL, name)}")
        lines += filter(None, [caveat(recording), outcome(recording)])
        if recording.values is not None:
            lines.append(problem.as_text(recording.values))
        elif not model.is_grid:
            lines += _listed(model, recording.left)
    if remark := difference(problem, recordings):
        lines += ["", remark]
    return "\n".join(map(printable, lines))


def _listed(model: NumberedModel, domains: Sequence[Sequence[int]]) -> list[str]:
    return [
        f"{model.names[x]}: {' '.join(model.value_name(x, value) for value in domain)}"
        for x, domain in enumerate(domains)
    ]


def page(problem: Grid | Model, recordings: Sequence[Recording]) -> str:
    """On the page, a value is a digit, or its place in its domain from 1; 0 stands for none."""
    model = problem.numbered()
    if isinstance(problem, Grid):
        data, digits = _grid_data(problem), range(problem.size + 1)
        places = [dict(zip(digits, digits, strict=True))] * len(problem.cells)
    else:
        places = [{value: n for n, value in enumerate(each, 1)} for each in model.domains]
        data = _model_data(problem, places)
    data["names"] = [printable(str(name)) for name in model.names]
    data["width"] = width = 1 + max(map(len, places), default=0)
    data["solvers"] = [_data(recording, places, width) for recording in recordings]
    return render(
        "replay.html",
        grid=problem if isinstance(problem, Grid) else None,
        recordings=recordings,
        caveat=caveat,
        difference=difference(problem, recordings),
        data=data,
    )


def _grid_data(grid: Grid) -> dict[str, Any]:
    return {
        "cells": grid.cells,
        "size": grid.size,
        "box": drawn_box(grid),
        "peers": rivals_of(grid),
        "clashing": sorted({cell for clash in grid.clashes() for cell in clash.cells}),
        "labelled": sorted(drawing_of(grid).labelled),
    }


def _model_data(problem: Model, places: Places) -> dict[str, Any]:
    model = problem.numbered()
    if (size := sum(map(len, places))) > MOST_DRAWN:
        cause = f"a page can draw {MOST_DRAWN:,} values, and this model has {size:,}"
        raise UsageError(f"{cause}: print the replay as text")
    return {
        "cells": [1 if x in model.givens else 0 for x in range(len(places))],
        "domains": model.domains,
        "symbols": [
            ["", *(printable(model.value_name(x, value)) for value in each)]
            for x, each in enumerate(model.domains)
        ],
        "peers": model.neighbours(),
        "picture": picture_of(problem),
    }


def framed(grid: Grid | Model, recordings: Sequence[Recording]) -> str:
    """In a frame, the page's keys and styles stay out of the notebook's."""
    source, style = escape(page(grid, recordings)), "width:100%;height:720px;border:0"
    return f'<iframe title="Replay" style="{style}" srcdoc="{source}"></iframe>'


def _data(recording: Recording, places: Places, width: int) -> dict[str, Any]:
    def place(x: int, value: int) -> int:
        return places[x].get(value, 0)

    sentences: dict[tuple[str, tuple[int, ...], tuple[Candidate, ...], int], int] = {}
    steps = []
    for kind, cell, digit, words, struck, shaded, source in recording.steps:
        sentence = sentences.setdefault((words, shaded, struck, source), len(sentences))
        held = place(cell, digit) if kind in (*PLACED, Kind.DEDUCTION, *UNDONE) else 0
        # One number a step keeps a page small; replay.js unpacks it.
        steps.append(((sentence * len(Kind) + kind) * width + held) * (len(places) + 1) + cell)
    values = recording.values
    return {
        "steps": steps,
        "sentences": [
            [words, shaded, source, *(width * x + place(x, value) for x, value in struck)]
            for words, shaded, struck, source in sentences
        ],
        "outcome": outcome(recording),
        "cut": recording.cut,
        "watched": recording.watched,
        "strikesPeers": recording.strikes_peers,
        "solution": values and list(map(place, count(), values)),
    }
