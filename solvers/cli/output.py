"""Print a comparison's results."""

import json
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from solvers.harness.scoring.findings import Findings
from solvers.views.terminal import as_text, show

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")
baseline_option = click.option(
    "--baseline", metavar="NAME", help="Give ratios against this solver.  [default: the best]"
)


def print_findings(findings: Findings, *, as_json: bool, folder: Path | None = None) -> None:
    """Print the results, and draw them in their folder if they have one."""
    console = Console(highlight=False)
    if as_json:
        print(json.dumps(findings.to_json()))
    elif console.file.isatty():
        show(findings, console)
    else:
        print(as_text(findings))
    if folder:
        from solvers.views.files import write_all

        logging.getLogger("solvers").warning("Report: %s", write_all(findings, folder))


@contextmanager
def progress_bar(label: str, total: int) -> Iterator[Callable[[int], None]]:
    """Yield a function to call with the number done so far."""
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    columns = (label, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    # Few redraws: each takes processor time from the solver on the clock.
    with Progress(
        *columns,
        console=Console(stderr=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task(label, total=total)
        yield lambda done: bar.update(task, completed=done)
