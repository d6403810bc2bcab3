"""Write a file whole or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from solvers.errors import UsageError

OWN_PREFIX = ".sudoku-solvers-"  # the lock, and files being written


def as_bytes(content: str | bytes) -> bytes:
    return content if isinstance(content, bytes) else content.encode(errors="backslashreplace")


def replace_file(path: Path, content: str | bytes) -> None:
    data = as_bytes(content)
    if path.exists() and not path.is_file():  # such as /dev/stdout, which cannot be replaced
        path.write_bytes(data)
        return
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.with_name(f"{OWN_PREFIX}{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def store_file(path: Path, content: str | bytes) -> None:
    """The same, for a file of a result folder."""
    with writing(path):
        path.parent.mkdir(exist_ok=True)
        replace_file(path, content)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "finished runs are kept, and the same command goes on from there"
        if isinstance(error, PermissionError) and os.path.isfile(path):
            advice = f"if it is open in another program, such as Excel, close it; {advice}"
        raise UsageError(f"cannot write {path}: {error.strerror or error}; {advice}") from None
