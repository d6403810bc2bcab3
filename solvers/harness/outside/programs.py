"""Run a program as a solver: once for each puzzle, and never through a shell."""

import os
import re
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread
from time import perf_counter

from solvers.grid import Grid
from solvers.harness.outside.forms import as_text, claim_from, last_full_grid, no_solution
from solvers.harness.run import Verdict, fate
from solvers.harness.workers.entrant import Claim

KEPT = 1 << 16  # bytes at the end of the output in which the answer is looked for
PLACEHOLDER = re.compile(r"\{(puzzle|input|output)\}")


@dataclass
class ProgramPlayer:
    arguments: list[str]
    takes: str | None
    folder: str  # where the command was given, which its relative paths refer to

    def claim(self, grid: Grid, timeout: float, wanted: int) -> Claim:
        scratch, text = Path(tempfile.gettempdir()), as_text(grid, self.takes)
        source, target = scratch / "puzzle.txt", scratch / "solution.txt"
        source.write_text(text + "\n")
        target.unlink(missing_ok=True)
        values = {"puzzle": text, "input": str(source), "output": str(target)}
        command = [PLACEHOLDER.sub(lambda name: values[name[1]], part) for part in self.arguments]
        named = {"puzzle", "input"} & set(PLACEHOLDER.findall(" ".join(self.arguments)))
        with open(os.devnull if named else source, "rb") as stdin, _captured() as (pipe, printed):
            start = perf_counter()
            status = subprocess.call(command, stdin=stdin, stdout=pipe, cwd=self.folder)
            seconds = perf_counter() - start
        texts = [data.decode(errors="replace") for data in (_end_of(target), bytes(printed))]
        symbols = last_full_grid(texts[0], grid.size) or last_full_grid(texts[1], grid.size)
        if status < 0 or (status and not symbols):
            message = f"the program {fate(status)}"
            return Claim(Verdict.CRASHED, seconds, message=message, exit_status=status)
        claim = claim_from(symbols, seconds) if symbols else no_solution(seconds)
        claim.message = claim.message or (f"the program {fate(status)}" if status else "")
        return claim


@contextmanager
def _captured() -> Iterator[tuple[int, bytearray]]:
    """A pipe, and the end of what goes into it. All of it is passed on to the supervisor too.

    A mark of ours ends the reading, since a child left running would keep the pipe open.
    """
    (outlet, inlet), kept, mark = os.pipe(), bytearray(), uuid.uuid4().hex.encode()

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


def _end_of(path: Path) -> bytes:
    with suppress(FileNotFoundError), open(path, "rb") as file:
        file.seek(max(0, path.stat().st_size - KEPT))
        return file.read()
    return b""
