"""The HTML report: one file that needs no network and no script."""

import json
from base64 import b64encode
from collections.abc import Mapping, Sequence
from heapq import nlargest
from itertools import zip_longest
from typing import NamedTuple

from solvers.grid import Grid
from solvers.harness.scoring.findings import Findings
from solvers.harness.scoring.scores import Ranking
from solvers.registry import is_name
from solvers.replay.recording import usual_solvers
from solvers.views import words
from solvers.views.feedback import feedback_paths
from solvers.views.pages import render
from solvers.views.plots import Plot, looks, plots_of
from solvers.views.tables import Failure, failure_of, failures_by_solver, tables_of
from solvers.views.text import duration, figure, inline, printable

SEPARATORS = 4
MOST_CELLS = 50_000  # in the grids of failed runs, which keeps the page to a few megabytes


class Separator(NamedTuple):
    """A puzzle on which the solvers' times lie far apart."""

    name: str
    grid: Grid
    ratio: str
    times: list[tuple[str, str]]

    @property
    def command(self) -> str:
        """Replays the fastest and the slowest built-in solver, beside two of the usual ones."""
        ours = [solver for solver, _ in self.times if is_name(solver)]
        solvers = dict.fromkeys([*ours[-1:], *usual_solvers(self.grid)[1:], *ours[:1]])
        options = f"--solvers {','.join(solvers)} --out replay.html"
        return f"sudoku-solvers explain {inline(self.grid)} {options}"


def report_page(findings: Findings, plots: Mapping[str, Sequence[Plot]]) -> str:
    return _render("report.html", findings, plots)


def summary_html(findings: Findings) -> str:
    """The short form that a notebook shows."""
    cactus = {ranking.title: [next(plots_of(findings, ranking))] for ranking in findings.rankings}
    return _render("summary.html", findings, cactus)


def _render(template: str, findings: Findings, plots: Mapping[str, Sequence[Plot]]) -> str:
    solvers = findings.manifest.solvers
    return render(
        template,
        findings=findings,
        words=words,
        sections=[
            {
                "ranking": ranking,
                "tables": tables_of(findings, ranking, intervals=True),
                "plots": [(plot, b64encode(plot.svg).decode()) for plot in plots[ranking.title]],
                "separators": separators(findings, ranking),
            }
            for ranking in findings.rankings
        ],
        colours={printable(name): look["color"] for name, look in looks(solvers).items()},
        failures=_failures(findings),
        feedback=feedback_paths(findings),
        settings={
            name: ", ".join(f"{key}: {json.dumps(value)}" for key, value in settings.items())
            for name, settings in solvers.items()
        },
    )


def separators(findings: Findings, ranking: Ranking) -> list[Separator]:
    solvers = [score.name for score in ranking.scores if score.rank and not score.wrong]
    found = []
    for name in ranking.puzzles:
        timings = {s: timing for s in solvers if not (timing := findings.timings[s][name]).failed}
        seconds = [timing.seconds for timing in timings.values()]
        if len(seconds) > 1 and max(seconds) > min(seconds):
            found.append((max(seconds) / min(seconds), name, timings))
    return [
        Separator(
            name,
            findings.puzzles[name].grid,
            f"{'at least ' * any(t.cut_short for t in timings.values())}{figure(ratio, 2)}x",
            [
                (
                    solver,
                    duration(timing.seconds) if timing.answered else words.unanswered([timing]),
                )
                for solver, timing in sorted(timings.items(), key=lambda pair: pair[1].or_never)
            ],
        )
        for ratio, name, timings in nlargest(SEPARATORS, found, key=lambda entry: entry[0])
    ]


def _failures(findings: Findings) -> list[Failure]:
    """As many as fit, taking from each solver in turn so that none is crowded out."""
    shown, cells = [], 0
    for turn in zip_longest(*failures_by_solver(findings).values()):
        for run in filter(None, turn):
            drawings = len(findings.puzzles[run.puzzle].grid.json_line()) // 4
            cells += len(run.grid) + drawings + len(run.message + run.output) // 20
            if cells <= MOST_CELLS:
                shown.append(failure_of(findings, run))
    return sorted(shown, key=lambda failure: failure.run.solver)
