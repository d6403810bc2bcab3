"""Start and end a helper process together with everything that it starts."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import psutil

from solvers.harness import MARK, PACKAGE

# Load this very copy of the package without putting its parent folder on the import path.
BOOT = """\
import importlib, importlib.util, sys
spec = importlib.util.spec_from_file_location("solvers", sys.argv.pop(1))
sys.modules["solvers"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["solvers"])
importlib.import_module(sys.argv.pop(1)).main()
"""


def start_module(module: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module's `main` in its own process group, which a terminal's Ctrl-C does not reach."""
    return subprocess.Popen(
        # -P keeps a solvers.py or queue.py in the working folder from being imported.
        [sys.executable, "-P", "-c", BOOT, PACKAGE / "__init__.py", module],
        stdin=subprocess.PIPE,
        start_new_session=sys.platform != "win32",
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


class ProcessTree:
    """A worker's descendants. Only processes new since the last look are examined."""

    def __init__(self, leader: int, mark: str, seen: Iterable[int] = ()) -> None:
        self.leader, self.mark, self.seen = leader, mark, {*seen, leader}
        self.members: dict[int, psutil.Process] = {}

    def descendants(self) -> list[psutil.Process]:
        running = set(psutil.pids())
        for pid in sorted(running - self.seen):
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                related = process.ppid() in (self.leader, *self.members)
                if related or process.environ().get(MARK) == self.mark:
                    self.members[pid] = process
        self.seen = running | {self.leader}
        self.members = {pid: member for pid, member in self.members.items() if _is_alive(member)}
        return list(self.members.values())

    def megabytes(self) -> float:
        """Resident memory: a limit on address space would trip over libraries that reserve it."""
        total = 0
        for pid in (self.leader, *(member.pid for member in self.descendants())):
            with suppress(psutil.Error):
                total += psutil.Process(pid).memory_info().rss
        return total / 2**20

    def end(self) -> None:
        members = self.descendants()
        with suppress(OSError):
            if sys.platform == "win32":
                os.kill(self.leader, signal.SIGTERM)
            else:
                os.killpg(self.leader, signal.SIGKILL)
        for member in members + self.descendants():
            with suppress(psutil.Error):
                member.kill()


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
