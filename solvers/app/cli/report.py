"""`sudoku-solvers report`."""

from pathlib import Path

import click

from solvers.app.cli.output import output_options, print_findings
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.store.folder import load


@click.command("report")
@click.argument("folder", metavar="DIR", type=Path)
@output_options
def command(
    folder: Path, baseline: str | None, by: str | None, as_json: bool, details: bool
) -> int:
    """Rebuild the tables, plots and report of a stored comparison.

    DIR is a folder made by `compare --out`. Nothing is solved again.
    """
    manifest, runs = load(folder)
    findings = Findings(manifest, runs, baseline, by or manifest.by)
    print_findings(findings, as_json=as_json, details=details, folder=folder)
    return 0
