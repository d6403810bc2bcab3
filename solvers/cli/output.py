"""Print a comparison's results."""

import json

import click
from rich.console import Console

from solvers.harness.results import Results
from solvers.views.terminal import as_text, show

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, not tables.")


def print_results(results: Results, *, as_json: bool) -> int:
    """Return the exit status."""
    console = Console(highlight=False)
    if as_json:
        print(json.dumps(results.to_json()))
    elif console.file.isatty():
        show(results, console)
    else:
        print(as_text(results))
    return 1 if results.failures else 0
