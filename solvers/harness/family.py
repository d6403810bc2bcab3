"""Start and end a helper process together with everything that it starts."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

# Load this very copy of the package without putting its parent folder on the import path.
BOOT = """\
import importlib, importlib.util, sys
spec = importlib.util.spec_from_file_location("solvers", sys.argv.pop(1))
sys.modules["solvers"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["solvers"])
importlib.import_module(sys.argv.pop(1)).main()
"""


def start(module: str, *arguments: str, **options: Any) -> subprocess.Popen[bytes]:
    """Run a module's `main` in its own process group, which a terminal's Ctrl-C does not reach."""
    package = str(Path(__file__).parent.parent / "__init__.py")
    return subprocess.Popen(
        # -P keeps a solvers.py or queue.py in the working folder from being imported.
        [sys.executable, "-P", "-c", BOOT, package, module, *arguments],
        stdin=subprocess.PIPE,
        start_new_session=sys.platform != "win32",
        creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        **options,
    )


def end(pid: int) -> None:
    """Kill a process that `start` made, and its descendants."""
    members = []
    with suppress(psutil.Error):
        leader = psutil.Process(pid)
        members = [leader, *leader.children(recursive=True)]
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    for member in members:
        with suppress(psutil.Error):
            member.kill()
