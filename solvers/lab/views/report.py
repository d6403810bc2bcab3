"""The HTML report: one file that needs no network and no script."""

import json
from collections.abc import Mapping, Sequence

from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.scores import Ranking
from solvers.lab.outside.ways import way_from
from solvers.lab.views import conclusions, quality, sentences
from solvers.lab.views.cautions import cautions
from solvers.lab.views.charts import Plot
from solvers.lab.views.commands import replay_of_loss
from solvers.lab.views.failures import examples
from solvers.lab.views.feedback import feedback_paths
from solvers.lab.views.looks import MARKERS, looks
from solvers.lab.views.pages import render
from solvers.lab.views.plots import plots_of
from solvers.lab.views.separators import Separator
from solvers.lab.views.tables import (
    MOST_PAIRED,
    Table,
    family_tables,
    in_parts,
    pairs_table,
    tables_of,
)
from solvers.lab.views.text import printable
from solvers.model.problem import Family

PAIRS_ACROSS = 6  # columns that fit a page
MOST_PAIRS_OPEN = 12  # solvers; a larger table is folded away, and so not printed
MOST_ILLUSTRATED = 200  # solvers whose failures are drawn, which keeps the page to megabytes


def report_page(
    findings: Findings,
    plots: Mapping[Family, Sequence[Plot]],
    across: Sequence[Plot],
    improving: Mapping[Family, Plot],
    cards: Mapping[Family, Sequence[Separator]],
) -> str:
    unit = "shuffled variant" if findings.settings.shuffle > 1 else findings.noun
    sections = [
        {
            "ranking": ranking,
            "tables": tables_of(findings, ranking, wide=True),
            "picks": conclusions.picks(ranking, unit),
            "by_search": conclusions.by_search(ranking),
            "pairs": _pairs(findings, ranking),
            "pairs_open": len(ranking.sound) <= MOST_PAIRS_OPEN and not findings.rankings[1:],
            "plots": [plot for plot in plots[ranking.family] if not plot.finding],
            "studies": [plot for plot in plots[ranking.family] if plot.finding],
            "separators": cards[ranking.family],
        }
        for ranking in findings.rankings
    ]
    settings = {
        name: ", ".join(f"{k}: {json.dumps(v)}" for k, v in settings.items() if _is_shown(k, v))
        for name, settings in findings.manifest.solvers.items()
    }
    ways = {name: way_from(record) for name, record in findings.manifest.ways.items()}
    values: dict[str, object] = {
        "across": across,
        "feedback": feedback_paths(findings),
        "settings": settings,
    }
    values["improving"] = improving
    return _render(
        "report.html", findings, sections=sections, ways=ways, most_paired=MOST_PAIRED, **values
    )


def summary_html(findings: Findings) -> str:
    """The short form that a notebook shows."""
    sections = [
        {"tables": tables_of(findings, each, wide=True), "plots": [next(plots_of(findings, each))]}
        for each in findings.rankings
    ]
    return _render("summary.html", findings, sections=sections)


def _render(template: str, findings: Findings, **values: object) -> str:
    swatches = {
        printable(name): (look["color"], MARKERS[look["marker"]])
        for name, look in looks(findings.manifest.solvers).items()
    }
    failures = [
        (solver, count, shown if number < MOST_ILLUSTRATED else [])
        for number, (solver, count, shown) in enumerate(examples(findings))
    ]
    return render(
        template,
        findings=findings,
        sentences=sentences,
        quality=quality,
        concluded=conclusions.of(findings.rankings, findings.overall)
        + quality.conclusions(findings),
        cautions=cautions,
        replay_of_loss=replay_of_loss,
        swatches=swatches,
        families=family_tables(findings),
        failures=failures,
        **values,
    )


def _pairs(findings: Findings, ranking: Ranking) -> list[Table]:
    table = pairs_table(findings, ranking)
    return list(in_parts(table, PAIRS_ACROSS)) if table else []


def _is_shown(key: str, value: object) -> bool:
    """A solver's way says more than the kind and file that were guessed before its trial."""
    return value is not None and key not in ("kind", "file")
