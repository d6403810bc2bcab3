"""`sudoku-solvers list`."""

from textwrap import fill

import click

from solvers.errors import MissingLibrary
from solvers.lab.puzzles.sources import bundled_sets
from solvers.lab.puzzles.stock import STOCK, usage
from solvers.registry import BUILT_IN, class_of, described, install_hint
from solvers.sudoku.formats import read_puzzles


@click.command("list")
@click.argument("solver", required=False)
def command(solver: str | None) -> None:
    """Show the solvers, the puzzle sets and the problems, or the options of one SOLVER."""
    if solver:
        _show_options(solver)
        return
    print("Solvers. Those marked * run unless you choose others with --solvers.")
    for name, entry in BUILT_IN.items():
        print(f"  {'*' if entry.by_default else ' '} {name:19}{entry.approach}")
        if lack := _lack(name):
            print(fill(lack, 80, initial_indent=" " * 23, subsequent_indent=" " * 23))
    print("For the options of one, name it: sudoku-solvers list csp")
    print("\nPuzzle sets")
    for name, path in bundled_sets().items():
        summary = path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ")
        print(f"  {name:10}{sum(1 for _ in read_puzzles(path)):4}  {summary}")
    print("\nOther problems. Slashes sweep a parameter, as in queens:8/16/32.")
    for name, problem in STOCK.items():
        print(f"  {usage(name)}\n      {str(problem.__doc__).splitlines()[0]}")
    print("  FILE [--colours N]\n      Colour a DIMACS graph, with N colours or the fewest.")


def _lack(name: str) -> str | None:
    try:
        class_of(name)
    except MissingLibrary as error:
        return str(error)
    return (hint := install_hint(name)) and f"not installed: {hint}"


def _show_options(name: str) -> None:
    options = described(class_of(name))
    print(f"{name}: {BUILT_IN[name].approach}")
    if not options:
        print("It has no options.")
        return
    print("Its options, each with the default first:")
    for option in options:
        spaced = option.replace("/", "/ ")  # so that the line may break there
        print(fill(spaced, 80, initial_indent="  ", subsequent_indent="    ").replace("/ ", "/"))
    print(f"For example: sudoku-solvers compare --solvers {name}:{options[0].split('/')[0]}")
