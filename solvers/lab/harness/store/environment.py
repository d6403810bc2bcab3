"""The machine and the versions that a run's time depends on."""

import os
import platform
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NotRequired, TypedDict


class Environment(TypedDict):
    machine: str
    processor: str
    cores: int
    jobs: int
    system: str
    python: str
    packages: dict[str, str | None]
    groups: NotRequired[int]  # if the solvers could not all take turns with each other


def environment(jobs: int, packages: Mapping[str, str]) -> Environment:
    return {
        "machine": platform.node(),
        "processor": _processor(),
        "cores": cores(),
        "jobs": jobs,
        "system": f"{platform.system()} {platform.machine()}",
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "packages": dict(packages),
    }


def cores() -> int:
    """Those that this process may use."""
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@cache
def _processor() -> str:
    """`platform.processor()` gives the model only on Windows."""
    with suppress(OSError, subprocess.SubprocessError):
        if sys.platform == "darwin":
            query = ["sysctl", "-n", "machdep.cpu.brand_string"]
            return subprocess.check_output(query, text=True).strip()
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
