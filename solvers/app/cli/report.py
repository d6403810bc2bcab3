"""`sudoku-solvers report`."""

from pathlib import Path

import click

from solvers.app.cli.output import (
    baseline_option,
    by_option,
    details_option,
    json_option,
    print_findings,
)
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.folder import load


@click.command("report")
@click.argument("folder", metavar="DIR", type=Path)
@baseline_option
@by_option
@details_option
@json_option
def command(folder: Path, baseline: str | None, by: str, as_json: bool, details: bool) -> int:
    """Rebuild the tables, plots and report of a stored comparison.

    DIR is a folder made by `compare --out`. Nothing is solved again.
    """
    print_findings(
        Findings(*load(folder), baseline, by), as_json=as_json, details=details, folder=folder
    )
    return 0
