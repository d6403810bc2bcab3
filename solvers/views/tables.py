"""The tables of a comparison as plain cells, for each view to draw in its own way."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from solvers.errors import PuzzleError
from solvers.grid import Grid, grid_of
from solvers.harness.judging.checks import clash, fault
from solvers.harness.run import UNANSWERED, Run
from solvers.harness.scoring.findings import Findings
from solvers.harness.scoring.scores import Ranking, Score, median_time
from solvers.harness.scoring.sweeps import sweeps
from solvers.harness.scoring.timings import Timing
from solvers.views.text import duration, figure, plural, printable
from solvers.views.words import interval, times, unanswered, work

MAX_GROUPS = 6


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    name_column: int = 0


def ranking_table(findings: Findings, ranking: Ranking) -> Table:
    header = ["#", "solver", "answered", "time-outs", "median", "PAR-2", "slower", "dead ends"]
    rows = [_score_row(findings, ranking, score) for score in ranking.scores]
    if best := ranking.virtual_best:
        answered = f"{best.answered}/{len(ranking.puzzles)}"
        rows.append(["", "(virtual best)", answered, "", "", duration(best.par2), "", ""])
    title = f"{printable(ranking.title)}, {plural(len(ranking.puzzles), 'puzzle')}"
    return Table(title, header, rows, name_column=1)


def _score_row(findings: Findings, ranking: Ranking, score: Score) -> list[str]:
    name = printable(score.name)
    if score.par2 is None:
        return ["-", name, "unsupported", "-", "-", "-", "-", "-"]
    best = "best" if score.rank == 1 and score.answered else "-"
    return [
        str(score.rank),
        name,
        f"{score.answered}/{score.puzzles}",
        str(score.timeouts),
        _median([findings.timings[score.name][puzzle] for puzzle in ranking.puzzles]),
        duration(score.par2),
        "wrong" if score.wrong else times(score.slower) if score.slower else best,
        work(score.stats),
    ]


def breakdown_table(findings: Findings, ranking: Ranking) -> Table | None:
    """Median times for each set or level; None if there is only one."""
    groups = shown_groups(findings, ranking)
    if len(groups) < 2:
        return None
    rows = []
    for score in ranking.scores:
        if score.rank:
            timings = findings.timings[score.name]
            cells = [_median([timings[p] for p in names]) for names in groups.values()]
            rows.append([printable(score.name), *cells])
    header = [f"{printable(group)} ({len(names)})" for group, names in groups.items()]
    return Table("Median time by set or level", ["solver", *header], rows)


def spread_table(findings: Findings, ranking: Ranking) -> Table | None:
    """How much shuffling moves each solver's time; None without at least two variants."""
    if findings.settings.shuffle < 2:
        return None
    rows = []
    for score in ranking.scores:
        if score.spread and score.worst_spread:
            timings = findings.timings[score.name]
            worst = next(p for p in ranking.puzzles if timings[p].spread == score.worst_spread)
            most = f"{'>' * timings[worst].cut_short}{figure(score.worst_spread, 2)}x"
            rows.append([printable(score.name), f"{figure(score.spread, 2)}x", most])
        elif score.rank:
            rows.append([printable(score.name), "-", "-"])
    title = "Spread: a puzzle's slowest variant over its fastest"
    return Table(title, ["solver", "median", "worst"], rows)


def sweep_tables(findings: Findings, ranking: Ranking) -> Iterator[Table]:
    """For each sweep of two options, one against the other: the work, and the time."""
    stats = {score.name: score.stats for score in ranking.scores if score.rank}

    def time(name: str) -> str:
        return _median([findings.timings[name][puzzle] for puzzle in ranking.puzzles])

    for sweep in sweeps(
        {
            name: findings.manifest.solvers[name]
            for name in findings.manifest.solvers
            if name in stats
        }
    ):
        header = [printable(word) for word in (sweep.down, *sweep.columns)]
        for title, cell in (("dead ends", lambda name: work(stats[name])), ("time", time)):
            rows = [[printable(word), *map(cell, names)] for word, names in sweep.rows.items()]
            yield Table(f"Median {title}: {sweep.down} against {sweep.across}", header, rows)


def tables_of(findings: Findings, ranking: Ranking, *, intervals: bool = False) -> list[Table]:
    """The ranking, and those of the others that apply."""
    first = ranking_table(findings, ranking)
    if intervals:
        ranges = [interval(score.slower) if score.slower else "" for score in ranking.scores]
        for row, cell in zip(
            [first.header, *first.rows], ["95% interval", *ranges, ""], strict=False
        ):
            row.insert(-1, cell)
    others = (breakdown_table(findings, ranking), spread_table(findings, ranking))
    return [first, *sweep_tables(findings, ranking), *filter(None, others)]


def shown_groups(findings: Findings, ranking: Ranking) -> dict[str, list[str]]:
    """The sets or levels, the last of them merged if there are too many to show."""
    groups = list(findings.groups(ranking).items())
    if len(groups) <= MAX_GROUPS:
        return dict(groups)
    rest = groups[MAX_GROUPS - 1 :]
    merged = [name for _, names in rest for name in names]
    return {**dict(groups[: MAX_GROUPS - 1]), f"{len(rest)} more": merged}


def _median(timings: Sequence[Timing]) -> str:
    if (seconds := median_time(timings)) is not None:
        return duration(seconds)
    return unanswered(timings)


class Failure(NamedTuple):
    """A failed run, ready to draw."""

    run: Run
    puzzle: Grid
    answer: Grid | None
    cells: set[int]  # those that the message names


def failure_of(findings: Findings, run: Run) -> Failure:
    like = findings.puzzles[run.puzzle].grid
    size = like.size

    def grid(line: str) -> Grid | None:
        try:
            return grid_of(line, like)
        except PuzzleError:
            return None

    puzzle = grid(run.grid) or like
    if run.verdict in UNANSWERED and (cause := clash(run.grid, like)):
        advice = f"the givens clash, which is worth checking before a search: {cause}"
        run = replace(run, message="; ".join(filter(None, [advice, run.message])))
    named = re.findall(r"\br(\d+)c(\d+)\b", run.message)
    cells = {(int(row) - 1) * size + int(column) - 1 for row, column in named}
    faulty = [line for line in run.solutions if fault(run.grid, line, like)] or run.solutions
    return Failure(run, puzzle, grid(faulty[0]) if faulty else None, cells)


def failures_by_solver(findings: Findings) -> dict[str, list[Run]]:
    """Each solver's failed runs, wrong answers first."""
    runs = defaultdict(list)
    for run in sorted(findings.failures, key=lambda run: run.verdict != "wrong"):
        runs[run.solver].append(run)
    return runs
