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


def real_file(path: Path) -> Path | None:
    """The file that a path leads to. None for a stream such as /dev/stdout, which has none."""
    target = Path(os.path.realpath(path))
    return target if target.is_file() or not path.exists() else None


def replace_file(path: Path, content: str | bytes, *, keep_as: Path | None = None) -> None:
    """A link stays a link. The old file is renamed to `keep_as` only once the new one is whole."""
    data = as_bytes(content)
    if not (target := real_file(path)):
        path.write_bytes(data)
        return
    draft = target.with_name(f"{OWN_PREFIX}{os.urandom(8).hex()}.tmp")
    try:
        draft.write_bytes(data)
        with suppress(OSError):
            shutil.copymode(target, draft)
        if keep_as:
            target.rename(keep_as)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def store_file(path: Path, content: str | bytes) -> None:
    """The same, for a file of a result folder."""
    with writing(path):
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
