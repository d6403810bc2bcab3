"""`explain`: watch solvers work through one puzzle or model."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from solvers.app.api.line_up import SolverArgument, is_wholly_ours, solvers_and_specs
from solvers.core.solver import Status
from solvers.errors import Unsupported, UsageError, warn, whole_number
from solvers.lab.harness.store.files import real_file, replace_file
from solvers.lab.harness.store.views import open_views
from solvers.lab.outside.added import named_apart
from solvers.lab.outside.specs import added_by
from solvers.lab.outside.watching import watched
from solvers.lab.puzzles.portfolio import Portfolio, better_than, check_words, how_many
from solvers.lab.replay.recording import (
    MAX_STEPS,
    TIME_LIMIT,
    Recording,
    record,
    usual_solvers,
)
from solvers.lab.views import replay
from solvers.lab.views.pages import replay_html
from solvers.model.model import Model
from solvers.registry import get_solver
from solvers.sudoku.formats.reading import as_problem
from solvers.sudoku.grid import Grid, GridLike

MARK = b" replay</title>"  # by which a page of any release is known as ours
SECONDS_TO_CHECK = 10


class Replay:
    """What `explain` returns. It prints as text, plays in a notebook, and saves as a page."""

    def __init__(self, grid: Grid | Model, recordings: list[Recording]) -> None:
        self._grid, self._recordings = grid, recordings

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one HTML file that needs no network.

        It replaces only an earlier replay. One that was edited is kept, as `NAME.kept.html`.
        """
        check_replaceable(Path(path))
        if file := real_file(Path(path)):
            with open_views(file.parent) as views:
                views.replace(file.name, self._page())
        else:
            replace_file(Path(path), self._page())

    def _page(self) -> str:
        data = replay.replay_data(self._grid, self._recordings)
        return replay_html(data, is_grid=isinstance(self._grid, Grid))

    def __str__(self) -> str:
        return replay.as_text(self._grid, self._recordings)

    def __repr__(self) -> str:
        return f"<Replay of {', '.join(recording.solver for recording in self._recordings)}>"

    def _repr_html_(self) -> str:
        """In a frame, the page's keys and styles stay out of the notebook's."""
        style = "width:100%;height:720px;border:0"
        return f'<iframe title="Replay" style="{style}" srcdoc="{escape(self._page())}"></iframe>'


def check_replaceable(path: Path) -> None:
    if path.is_file():
        with open(path, "rb") as file:
            head = file.read(1000)
        if head and not (head.startswith(b"<!doctype html>") and MARK in head):
            raise UsageError(f"{path} exists, and is not a replay: choose another name")


def explain(
    grid: GridLike | Model,
    *,
    solvers: SolverArgument | Iterable[SolverArgument] | None = None,
    add: SolverArgument | Iterable[SolverArgument] = (),
    max_steps: int = MAX_STEPS,
    timeout: float | None = TIME_LIMIT,
    ignore_words: bool = False,
    trust: bool = False,
    all_solutions: bool = False,
) -> Replay:
    """Record each solver's steps on a puzzle, up to `max_steps` of them.

    The default solvers are `backtracking`, `best-cell` and `propagation`; or three kinds of `csp`
    for a model, or rules that those do not take. They are named as for `compare`, but an added one
    must be a `Solver`. One that does not take the problem is left out, with a warning.
    """
    whole_number("max_steps", max_steps, least=1)
    puzzle = as_problem(grid, ignore_words=ignore_words)
    if all_solutions and isinstance(puzzle, Model):
        puzzle = puzzle.without_objective()
    check_words(puzzle, timeout)
    chosen, to_add = solvers_and_specs(usual_solvers(puzzle) if solvers is None else solvers, add)
    added = [each for text in to_add for each in added_by(text, None, trust=trust)]
    if not (chosen or added):
        raise UsageError("no solvers to explain")
    searches = [(each.name, partial(record, each)) for each in chosen]
    for spec in named_apart(added, [each.name for each in chosen]):
        searches.append((spec.name, partial(watched, spec)))
    options: dict[str, Any] = {
        "max_steps": max_steps,
        "timeout": timeout,
        "all_solutions": all_solutions,
    }
    recordings, refusals = [], []
    for name, search in searches:
        try:
            recordings.append(search(puzzle, **options))
        except Unsupported as error:
            refusals.append((name, error))
    if not recordings and solvers is not None:
        raise refusals[0][1]
    for name, cause in refusals:
        warn(f"Left out {name}: {cause}.")
    if not recordings:  # the usual solvers recurse, and this one does not
        recordings = [record(get_solver("cdcl"), puzzle, **options)]
    ours = [each.name for each in chosen if is_wholly_ours(each)]
    return Replay(puzzle, [r if r.solver in ours else _checked(puzzle, r) for r in recordings])


def _checked(problem: Grid | Model, recording: Recording) -> Recording:
    """If it claims that there is no solution, no other or no better, look for one."""
    status, count = recording.result.status, recording.solution_count or 0
    if status is Status.UNSOLVABLE or (status is Status.SOLVED and count):
        with suppress(TimeoutError):
            found = Portfolio().ask(problem, how_many, count + 1, SECONDS_TO_CHECK)
            return replace(recording, has_lost=found > count)
    goal, said = problem.objective, recording.result.objective
    if status is Status.OPTIMAL and goal and said is not None:
        best = better_than(said, problem, SECONDS_TO_CHECK)
        return replace(recording, has_lost=True, better=goal.value(best)) if best else recording
    return recording
