"""Start and end a helper process together with everything that it starts."""

import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

import psutil

from solvers.lab.harness import MARK, PACKAGE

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
    """A worker's descendants. Only processes new since the last look are examined.

    An id may pass to another program once its process is gone. A `psutil.Process` notices that,
    where a time of creation would not do: it moves when the system's clock is set.
    """

    def __init__(self, pid: int, mark: str, seen: Iterable[int] = ()) -> None:
        self.pid, self.mark, self.seen = pid, mark, {*seen, pid}
        self.members: dict[int, psutil.Process] = {}
        self.leader: psutil.Process | None = None
        with suppress(psutil.Error, ValueError):
            self.leader = psutil.Process(pid)

    def descendants(self) -> list[psutil.Process]:
        running = set(psutil.pids())
        for pid in sorted(running - self.seen):
            # On macOS, psutil may raise SystemError for another program's environment.
            with suppress(psutil.Error, OSError, SystemError):
                process = psutil.Process(pid)
                if self._is_child(process) or process.environ().get(MARK) == self.mark:
                    self.members[pid] = process
        self.seen = running | {self.pid}
        self.members = {pid: member for pid, member in self.members.items() if _is_alive(member)}
        return list(self.members.values())

    def _is_child(self, process: psutil.Process) -> bool:
        parent = self.leader if process.ppid() == self.pid else self.members.get(process.ppid())
        if not (parent and parent.is_running()):
            return False
        # Windows keeps a dead parent's id, so an older process may name one of ours as parent.
        return sys.platform != "win32" or parent.create_time() <= process.create_time()

    def megabytes(self) -> float:
        """Resident memory: a limit on address space would trip over libraries that reserve it."""
        total = 0
        for pid in (self.pid, *(member.pid for member in self.descendants())):
            with suppress(psutil.Error):
                total += psutil.Process(pid).memory_info().rss
        return total / 2**20

    def end(self) -> None:
        members = self.descendants()
        is_ours = bool(self.leader and self.leader.is_running())
        with suppress(OSError):
            if sys.platform != "win32" and (is_ours or not psutil.pid_exists(self.pid)):
                os.killpg(self.pid, signal.SIGKILL)  # a group keeps its id while it has members
            elif is_ours:
                os.kill(self.pid, signal.SIGTERM)
        for member in members + self.descendants():
            with suppress(psutil.Error):
                member.kill()

    def remove_files(self) -> None:
        """The mark is the worker's scratch folder, which lies alone in a temporary one."""
        with suppress(RecursionError):  # a runaway solver may have nested folders a thousand deep
            shutil.rmtree(os.path.dirname(self.mark), ignore_errors=True)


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
