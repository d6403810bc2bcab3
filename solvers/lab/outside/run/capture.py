"""Catch what a solver prints, and notice the files that it writes."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Thread

from solvers.lab.harness import MARK
from solvers.lab.outside.ways import FILE

KEPT = 1 << 16  # bytes at the end of the output in which the answer is looked for
PUZZLE_FILE = "puzzle.txt"


def scratch_folder() -> Path:
    return Path(os.environ[MARK])


@contextmanager
def captured() -> Iterator[tuple[int, bytearray]]:
    """A pipe, and the end of what goes into it. All of it is passed on to the supervisor too.

    A mark of ours ends the reading, since a child left running would keep the pipe open.
    """
    (outlet, inlet), kept, mark = os.pipe(), bytearray(), os.urandom(16).hex().encode()

    def read() -> None:
        ended = False
        while not ended:
            chunk = os.read(outlet, KEPT)
            text, found, _ = (kept + chunk).partition(mark)
            kept[:], ended = text[-KEPT:], bool(found)
            os.write(2, chunk.partition(mark)[0])

    reader = Thread(target=read, daemon=True)
    reader.start()
    try:
        yield inlet, kept
    finally:
        os.write(inlet, mark)
        reader.join()
        os.close(inlet)
        os.close(outlet)


@contextmanager
def printed_here() -> Iterator[bytearray]:
    """The same for the standard output of this worker, which otherwise goes where its errors do."""
    sys.stdout.flush()
    with captured() as (pipe, kept):
        os.dup2(pipe, 1)
        try:
            yield kept
        finally:
            with suppress(Exception):
                sys.stdout.flush()
            os.dup2(2, 1)


def puzzle_file(text: str, name: str = "") -> Path:
    """Write the puzzle under the name that the solver opens, or else under one of ours."""
    path = Path(name) if name else scratch_folder() / PUZZLE_FILE
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text + "\n")
    return path


def typed(text: str) -> Path:
    """A file to stand for standard input."""
    (path := scratch_folder() / ".typed").write_text(text)
    return path


def forget_answer(out: str) -> None:
    """So that a solver which appends to its file is not judged on an earlier answer."""
    if out.startswith(FILE):
        (scratch_folder() / out.removeprefix(FILE)).unlink(missing_ok=True)


@contextmanager
def files_written() -> Iterator[dict[str, str]]:
    """Afterwards, the end of each file in the scratch folder that was written meanwhile."""
    texts, before = dict[str, str](), set(_files())
    yield texts
    for name, _, end in sorted(set(_files()) - before):
        texts[FILE + name] = text_of(end)


def _files() -> Iterator[tuple[str, int, bytes]]:
    """Each one's name, time and end. Two writes in one tick of the clock have the same time."""
    scratch = scratch_folder()
    for path in filter(os.path.isfile, scratch.rglob("*")):
        with suppress(OSError), open(path, "rb") as file:
            status = path.stat()
            file.seek(max(0, status.st_size - KEPT))
            yield path.relative_to(scratch).as_posix(), status.st_mtime_ns, file.read()


def text_of(data: bytes | bytearray) -> str:
    return data.decode(errors="replace")
