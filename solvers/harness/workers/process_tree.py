"""Start and end a helper process together with everything that it starts."""

import os
import re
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


def born(pid: int) -> float | None:
    """An id may pass to another program once its process is gone. With this time, it is unique."""
    with suppress(psutil.Error, OSError):
        return psutil.Process(pid).create_time()
    return None


class ProcessTree:
    """A worker's descendants. Only processes new since the last look are examined."""

    def __init__(
        self, leader: int, birth: float | None, mark: str, seen: Iterable[int] = ()
    ) -> None:
        self.leader, self.birth, self.mark, self.seen = leader, birth, mark, {*seen, leader}
        self.members: dict[int, psutil.Process] = {}

    def descendants(self) -> list[psutil.Process]:
        running = set(psutil.pids())
        for pid in sorted(running - self.seen):
            # On macOS, psutil may raise SystemError for another program's environment.
            with suppress(psutil.Error, OSError, SystemError):
                process = psutil.Process(pid)
                if self._is_child(process) or process.environ().get(MARK) == self.mark:
                    self.members[pid] = process
        self.seen = running | {self.leader}
        self.members = {pid: member for pid, member in self.members.items() if _is_alive(member)}
        return list(self.members.values())

    def _is_child(self, process: psutil.Process) -> bool:
        """Windows keeps a dead parent's id, so an older process may name one of ours as parent."""
        parent = process.ppid()
        birth = self.members[parent].create_time() if parent in self.members else self.birth
        is_ours = parent in (self.leader, *self.members) and born(parent) == birth
        return is_ours and birth is not None and birth <= process.create_time()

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
            if sys.platform != "win32" and born(self.leader) in (self.birth, None):
                os.killpg(self.leader, signal.SIGKILL)  # a group keeps its id while it has members
            elif self.birth is not None and born(self.leader) == self.birth:
                os.kill(self.leader, signal.SIGTERM)
        for member in members + self.descendants():
            with suppress(psutil.Error):
                member.kill()


def is_pythons_own(process: psutil.Process) -> bool:
    """A helper that `multiprocessing` starts once and keeps, where processes are not forked."""
    with suppress(psutil.Error, OSError, SystemError):
        return bool(
            re.search(r"multiprocessing\.(resource_tracker|forkserver)", str(process.cmdline()))
        )
    return False


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
