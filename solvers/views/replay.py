"""Recorded searches, as text and as a page."""

from collections.abc import Sequence
from html import escape
from typing import Any

from solvers.base import Status
from solvers.grid import Grid, cell_name
from solvers.replay.recording import CELL, Recording
from solvers.views.pages import render
from solvers.views.text import counters, printable


def outcome(recording: Recording) -> str:
    result = recording.result
    if result.status is Status.INVALID:
        return f"No search is needed: {result.message}."
    ending = {Status.SOLVED: "Solved", Status.UNSOLVABLE: "No solution"}
    counts = counters(result.stats)
    return f"{ending.get(result.status, 'Stopped unfinished')}{f': {counts}' if counts else ''}."


def caveat(recording: Recording) -> str:
    """What the replay cannot show."""
    if not recording.watched:
        model = f" Its model has {recording.model}." if recording.model else ""
        return f"This search cannot be watched: only its answer and own counters are known.{model}"
    if recording.cut:
        return f"Cut after {len(recording.steps):,} steps; the search went on unrecorded."
    return ""


def as_text(grid: Grid, recordings: Sequence[Recording]) -> str:
    lines = str(grid).splitlines()
    for recording in recordings:
        lines += ["", recording.solver]
        for number, step in enumerate(recording.steps, 1):
            lines.append(f"{number:6}  {step.words.replace(CELL, cell_name(step.cell, grid.size))}")
        lines += filter(None, [caveat(recording), outcome(recording)])
        if recording.result.solution:
            lines.append(recording.result.solution.line())
    return "\n".join(map(printable, lines))


def page(grid: Grid, recordings: Sequence[Recording]) -> str:
    data = {
        "cells": grid.cells,
        "box": grid.box,
        "peers": grid.peers,
        "solvers": [_data(recording) for recording in recordings],
    }
    return render("replay.html", grid=grid, recordings=recordings, caveat=caveat, data=data)


def framed(grid: Grid, recordings: Sequence[Recording]) -> str:
    """In a frame, the page's keys and styles stay out of the notebook's."""
    source, style = escape(page(grid, recordings)), "width:100%;height:720px;border:0"
    return f'<iframe title="Replay" style="{style}" srcdoc="{source}"></iframe>'


def _data(recording: Recording) -> dict[str, Any]:
    sentences: dict[str, int] = {}
    steps = [
        # One number a step keeps a page small; replay.js unpacks it.
        ((sentences.setdefault(words, len(sentences)) * 4 + kind) * 32 + digit) * 1024 + cell
        for kind, cell, digit, words in recording.steps
    ]
    solution = recording.result.solution
    return {
        "steps": steps,
        "sentences": list(sentences),
        "outcome": outcome(recording),
        "cut": recording.cut,
        "watched": recording.watched,
        "solution": solution.cells if solution and not recording.cut else None,
    }
