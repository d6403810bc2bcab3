"""`sudoku-solvers diagnose`."""

from typing import Any, cast

import click

from solvers.app.api.diagnose import diagnosed
from solvers.app.cli.options import source_options, timeout_option
from solvers.app.cli.progress import progress_bar
from solvers.errors import PuzzleError
from solvers.lab.puzzles.sources import Readable, Reader
from solvers.lab.views import diagnosis
from solvers.lab.views.text import printable


@click.command("diagnose")
@click.argument("source")
@timeout_option(60, "Seconds allowed for each puzzle.")
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each puzzle.")
@source_options
def command(source: str, timeout: float, as_json: bool, **options: Any) -> int:
    """Say whether a puzzle has one solution, and if not, why.

    SOURCE is a puzzle typed inline, a file, a folder, a set or a problem (see `list`),
    FILE.py:NAME, or `-` for standard input.
    The exit status is 0 only if every puzzle was shown to have exactly one solution.
    """
    statuses = set[str]()
    for puzzle in Reader(**options).read(source):
        with progress_bar("Diagnosing", None) as progress:
            found = diagnosed(cast(Readable, puzzle.problem), timeout, progress)
        text = ("\n" if statuses else "") + f"{printable(puzzle.name)}\n{found}"
        print(diagnosis.as_json(puzzle.name, found) if as_json else text, flush=True)
        statuses.add(found.status)
    if not statuses:
        raise PuzzleError("no puzzle could be read")
    return int(statuses != {"unique"})
