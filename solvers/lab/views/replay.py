"""Recorded searches, as text and as a page."""

from collections.abc import Sequence
from html import escape
from typing import Any

from solvers.core.solver import Status
from solvers.lab.replay.narration import CELL, Candidate
from solvers.lab.replay.recording import Recording
from solvers.lab.views.drawings import drawing_of
from solvers.lab.views.pages import render
from solvers.lab.views.text import counters, duration, plural, printable
from solvers.sudoku.grid import Grid, drawn_box, first_clash
from solvers.sudoku.rules.compiler import rivals_of
from solvers.sudoku.shapes import cell_name

TITLE = b"<title>Sudoku replay</title>"  # by which a page of any release is known as ours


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


def difference(recordings: Sequence[Recording]) -> str:
    """A word on answers that are not all the same."""
    found = [(each.solver, each.result.solution) for each in recordings if each.result.solution]
    for solver, solution in found[1:]:
        first, other = found[0]
        if apart := [n for n, digit in enumerate(solution.cells) if digit != other.cells[n]]:
            where = f"{plural(len(apart), 'cell')}, from {cell_name(apart[0], solution.size)} on"
            sound = not (
                first_clash(solution) or first_clash(other) or 0 in solution.cells + other.cells
            )
            meaning = "the puzzle has more than one solution" if sound else "one breaks a rule"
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


def as_text(grid: Grid, recordings: Sequence[Recording]) -> str:
    lines = str(grid).splitlines()
    for recording in recordings:
        lines += ["", recording.solver]
        for number, step in enumerate(recording.steps, 1):
            lines.append(f"{number:6}  {step.words.replace(CELL, cell_name(step.cell, grid.size))}")
        lines += filter(None, [caveat(recording), outcome(recording)])
        if recording.result.solution:
            lines.append(recording.result.solution.line())
    if remark := difference(recordings):
        lines += ["", remark]
    return "\n".join(map(printable, lines))


def page(grid: Grid, recordings: Sequence[Recording]) -> str:
    data = {
        "cells": grid.cells,
        "size": grid.size,
        "box": drawn_box(grid),
        "peers": rivals_of(grid),
        "clashing": sorted({cell for clash in grid.clashes() for cell in clash.cells}),
        "labelled": sorted(drawing_of(grid).labelled),
        "solvers": [_data(recording) for recording in recordings],
    }
    return render(
        "replay.html",
        grid=grid,
        recordings=recordings,
        caveat=caveat,
        difference=difference(recordings),
        data=data,
    )


def framed(grid: Grid, recordings: Sequence[Recording]) -> str:
    """In a frame, the page's keys and styles stay out of the notebook's."""
    source, style = escape(page(grid, recordings)), "width:100%;height:720px;border:0"
    return f'<iframe title="Replay" style="{style}" srcdoc="{source}"></iframe>'


def _data(recording: Recording) -> dict[str, Any]:
    sentences: dict[tuple[str, tuple[int, ...], tuple[Candidate, ...], int], int] = {}
    steps = [
        # One number a step keeps a page small; replay.js unpacks it.
        (sentences.setdefault((words, shaded, struck, source), len(sentences)) << 19)
        + (kind << 15 | digit << 10 | cell)
        for kind, cell, digit, words, struck, shaded, source in recording.steps
    ]
    solution = recording.result.solution
    return {
        "steps": steps,
        "sentences": [
            [words, shaded, source, *(32 * c + digit for c, digit in struck)]
            for words, shaded, struck, source in sentences
        ],
        "outcome": outcome(recording),
        "cut": recording.cut,
        "watched": recording.watched,
        "strikesPeers": recording.strikes_peers,
        "solution": solution and solution.cells,
    }
