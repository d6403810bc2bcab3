"""`sudoku-solvers explain`."""

import sys
from itertools import islice
from pathlib import Path
from typing import Any, cast

import click

from solvers.app.api.explain import check_replaceable, explain
from solvers.app.cli.options import at_least_one, source_options, timeout_option, trust_option
from solvers.errors import PuzzleError, warn
from solvers.lab.puzzles.sources import Readable, Reader
from solvers.lab.replay.recording import DEFAULT_SOLVERS, MAX_STEPS, TIME_LIMIT

ON_A_TERMINAL = 100


@click.command("explain")
@click.argument("source")
@click.option(
    "--solvers",
    metavar="A,B",
    help=f"[default: {','.join(DEFAULT_SOLVERS)}; csp for models and most rules]",
)
@click.option("--add", metavar="SPEC", multiple=True, help="Add a Solver subclass: mine.py[:Mine].")
@trust_option
@click.option("--all-solutions", is_flag=True, help="Go on after a solution, to the search's end.")
@click.option("--out", metavar="FILE.html", help="Write a page that replays the searches.")
@click.option(
    "--max-steps",
    metavar="N",
    type=at_least_one,
    help=f"Steps to keep of each.  [default: {MAX_STEPS}, or {ON_A_TERMINAL} on a terminal]",
)
@click.option(
    "--variant",
    metavar="N",
    type=click.IntRange(0),
    help="Shuffle it, as `compare --shuffle` does for this variant, counting from 0.",
)
@click.option("--seed", metavar="N", default=0, show_default=True, help="Seed of that variant.")
@timeout_option(TIME_LIMIT, "Seconds allowed for each solver.")
@source_options
def command(
    source: str,
    solvers: str | None,
    add: tuple[str, ...],
    out: str | None,
    max_steps: int | None,
    variant: int | None,
    seed: int,
    timeout: float,
    trust: bool,
    all_solutions: bool,
    **options: Any,
) -> None:
    """Show each solver's steps on one puzzle, with their reasons.

    SOURCE is a puzzle typed inline, a file, a set or a problem (see `list`), FILE.py:NAME, or
    `-` for standard input. If it holds several puzzles, the first is used.
    """
    puzzles = list(islice(Reader(**options).read(source), 2))
    if not puzzles:
        raise PuzzleError("no puzzle could be read")
    if out:  # before the searches, which may be long
        check_replaceable(Path(out))
    if puzzles[1:]:
        warn(f"Showing {puzzles[0].name}, the first of several puzzles.")
    steps = max_steps or (ON_A_TERMINAL if sys.stdout.isatty() and not out else MAX_STEPS)
    instance = puzzles[0] if variant is None else puzzles[0].variant(seed, variant)
    replay = explain(
        cast(Readable, instance.problem),
        solvers=solvers,
        add=add,
        max_steps=steps,
        timeout=timeout,
        trust=trust,
        all_solutions=all_solutions,
    )
    if out:
        replay.save(out)
        warn(f"Replay: {out}")
    else:
        print(replay)
