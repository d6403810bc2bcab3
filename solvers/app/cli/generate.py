"""`sudoku-solvers generate`."""

import itertools
import re
import secrets
from collections.abc import Iterator
from threading import Event, Thread

import click
from click.core import ParameterSource

from solvers.app.cli.options import at_least_one
from solvers.errors import UsageError, warn
from solvers.lab.puzzles.generate import clue_lines, set_lines
from solvers.lab.puzzles.rate import LEVELS

QUIET_SECONDS = 5.0


@click.command("generate")
@click.argument("count", metavar="[N]", type=at_least_one, default=1)
@click.option("--size", metavar="N", default=9, show_default=True, help="Side, from 4 to 25.")
@click.option("--level", type=click.Choice(list(LEVELS)), default="easy", show_default=True)
@click.option(
    "--clues",
    metavar="A,B",
    help="In place of a level: N puzzles for each count of random clues, such as 25,30 or 40%.",
)
@click.option("--seed", metavar="N", type=int, help="Same seed, same puzzles.  [default: random]")
@click.option(
    "--rules",
    metavar="A,B",
    default="",
    help="Extra rules: killer, jigsaw, diagonal, anti-knight...",
)
def command(
    count: int, size: int, level: str, clues: str | None, seed: int | None, rules: str
) -> None:
    """Make N puzzles.

    Each has exactly one solution, unless --clues is given.

    \b
    easy     naked singles suffice
    medium   needs hidden singles
    hard     needs search
    extreme  hill-climbed against `propagation`; seconds a puzzle
    """
    seed = secrets.randbelow(10**9) if seed is None else seed
    if clues is None:
        lines = set_lines(count, size=size, level=level, seed=seed, rules=rules)
    elif click.get_current_context().get_parameter_source("level") is ParameterSource.COMMANDLINE:
        raise UsageError("--clues keeps random cells, so it does not go with --level")
    else:
        counts = [_clue_count(word.strip(), size * size) for word in clues.split(",")]
        lines = clue_lines(count, size=size, clues=counts, seed=seed, rules=rules)
    while line := _next_with_progress(lines):
        print(line, flush=True)


def _next_with_progress(lines: Iterator[str]) -> str | None:
    """A search for one puzzle has no known length, so progress is the time that it has taken."""
    done = Event()

    def report() -> None:
        for waits in itertools.count(1):
            if done.wait(QUIET_SECONDS):
                return
            warn(f"Still searching, after {waits * QUIET_SECONDS:g} s...")

    Thread(target=report, daemon=True).start()
    try:
        return next(lines, None)
    finally:
        done.set()


def _clue_count(word: str, cells: int) -> int:
    if not re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}(\.[0-9]+)?%", word):
        raise UsageError(f"--clues: {word!r} is neither a number of cells nor a share such as 40%")
    return round(cells * float(word[:-1]) / 100) if word.endswith("%") else int(word)
