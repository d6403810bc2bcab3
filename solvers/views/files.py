"""Write every view of a comparison into its result folder."""

from pathlib import Path

from solvers.harness.scoring.findings import Findings
from solvers.harness.store.folder import replace_file
from solvers.views import exports
from solvers.views.feedback import feedback_page, feedback_paths
from solvers.views.plots import plots_of
from solvers.views.report import report_page


def write_all(findings: Findings, folder: Path) -> Path:
    """Return the path of the report."""
    replace_file(folder / "runs.csv", exports.runs_csv(findings))
    replace_file(folder / "ranking.csv", exports.ranking_csv(findings))
    replace_file(folder / "ranking.md", exports.markdown(findings))
    plots = {ranking.size: list(plots_of(findings, ranking)) for ranking in findings.rankings}
    for drawn in plots.values():
        for plot in drawn:
            replace_file(folder / f"{plot.name}.svg", plot.svg)
            replace_file(folder / f"{plot.name}.png", plot.png)
    for solver, path in feedback_paths(findings).items():
        replace_file(folder / path, feedback_page(findings, solver))
    replace_file(folder / "report.html", report_page(findings, plots))
    return folder / "report.html"
