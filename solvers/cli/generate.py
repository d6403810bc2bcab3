"""`sudoku-solvers generate`."""

import secrets

import click

from solvers.cli.options import at_least_one
from solvers.puzzles.generate import set_lines
from solvers.puzzles.rate import LEVELS


@click.command("generate")
@click.argument("count", metavar="[N]", type=at_least_one, default=1)
@click.option("--size", metavar="N", default=9, show_default=True, help="Side, from 4 to 25.")
@click.option("--level", type=click.Choice(list(LEVELS)), default="easy", show_default=True)
@click.option("--seed", metavar="N", type=int, help="Same seed, same puzzles.  [default: random]")
@click.option(
    "--rules",
    metavar="A,B",
    default="",
    help="Extra rules: killer, jigsaw, diagonal, anti-knight...",
)
def command(count: int, size: int, level: str, seed: int | None, rules: str) -> None:
    """Make N puzzles, each with exactly one solution.

    \b
    easy     naked singles suffice
    medium   needs hidden singles
    hard     needs search
    extreme  hill-climbed against `propagation`; seconds a puzzle
    """
    seed = secrets.randbelow(10**9) if seed is None else seed
    for line in set_lines(count, size=size, level=level, seed=seed, rules=rules):
        print(line, flush=True)
