"""Options that several commands share."""

import math
import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from solvers.sudoku.shapes import Box

Command = TypeVar("Command", bound=Callable[..., Any])


def at_least_one(text: str | int) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]*", str(text)):
        raise ValueError(f"{text!r} is not a whole number of at least 1")
    return int(text)


def _box(context: click.Context, option: click.Parameter, text: str | None) -> Box | None:
    if text is None:
        return None
    if not (shape := re.fullmatch(r"(\d{1,2})[xX](\d{1,2})", text)):
        raise click.BadParameter(f"{text!r} is not rows x columns, such as 2x3")
    return int(shape[1]), int(shape[2])


def _seconds(context: click.Context, option: click.Parameter, value: float | None) -> float | None:
    if value is not None and not 0 < value < math.inf:
        raise click.UsageError(f"--timeout must be a positive number of seconds, not {value:g}")
    return value


def timeout_option(default: float | None, help: str) -> Callable[[Command], Command]:
    return click.option(
        "--timeout",
        metavar="S",
        type=float,
        default=default,
        callback=_seconds,
        help=help,
        show_default=True,
    )


trust_option = click.option(
    "--trust", is_flag=True, help="Run added code unconfined, with all your rights."
)


def together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    """Several options as one decorator. The help lists them in this order."""

    def add(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return add


# For every command that reads puzzles.
source_options = together(
    click.option("--box", metavar="RxC", callback=_box, help="Rows and columns of a box."),
    click.option(
        "--limit", metavar="N", type=at_least_one, help="Puzzles to take from each source."
    ),
    click.option(
        "--rules", metavar="A,B", default="", help="Add rules such as diagonal,anti-knight."
    ),
    click.option(
        "--ignore-words",
        is_flag=True,
        help="Go by the rules that were read, whatever a setter's words or drawings say.",
    ),
    click.option(
        "--colours",
        metavar="N",
        type=at_least_one,
        help="Colour a DIMACS graph with N colours.  [default: the fewest]",
    ),
    click.option("--skip-bad", is_flag=True, help="Report unreadable puzzles and go on."),
)
