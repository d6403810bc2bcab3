"""Write every view of a comparison into its result folder."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from solvers.errors import UsageError
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.files import writing
from solvers.lab.harness.store.views import open_views
from solvers.lab.views import exports
from solvers.lab.views.feedback import feedback_page, feedback_paths
from solvers.lab.views.improving import best_against_time
from solvers.lab.views.latex import latex
from solvers.lab.views.plots import plots_of, size_plots
from solvers.lab.views.report import report_page
from solvers.lab.views.separators import separators
from solvers.lab.views.text import file_name


def write_all(findings: Findings, folder: Path) -> Path:
    """Return the path of the report. A file that cannot be written does not hold up the others."""
    errors = []
    with open_views(folder) as views:
        for name, content in _views(findings, folder):
            try:
                with writing(folder / name):
                    views.replace(name, content)
            except UsageError as error:
                errors.append(error)
    if errors:
        raise errors[0]
    return folder / "report.html"


def _views(findings: Findings, folder: Path) -> Iterator[tuple[str, str | bytes]]:
    yield "runs.csv", exports.runs_csv(findings)
    yield "ranking.csv", exports.ranking_csv(findings)
    yield "ranking.md", exports.markdown(findings)
    yield "ranking.tex", latex(findings)
    plots = {ranking.family: list(plots_of(findings, ranking)) for ranking in findings.rankings}
    across = list(size_plots(findings))
    improving = {each.family: best_against_time(findings, each) for each in findings.qualities}
    taken = set[str]()
    for plot in chain(across, improving.values(), *plots.values()):
        stem = file_name(plot.name, "-", taken)
        yield f"{stem}.svg", plot.svg
        yield f"{stem}.png", plot.png
    for solver, path in feedback_paths(findings).items():
        yield path, feedback_page(findings, solver)
    cards = {ranking.family: separators(findings, ranking, folder) for ranking in findings.rankings}
    for card in chain(*cards.values()):
        if card.grid and card.file:
            yield card.file, card.grid.json_line() + "\n"
    yield "report.html", report_page(findings, plots, across, improving, cards)
