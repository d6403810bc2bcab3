"""`sudoku-solvers list`."""

from textwrap import fill

import click

from solvers.errors import MissingLibrary
from solvers.formats import read_puzzles
from solvers.puzzles.sources import bundled_sets
from solvers.registry import BUILT_IN, class_of, described, install_hint


@click.command("list")
def command() -> None:
    """Show the solvers and the bundled puzzle sets."""
    print("Solvers, and their options with the default first (csp:first/mrv:inference=arc)")
    for name, entry in BUILT_IN.items():
        print(f"  {name:19}{entry.approach}")
        try:
            options = described(class_of(name))
        except MissingLibrary as error:
            print(fill(str(error), 80, initial_indent=" " * 21, subsequent_indent=" " * 21))
            continue
        for option in options:
            spaced = option.replace("/", "/ ")  # so that the line may break there
            lines = fill(spaced, 80, initial_indent=" " * 23, subsequent_indent=" " * 25)
            print(lines.replace("/ ", "/"))
        if hint := install_hint(name):
            print(f"  {'':19}not installed: {hint}")
    print("\nPuzzle sets")
    for name, path in bundled_sets().items():
        summary = path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        print(f"  {name:10}{sum(1 for _ in read_puzzles(path)):4}  {summary}")
