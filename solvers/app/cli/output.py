"""Print a comparison's results."""

import json
from pathlib import Path

import click
from rich.console import Console

from solvers.app.cli.options import together
from solvers.errors import warn
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.timings import MEASURES
from solvers.lab.views.terminal import as_text, show

output_options = together(
    click.option(
        "--baseline", metavar="NAME", help="Give ratios against this solver.  [default: the best]"
    ),
    click.option(
        "--by",
        type=click.Choice(MEASURES),
        help="Rank by time, or by a count of work.  [default: time; for a report, as it was run]",
    ),
    click.option(
        "--details", is_flag=True, help="Print medians, PAR-2, ratios and their intervals too."
    ),
    click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables."),
)


def print_findings(
    findings: Findings, *, as_json: bool, details: bool, folder: Path | None = None
) -> None:
    """Print the results, and draw them in their folder if they have one."""
    console = Console(highlight=False)
    if as_json:
        print(json.dumps(findings.to_json()))
    elif console.file.isatty():
        show(findings, console, details=details)
    else:
        print(as_text(findings, details=details))
    if folder:
        from solvers.lab.views.files import write_all

        warn(f"Report: {write_all(findings, folder)}")
