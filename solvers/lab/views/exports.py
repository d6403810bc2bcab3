"""Results as CSV and Markdown, in which a name is never a formula or markup."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from solvers.core.monitor import COUNTERS
from solvers.lab.harness.run import RUN_FIELDS
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.outside.ways import way_of
from solvers.lab.views import conclusions, quality, sentences
from solvers.lab.views.cautions import cautions
from solvers.lab.views.tables import Table, family_tables, tables_of
from solvers.lab.views.text import printable

# A spreadsheet would round a grid to a number; the log keeps these.
_LEFT_OUT = ("grid", "solutions", "lost", "lost_objective", "output", "cells", "improvements")
RUN_COLUMNS = [name for name in RUN_FIELDS if name not in _LEFT_OUT]
SCORE_COLUMNS = """size rules rank name wrong trouble puzzles answered timeouts unknown median par2
    build_seconds search_seconds megabytes"""
RATIO_COLUMNS = {"slower": "value"} | {f"slower_{end}": end for end in ("low", "high", "bound")}


def runs_csv(findings: Findings) -> str:
    facts = {}
    for name, instance in findings.instances.items():
        grid, family = findings.grids.get(name), instance.family
        clues = grid and sum(map(bool, grid.cells))
        facts[name] = [family.side or 0, clues, instance.set, instance.level, family.name]
    rows = (
        [getattr(run, name) for name in RUN_COLUMNS] + facts[run.puzzle] for run in findings.runs
    )
    return _csv([*RUN_COLUMNS, "size", "clues", "set", "level", "rules"], rows)


def ranking_csv(findings: Findings) -> str:
    header = [*SCORE_COLUMNS.split(), *RATIO_COLUMNS, *COUNTERS, "by", "note"]
    rows = [
        score.to_json()
        | {"by": findings.by, "note": _note(findings, score.name)}
        | {key: getattr(score.slower, name, None) for key, name in RATIO_COLUMNS.items()}
        for score in findings.scores
    ]
    if findings.unconfirmed and not rows:
        rows = [{"name": name, "note": _note(findings, name)} for name in findings.manifest.solvers]
    return _csv(header, ([row.get(name) for name in header] for row in rows))


def _note(findings: Findings, solver: str) -> str:
    way = way_of(findings.manifest, solver)
    return "; ".join(filter(None, [way.note if way else "", sentences.left_out(findings)]))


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


def markdown(findings: Findings) -> str:
    blocks: list[str | Table] = [sentences.agreement(findings), sentences.scope(findings) + "."]
    blocks += [*family_tables(findings), sentences.family_legend(findings)]
    for ranking in findings.rankings:
        blocks += tables_of(findings, ranking, wide=True)
        blocks.append(conclusions.by_search(ranking))
    blocks += conclusions.of(findings.rankings, findings.overall)
    for each in findings.qualities:
        blocks += [quality.table(findings, each), quality.conclusion(each)]
    blocks.append(quality.LEGEND if findings.qualities else "")
    blocks += [sentences.legend(findings, wide=True), *cautions(findings)]
    texts = [_markdown_table(b) if isinstance(b, Table) else _escaped(b) for b in blocks if b]
    return "\n\n".join(texts) + "\n"


def _markdown_table(table: Table) -> str:
    aligns = ["---" if n == table.name_column else "--:" for n in range(len(table.header))]
    header, *rows = ([*map(_escaped, row)] for row in (table.header, *table.rows))
    lines = [f"| {' | '.join(row)} |" for row in (header, aligns, *rows)]
    return "\n".join([f"**{_escaped(table.title)}**", "", *lines])


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|^[-+](?= )", r"\\\g<0>", printable(text))
