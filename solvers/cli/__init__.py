"""The `sudoku-solvers` command. Each subcommand is a module, imported only when it is used."""

import io
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

import click

from solvers.errors import UsageError, choices
from solvers.views.text import printable

COMMANDS = {
    "compare": "compare",
    "solve": "solve",
    "explain": "explain",
    "generate": "generate",
    "report": "report",
    "list": "listing",
}  # name: module


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            raise UsageError(f"unknown command {cmd_name!r}: {choices(cmd_name, COMMANDS)}")
        command: click.Command = import_module(f"{__name__}.{COMMANDS[cmd_name]}").command
        return command


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sudoku-solvers")
def commands() -> None:
    """Compare constraint-programming approaches to Sudoku."""


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(record.getMessage()), file=sys.stderr)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 0 if fine, 1 for a failed run or puzzle, 2 for bad input, 130 if interrupted."""
    # Python makes a stream None if it was closed before we started.
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    if not sys.stdout:
        sys.exit(_refuse(f"standard output is closed; send it to {os.devnull} to discard it"))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    notices = Notices()
    logging.getLogger("solvers").addHandler(notices)
    try:
        sys.exit(_run(list(sys.argv[1:] if arguments is None else arguments) or ["--help"]))
    finally:
        logging.getLogger("solvers").removeHandler(notices)


def _run(arguments: list[str]) -> int:
    try:
        try:
            with commands.make_context("sudoku-solvers", arguments) as context:
                return int(commands.invoke(context) or 0)
        finally:
            sys.stdout.flush()
    except click.exceptions.Exit as done:
        return done.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has seen enough
        _discard_output()
        return 0
    except click.ClickException as error:
        return _refuse(error.format_message())
    except UsageError as error:
        return _refuse(str(error))
    except OSError as error:
        _discard_output()
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _refuse(message: str) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return 2


def _discard_output() -> None:
    """Keep Python from failing again when it flushes standard output at exit."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
