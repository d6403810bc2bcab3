"""The tables of a comparison as plain cells, for each view to draw in its own way."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from statistics import median
from string import ascii_uppercase
from typing import NamedTuple

from solvers.lab.harness.scoring.amounts import combined
from solvers.lab.harness.scoring.better import comparable
from solvers.lab.harness.scoring.curves import by_parameter
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.ratio import Ratio, ratio_of
from solvers.lab.harness.scoring.scores import Ranking, Score
from solvers.lab.harness.scoring.sweeps import sweeps
from solvers.lab.harness.scoring.timings import Timing
from solvers.lab.views.conclusions import amount, in_short, interval, mean, times
from solvers.lab.views.sentences import unanswered, work
from solvers.lab.views.text import duration, figure, plural, printable

MOST_COLUMNS = 5  # of figures in a table that can be cut into several
MOST_PAIRED = 60  # solvers
LETTERS = [first + second for first in ("", "A", "B") for second in ascii_uppercase]


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    name_column: int = 0
    text_columns: int = 1  # from that one on, so many are words and not figures


class Leading(str):
    """A cell that a view may make stand out."""

    leads = True


def ranking_table(findings: Findings, ranking: Ranking, *, wide: bool) -> Table:
    header = ["#", "solver", "answered", "time-outs", "median", "PAR-2", "slower", "dead ends"]
    if findings.counter:
        header[-3:] = ["mean", "ratio", "time"]
    rows = [_score_row(findings, ranking, score) for score in ranking.scores]
    if wide:
        header[-1:] = ["95% interval", header[-1], "memory"]
        for row, score in zip(rows, ranking.scores, strict=True):
            peak = f"{score.megabytes:,.0f} MB" if score.megabytes and score.rank else "-"
            row[-1:] = [interval(score.slower) if score.slower else "", row[-1], peak]
    if best := ranking.virtual_best:
        answered = f"{best.answered}/{len(ranking.puzzles)}"
        least = "-" if best.par2 is None else amount(ranking.measure, best.par2)
        row = ["", "(virtual best)", answered, "", "", least]
        rows.append(row + [""] * (len(header) - len(row)))
    title = f"{printable(ranking.title)}, {plural(len(ranking.puzzles), findings.noun)}"
    if findings.counter:
        title += f", by {findings.measure}"
    return Table(title, header, rows, name_column=1)


def _score_row(findings: Findings, ranking: Ranking, score: Score) -> list[str]:
    name = printable(score.name)
    if not score.rank:
        return ["-", name, score.trouble, "-", "-", "-", "-", "-"]
    ratio = times(score.slower) if score.slower else "-"
    if score.name == ranking.baseline and score.answered:
        ratio = "best" if ranking.leaders.get(score.name) and not findings.baseline else "base"
    timings = ranking.timings[score.name]
    return [
        str(score.rank),
        name,
        f"{score.answered}/{score.puzzles}",
        str(score.timeouts),
        _median(findings, timings),
        mean(ranking, score) if findings.counter else duration(score.par2 or 0),
        score.trouble or ("wrong elsewhere" if score.wrong else ratio),
        _median_time(timings) if findings.counter else work(score.stats),
    ]


def baseline_table(findings: Findings, ranking: Ranking) -> Table | None:
    if not (base := findings.baseline):
        return None
    rows = [
        [printable(s.name), times(ratio), interval(ratio) or "-", in_short(ranking, s.name, base)]
        for s in ranking.scores
        if (ratio := s.slower)
    ]
    title = f"{str(findings.measure).capitalize()} over that of {printable(base)}"
    return Table(title, ["solver", "ratio", "95% interval", "so it is"], rows) if rows else None


def pairs_table(findings: Findings, ranking: Ranking) -> Table | None:
    """Every solver against every other. Columns go by a letter, which is narrower than a name."""
    names = [score.name for score in ranking.ranked if not (score.wrong or score.trouble)]
    if not 2 <= len(names) <= MOST_PAIRED:
        return None
    timings = ranking.timings
    ratios = {
        (a, b): ratio_of(comparable(timings[a], timings[b])) for b, a in combinations(names, 2)
    }
    ratios |= {(b, a): ratio and ratio.inverse() for (a, b), ratio in ratios.items()}

    def cell(ratio: Ratio | None) -> str:
        return f"{times(ratio)}\n{interval(ratio).removesuffix('x')}".strip() if ratio else "-"

    rows = [
        [letter, printable(a), *(cell(ratios.get((a, b))) for b in names)]
        for letter, a in zip(LETTERS, names, strict=False)
    ]
    title = f"All pairs: the row's {findings.measure} over the column's, with the 95% interval"
    return Table(title, ["", "solver", *(row[0] for row in rows)], rows, name_column=1)


def breakdown_tables(findings: Findings, ranking: Ranking) -> Iterator[Table]:
    """Medians for each set or level, if there are several."""
    groups = findings.groups(ranking)
    solvers = [score.name for score in ranking.scores if score.rank or score.answered]
    if len(groups) < 2:
        return
    what = "set or level"
    if swept := by_parameter(findings, ranking):
        what, groups = swept[0], {f"{value:g}": names for value, names in swept[1].items()}
    lines = [["solver", *(f"{printable(group)} ({len(p)})" for group, p in groups.items())]]
    for solver in solvers:
        timings = findings.timings[solver]
        cells = [_median(findings, [timings[p] for p in names]) for names in groups.values()]
        lines.append([printable(solver), *cells])
    if len(groups) > max(MOST_COLUMNS, len(solvers)):  # the longer list runs down the page
        lines[0][0] = what
        lines = [list(column) for column in zip(*lines, strict=True)]
    title = f"Median {findings.measure} by {what}"
    yield from in_parts(Table(title, lines[0], lines[1:]), MOST_COLUMNS)


def in_parts(table: Table, most: int) -> Iterator[Table]:
    """A wide table as several of even width, each with the names."""
    kept = table.name_column + 1
    count = len(table.header) - kept
    width = math.ceil(count / math.ceil(count / most)) if count else 1
    for first in range(kept, len(table.header), width):
        header, *rows = (
            row[:kept] + row[first : first + width] for row in (table.header, *table.rows)
        )
        title = table.title + (" (continued)" if first > kept else "")
        yield Table(title, header, rows, table.name_column)


def spread_table(findings: Findings, ranking: Ranking) -> Table | None:
    """How much shuffling moves each solver's time; None without at least two variants."""
    if findings.settings.shuffle < 2:
        return None
    rows = []
    for score in ranking.ranked:
        if score.spread and score.worst_spread:
            is_cut = any(timing.timed_out for timing in ranking.timings[score.name])
            spreads = (f"{'>' * is_cut}{figure(n, 2)}x" for n in (score.spread, score.worst_spread))
            rows.append([printable(score.name), *spreads])
        else:
            rows.append([printable(score.name), "-", "-"])
    title = f"Spread: a {findings.noun}'s slowest variant over its fastest"
    if findings.counter:
        title = f"Spread: the most {findings.measure} on a variant over the fewest"
    return Table(title, ["solver", "median", "worst"], rows)


def sweep_tables(findings: Findings, ranking: Ranking) -> Iterator[Table]:
    """For each sweep of two options, one against the other: the work, and the time."""
    stats = {score.name: score.stats for score in ranking.ranked}
    cells: dict[str, Callable[[str], str]] = {"dead ends": lambda name: work(stats[name])}
    if findings.counter:
        cells = {str(findings.measure): lambda name: _median(findings, ranking.timings[name])}
    cells["time"] = lambda name: _median_time(ranking.timings[name])
    ranked = {name: each for name, each in findings.manifest.solvers.items() if name in stats}
    for sweep in sweeps(ranked):
        header = [printable(word) for word in (sweep.down, *sweep.columns)]
        for title, cell in cells.items():
            rows = [[printable(word), *map(cell, names)] for word, names in sweep.rows.items()]
            yield Table(f"Median {title}: {sweep.down} against {sweep.across}", header, rows)


def share_table(findings: Findings, ranking: Ranking) -> Table | None:
    """Of a solver that may give up, the first thing to know is how often it does not."""
    rows = []
    for score in ranking.ranked:
        solved = [timing for timing in ranking.timings[score.name] if timing.answered]
        share = f"{score.answered / score.puzzles:.0%}"
        time = _median(findings, solved) if solved else "-"
        rows.append([printable(score.name), share, str(score.unknown), time])
    done = "proved" if ranking.measure.is_of_proofs else "solved"
    header = ["solver", done, "gave up", f"median when {done}"]
    return Table(f"Share {done}", header, rows) if any(s.unknown for s in ranking.scores) else None


def building_table(ranking: Ranking) -> Table | None:
    """For a library, most of the time may go by before the search begins."""
    if not any(score.build_seconds is not None for score in ranking.scores):
        return None
    rows = []
    for score in ranking.ranked:
        building, share = score.build_seconds, "-"
        searching = score.median if building is None else score.search_seconds
        if building and searching is not None:
            share = f"{building / (building + searching):.0%}"
        parts = ("-" if part is None else duration(part) for part in (building, searching))
        rows.append([printable(score.name), *parts, share])
    header = ["solver", "building", "searching", "share building"]
    return Table("Median time, building the model against searching", header, rows)


def family_tables(findings: Findings) -> list[Table]:
    """Solvers down the side, families along the top."""
    if not findings.has_families:
        return []
    columns = list(map(_family_column, findings.rankings))
    rows = [[printable(n), *(column[n] for column in columns)] for n in findings.manifest.solvers]
    header = ["solver", *(printable(ranking.title) for ranking in findings.rankings)]
    return list(in_parts(Table(f"Mean {findings.measure} by family", header, rows), MOST_COLUMNS))


def _family_column(ranking: Ranking) -> dict[str, str]:
    cells = {score.name: mean(ranking, score) for score in ranking.scores}
    for name, is_sure in ranking.leaders.items():
        cells[name] = Leading(f"[{cells[name]}{'' if is_sure else '?'}]")
    return cells


def asked_for(findings: Findings, ranking: Ranking) -> list[Table]:
    """The tables that follow from some option of the comparison."""
    tables = [share_table(findings, ranking), baseline_table(findings, ranking)]
    tables += [*sweep_tables(findings, ranking), spread_table(findings, ranking)]
    return list(filter(None, tables))


def tables_of(findings: Findings, ranking: Ranking, *, wide: bool = False) -> list[Table]:
    """The ranking, and those of the others that apply. A terminal has no room for a `wide` one."""
    tables = [ranking_table(findings, ranking, wide=wide), *asked_for(findings, ranking)]
    tables += breakdown_tables(findings, ranking)
    if wide and not findings.counter and (building := building_table(ranking)):
        tables.append(building)
    return tables


def _median(findings: Findings, timings: Sequence[Timing]) -> str:
    """A stopped run counts as endless. So if it might have ended lower, this is an upper bound."""
    if not all(timing.supported and timing.has_amount for timing in timings):
        return "-" if any(timing.supported for timing in timings) else "unsupported"
    middle = combined(median, (timing.amount for timing in timings))
    if middle.high == math.inf:
        return unanswered(timings)
    return "<" * middle.is_stopped + amount(findings.measure, middle.high)


def _median_time(timings: Sequence[Timing]) -> str:
    seconds = median(timing.seconds.high for timing in timings)
    return duration(seconds) if seconds < math.inf else unanswered(timings)
