"""`sudoku-solvers export`."""

import re
from itertools import chain, islice
from pathlib import Path
from typing import Any, cast

import click

from solvers.app.api.export import FORMS, export
from solvers.app.cli.options import source_options
from solvers.errors import InDoubt, PuzzleError, UsageError, warn
from solvers.lab.harness.store.files import replace_file
from solvers.lab.puzzles.sources import Readable, Reader
from solvers.lab.views.text import file_name, plural


@click.command("export")
@click.argument("source")
@click.option("--to", type=click.Choice(list(FORMS)), required=True, help="The language to write.")
@click.option(
    "--out", metavar="DIR", type=Path, help="Write a file for each puzzle into this folder."
)
@source_options
def command(source: str, to: str, out: Path | None, **options: Any) -> int:
    """Write a puzzle as a model for another solver.

    SOURCE is a puzzle typed inline, a file, a folder, a set or a problem (see `list`),
    FILE.py:NAME, or `-` for standard input.
    """
    puzzles = Reader(**options).read(source)
    if not (first := list(islice(puzzles, 2))):
        raise PuzzleError("no puzzle could be read")
    if not out:
        if first[1:]:
            raise UsageError(
                "there are several puzzles: give --out DIR for a file each, or --limit 1"
            )
        print(export(cast(Readable, first[0].problem), to), end="")
        return 0
    out.mkdir(parents=True, exist_ok=True)
    written, status = set[str](), 0
    for puzzle in chain(first, puzzles):
        try:
            text = export(cast(Readable, puzzle.problem), to)
        except InDoubt as doubt:
            warn(f"{puzzle.name} is unknown, and left out. {doubt.cause}")
            status = 1
            continue
        stem = file_name(re.sub(r"\W+", "-", puzzle.name).strip("-")[-100:], "_", written)
        path = out / (stem + FORMS[to].suffix)
        if path.exists() and path.read_text(errors="replace") != text:
            raise UsageError(f"{path} holds something else: choose another folder")
        replace_file(path, text)
    warn(f"Wrote {plural(len(written), 'file')} to {out}")
    return status
