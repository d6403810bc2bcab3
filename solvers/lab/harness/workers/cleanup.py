"""A small process that cleans up after the workers if the main process dies without doing so.

A worker stuck in compiled code cannot notice that for itself. This one waits on a pipe, which
the system closes however the main process ends.
"""

import json
import os
import signal
import subprocess
import sys
from contextlib import suppress

from solvers.lab.harness.workers.process_tree import ProcessTree, start_module


class Cleanup:
    """The main process's handle on it."""

    def __init__(self) -> None:
        self.process = start_module(
            __name__, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, bufsize=0
        )

    def watch(self, tree: ProcessTree) -> None:
        self._tell(tree.pid, tree.mark)

    def forget(self, pid: int) -> None:
        self._tell(pid, None)

    def close(self) -> None:
        self.process.communicate()

    def _tell(self, pid: int, mark: str | None) -> None:
        assert self.process.stdin
        with suppress(OSError):
            self.process.stdin.write(json.dumps([pid, mark]).encode() + b"\n")


def main() -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # at a shutdown, outlast the main process
    trees = {pid: mark and ProcessTree(pid, mark) for pid, mark in map(json.loads, sys.stdin)}
    for tree in filter(None, trees.values()):
        tree.end()
        tree.remove_files()
    os._exit(0)  # the main process waits for this, and an orderly exit takes 20 ms
