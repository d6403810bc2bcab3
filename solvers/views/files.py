"""Write every view of a comparison into its result folder."""

from pathlib import Path

from solvers.harness.results import Results
from solvers.harness.store import replace_file
from solvers.views import exports
from solvers.views.feedback import feedback_page, feedback_paths
from solvers.views.plots import plots_of
from solvers.views.report import report_page


def write_all(results: Results, folder: Path) -> Path:
    """Return the path of the report."""
    replace_file(folder / "runs.csv", exports.runs_csv(results))
    replace_file(folder / "ranking.csv", exports.ranking_csv(results))
    replace_file(folder / "ranking.md", exports.markdown(results))
    plots = {ranking.size: list(plots_of(results, ranking)) for ranking in results.rankings}
    for drawn in plots.values():
        for plot in drawn:
            replace_file(folder / f"{plot.name}.svg", plot.svg)
            replace_file(folder / f"{plot.name}.png", plot.png)
    for solver, path in feedback_paths(results).items():
        replace_file(folder / path, feedback_page(results, solver))
    replace_file(folder / "report.html", report_page(results, plots))
    return folder / "report.html"
