"""Options that several commands share."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from solvers.grid import Box

Command = TypeVar("Command", bound=Callable[..., Any])

COUNT = click.IntRange(min=1)


def _box(context: click.Context, option: click.Parameter, text: str | None) -> Box | None:
    if text is None:
        return None
    if not (shape := re.fullmatch(r"(\d{1,2})[xX](\d{1,2})", text)):
        raise click.BadParameter(f"{text!r} is not rows x columns, such as 2x3")
    return int(shape[1]), int(shape[2])


def source_options(command: Command) -> Command:
    """For every command that reads puzzles."""
    options = [
        click.option("--box", metavar="RxC", callback=_box, help="Rows and columns of a box."),
        click.option("--limit", metavar="N", type=COUNT, help="Puzzles to take from each source."),
    ]
    for option in reversed(options):
        command = option(command)
    return command
