"""Results as CSV and Markdown, in which a name is never a formula or markup."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from solvers.harness.results import Results
from solvers.harness.run import RUN_FIELDS
from solvers.views import words
from solvers.views.tables import tables_of
from solvers.views.text import printable

# A spreadsheet would round a grid to a number; the log keeps these.
RUN_COLUMNS = [name for name in RUN_FIELDS if name not in ("grid", "solutions", "output")]
SCORE_COLUMNS = [
    "size",
    "rank",
    "name",
    "wrong",
    "puzzles",
    "answered",
    "timeouts",
    "median",
    "par2",
    "nodes",
]


def runs_csv(results: Results) -> str:
    return _csv(RUN_COLUMNS, ([getattr(run, name) for name in RUN_COLUMNS] for run in results.runs))


def ranking_csv(results: Results) -> str:
    rows = []
    for ranking in results.rankings:
        for score in ranking.scores:
            ratio = [
                getattr(score.slower, name, None) for name in ("value", "low", "high", "bound")
            ]
            rows.append([*(getattr(score, name) for name in SCORE_COLUMNS), *ratio])
    return _csv([*SCORE_COLUMNS, "slower", "slower_low", "slower_high", "slower_bound"], rows)


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(header)
    writer.writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    # Also after a semicolon, which is where many locales' spreadsheets split a line.
    return re.sub(r"(^|;)(?=\s*[=+@-])", r"\1'", printable(cell))


def markdown(results: Results) -> str:
    blocks = [_escaped(words.agreement(results)), _escaped(words.scope(results)) + "."]
    for ranking in results.rankings:
        for table in tables_of(results, ranking, intervals=True):
            rule = ["---" if n == table.name_column else "--:" for n in range(len(table.header))]
            header, *rows = ([*map(_escaped, row)] for row in (table.header, *table.rows))
            lines = [f"| {' | '.join(row)} |" for row in (header, rule, *rows)]
            blocks += [f"**{table.title}**", "\n".join(lines)]
        blocks.append(_escaped(words.winner(ranking)))
    blocks += [words.LEGEND, *map(_escaped, words.cautions(results))]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|^[-+](?= )", r"\\\g<0>", printable(text))
