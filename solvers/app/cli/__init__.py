"""The `sudoku-solvers` command. Its subcommands are listed in `group`."""

import errno
import io
import logging
import os
import re
import sys
from collections.abc import Sequence
from glob import glob
from typing import NoReturn

from solvers.errors import InDoubt, UsageError, what_it_needs
from solvers.lab.views.text import printable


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
        words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
        sys.exit(_run(_expanded(words) if sys.platform == "win32" else words))
    except ImportError as error:
        sys.exit(_refuse(f"this command {what_it_needs(error)}"))
    finally:
        logging.getLogger("solvers").removeHandler(notices)


def _expanded(words: list[str]) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    patterns = ((word.replace("[", "[[]"), word) for word in words)
    return [each for pattern, word in patterns for each in _matches(pattern) or [word]]


def _matches(pattern: str) -> list[str]:
    is_puzzle = re.fullmatch(r"[\d.*?]{16,}", pattern)
    return sorted(glob(pattern)) if re.search("[*?]", pattern) and not is_puzzle else []


def _run(arguments: list[str]) -> int:
    import click  # here, so that its absence gets a plain error

    from solvers.app.cli.group import commands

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
    except click.ClickException as error:
        return _refuse(error.format_message())
    except UsageError as error:
        return _refuse(str(error))
    except InDoubt as doubt:  # the words were shown when they were read
        print(f"unknown: {doubt.cause}", file=sys.stderr)
        return 1
    except OSError as error:
        _discard_output()
        closed = errno.EINVAL if sys.platform == "win32" and not error.filename else errno.EPIPE
        if error.errno in (errno.EPIPE, closed):  # the reader has seen enough
            return 0
        return _refuse(f"{error.filename}: {error.strerror}" if error.filename else str(error))


def _refuse(message: str) -> int:
    print(f"error: {printable(message)}", file=sys.stderr)
    return 2


def _discard_output() -> None:
    """Keep Python from failing again when it flushes standard output at exit."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
