"""`sudoku-solvers list`."""

import click

from solvers.formats import read_puzzles
from solvers.puzzles.sources import bundled_sets
from solvers.registry import BUILT_IN, install_hint


@click.command("list")
def command() -> None:
    """Show the solvers and the bundled puzzle sets."""
    print("Solvers")
    for name, entry in BUILT_IN.items():
        print(f"  {name:19}{entry.approach}")
        if hint := install_hint(name):
            print(f"  {'':19}not installed: {hint}")
    print("\nPuzzle sets")
    for name, path in bundled_sets().items():
        summary = path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        print(f"  {name:10}{sum(1 for _ in read_puzzles(path)):4}  {summary}")
