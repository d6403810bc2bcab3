"""A small process that ends the workers if the main process dies without doing so.

A worker stuck in compiled code cannot notice that for itself. The guardian waits on a pipe, which
the system closes however the main process ends.
"""

import subprocess
import sys
from contextlib import suppress

from solvers.harness import family


class Guardian:
    """The main process's handle on its guardian."""

    def __init__(self) -> None:
        self.process = family.start(
            __name__, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, bufsize=0
        )

    def watch(self, pid: int) -> None:
        self._tell(f"watch {pid}")

    def forget(self, pid: int) -> None:
        self._tell(f"forget {pid}")

    def close(self) -> None:
        self.process.communicate()

    def _tell(self, order: str) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.write(f"{order}\n".encode())


def main() -> None:
    watched: set[int] = set()
    for line in sys.stdin:
        order, pid = line.split()
        (watched.add if order == "watch" else watched.discard)(int(pid))
    for leftover in watched:
        family.end(leftover)
