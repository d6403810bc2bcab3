"""Keep handed-in code from touching, or seeing, anything but its own scratch folder.

A worker confines itself before it loads that code. This module decides what it may still read.
"""

import os
import re
import site
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from glob import glob
from pathlib import Path
from shutil import which

from solvers.errors import UsageError, warn
from solvers.lab.harness import MARK, PACKAGE
from solvers.lab.harness.workers import sandbox

DENIED = (
    "An access was denied. An added solver is confined: it may read only its own files and the "
    "installed libraries, and write only in its working folder. It has no network, and must "
    "leave other programs alone"
)
IN_A_COPY = (
    "It runs in a copy, from the folder of its own file. In a class, the copy holds only its own "
    "file or subfolder. A file that is added alone also gets the modules that it imports, and the "
    "data files that it names in or below its folder."
)
# A program's errors reach us only as text, so these are the system's and Python's own words.
DENIAL = re.compile(r"Permission denied|Operation not permitted|in name resolution")

NEEDED_VARIABLES = re.compile(
    r"(?i)path|lang|language|lc_\w+|tz|(ld|dyld)_library_path"
    r"|python(path|home|utf8|hashseed|dontwritebytecode)|systemroot|windir|comspec|pathext"
)
SYSTEM_FILES = """/etc/ld.so.* /etc/localtime /etc/fonts /etc/python* /etc/mime.types
    /etc/os-release /etc/passwd /etc/nsswitch.conf /proc/self /proc/cpuinfo /proc/meminfo /proc/stat
    /sys/devices/system/cpu /dev/random /dev/urandom /dev/zero /nix/store"""
INSTALLED = ("bin", "lib", "lib64", "libexec", "share", "include", "pyvenv.cfg")  # under a prefix


class NotConfined(UsageError):
    """Confinement that was meant cannot be had. This stops the comparison, and blames no solver."""


@dataclass(frozen=True)
class Confinement:
    submission: tuple[Path, ...]  # the files that it may read
    class_folder: Path | None = None  # where its classmates' work lies

    def check(self) -> None:
        """Refuse a class whose members could reach each other. A single file runs in any case."""
        if not self.class_folder:
            return
        cause = lack()
        if any(self.class_folder.resolve().is_relative_to(each) for each in _installed()):
            cause = "it lies among the system's libraries, which they all may read"
        if cause:
            raise NotConfined(
                f"the submissions in {self.class_folder.name} cannot be confined, as {cause}. "
                "Give --trust to run them with all your rights, best in a container."
            )

    def apply(self, means: sandbox.Sandbox) -> None:
        """In a worker, with all the means that its supervisor found on this system."""
        scratch = Path(os.environ[MARK])
        libraries = _libraries(private=[scratch, *self.submission])
        means.enter(
            [*_installed(), *libraries, *_link_targets(libraries), *self.submission], scratch
        )


def announce(confinements: Iterable[Confinement | None]) -> None:
    """Before any run, refuse a class that cannot be confined; or say what a lone file can reach."""
    wanted = list(filter(None, confinements))
    for confinement in wanted:
        confinement.check()
    if wanted and (cause := lack()):
        means = sandbox.available()
        reach = [] if means.landlock else ["read, change or delete your files"]
        reach += [] if means.seccomp else ["change permissions, and use the network"]
        warn(
            f"Warning: added code can {', '.join(reach)}, as {cause}. Add only code that you trust."
        )


def private_environment(home: str) -> dict[str, str]:
    """None of the grader's variables but those that any program needs."""
    needed = {name: value for name, value in os.environ.items() if NEEDED_VARIABLES.fullmatch(name)}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "TEMP", "TMP"), home)
    return needed | homes | {"PYTHONUSERBASE": site.getuserbase()}  # where pip --user installs


def lack() -> str | None:
    """Why this system cannot confine a process's files and network."""
    means = sandbox.available()
    if not means.landlock:
        return "confinement needs Linux 5.13 or later, with Landlock switched on"
    return None if means.seccomp else "the system library libseccomp is not installed"


def _installed() -> list[Path]:
    """Python, MiniZinc and the system's libraries. A prefix itself may hold a user's files."""
    prefixes = [Path(each) for each in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)]
    if minizinc := which("minizinc"):
        prefixes.append(Path(minizinc).resolve().parent.parent)
    paths = [prefix / name for prefix in prefixes for name in INSTALLED]
    paths += [Path(found) for pattern in SYSTEM_FILES.split() for found in glob(pattern)]
    return [path.resolve() for path in (*paths, PACKAGE, PACKAGE.parent / "data")]


def _libraries(private: list[Path]) -> list[Path]:
    """The import path, less any folder that is a project or holds something private."""
    folders = [Path(each).resolve() for each in sys.path]
    paths = [Path(os.path.realpath(path)) for path in private]
    return [
        folder
        for folder in folders
        if not (folder / "pyproject.toml").exists()
        and not any(path.is_relative_to(folder) for path in paths)
    ]


def _link_targets(libraries: list[Path]) -> list[Path]:
    """Landlock goes by a link's target, and uv can install each package as links into its cache."""
    records = (path for folder in libraries for path in folder.glob("*.dist-info/METADATA"))
    return [path.resolve().parent.parent for path in records if path.is_symlink()]
