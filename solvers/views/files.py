"""Write every view of a comparison into its result folder."""

from itertools import chain
from pathlib import Path

from solvers.harness.scoring.findings import Findings
from solvers.harness.store.files import store_file
from solvers.views import exports
from solvers.views.feedback import feedback_page, feedback_paths
from solvers.views.latex import latex
from solvers.views.plots import plots_of, size_plots
from solvers.views.report import report_page


def write_all(findings: Findings, folder: Path) -> Path:
    """Return the path of the report."""
    store_file(folder / "runs.csv", exports.runs_csv(findings))
    store_file(folder / "ranking.csv", exports.ranking_csv(findings))
    store_file(folder / "ranking.md", exports.markdown(findings))
    store_file(folder / "ranking.tex", latex(findings))
    plots = {ranking.title: list(plots_of(findings, ranking)) for ranking in findings.rankings}
    across = list(size_plots(findings))
    for plot in chain(across, *plots.values()):
        store_file(folder / f"{plot.name}.svg", plot.svg)
        store_file(folder / f"{plot.name}.png", plot.png)
    for solver, path in feedback_paths(findings).items():
        store_file(folder / path, feedback_page(findings, solver))
    store_file(folder / "report.html", report_page(findings, plots, across))
    return folder / "report.html"
