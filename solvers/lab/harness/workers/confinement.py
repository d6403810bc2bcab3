"""Keep handed-in code from touching, or seeing, anything but its own scratch folder.

A worker confines itself before it loads that code, and its children stay confined. Linux's Landlock
guards files and signals. It misses UDP, so a seccomp filter closes the network.
"""

import errno
import os
import re
import site
import socket
import sys
from dataclasses import dataclass
from functools import cache
from glob import glob
from pathlib import Path
from shutil import which

from solvers.errors import UsageError
from solvers.lab.harness import MARK, PACKAGE

DENIED = (
    "An access was denied. An added solver is confined: it may read only its own files and the "
    "installed libraries, and write only in its working folder. It has no network, and cannot "
    "signal other programs"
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


@dataclass(frozen=True)
class Confinement:
    submission: tuple[Path, ...]  # the files and folders that it may read
    class_folder: Path | None = None  # where its classmates' work lies

    def check(self) -> None:
        """Refuse a class whose members could reach each other. A single file runs in any case."""
        if not self.class_folder:
            return
        cause = lack()
        if any(self.class_folder.resolve().is_relative_to(each) for each in _installed()):
            cause = "it lies among the system's libraries, which they all may read"
        if cause:
            raise UsageError(
                f"the submissions in {self.class_folder.name} cannot be confined, as {cause}. "
                "Give --trust to run them with all your rights, best in a container."
            )

    def apply(self) -> None:
        """In a worker, before any thread has started. What the system cannot do is left out."""
        self.check()
        if _landlock_version():
            _confine_files([*_installed(), *self._libraries(), *self.submission])
        if _has_seccomp():
            _close_network()

    def _libraries(self) -> list[Path]:
        """The import path, less any project on it: that holds other files too."""
        folders = [Path(each).resolve() for each in sys.path]
        return [
            folder
            for folder in folders
            if not (folder / "pyproject.toml").exists()
            and not any(path.resolve().is_relative_to(folder) for path in self.submission)
        ]


def private_environment(home: str) -> dict[str, str]:
    """None of the grader's variables but those that any program needs."""
    needed = {name: value for name, value in os.environ.items() if NEEDED_VARIABLES.fullmatch(name)}
    homes = dict.fromkeys(("HOME", "USERPROFILE", "TEMP", "TMP"), home)
    return needed | homes | {"PYTHONUSERBASE": site.getuserbase()}  # where pip --user installs


def lack() -> str | None:
    """Why this system cannot confine a process in full."""
    if _landlock_version() < 6:  # the first that guards signals
        return "that needs Linux 6.12 or later, with Landlock switched on"
    return None if _has_seccomp() else "the system library libseccomp is not installed"


@cache
def _landlock_version() -> int:
    if sys.platform != "linux":
        return 0
    from py_landlock import LandlockError, get_abi_version

    try:
        return get_abi_version()
    except (LandlockError, OSError):
        return 0


@cache
def _has_seccomp() -> bool:
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, RuntimeError, OSError):
        return False
    return True


def _installed() -> list[Path]:
    """Python, MiniZinc and the system's libraries. A prefix itself may hold a user's files."""
    prefixes = [Path(each) for each in ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)]
    if minizinc := which("minizinc"):
        prefixes.append(Path(minizinc).resolve().parent.parent)
    paths = [prefix / name for prefix in prefixes for name in INSTALLED]
    paths += [Path(found) for pattern in SYSTEM_FILES.split() for found in glob(pattern)]
    return [path.resolve() for path in (*paths, PACKAGE, PACKAGE.parent / "data")]


def _confine_files(readable: list[Path]) -> None:
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False)
    reading = AccessFs.READ_FILE | AccessFs.EXECUTE
    for path in filter(Path.exists, readable):
        rules.add_path_rule(path, access=reading | AccessFs.READ_DIR if path.is_dir() else reading)
    rules.add_path_rule(os.environ[MARK], access=~AccessFs(0))
    writing = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    rules.add_path_rule(os.devnull, access=writing)
    if os.path.isdir("/dev/shm"):  # `multiprocessing` keeps its locks there. It cannot be listed.
        rules.add_path_rule("/dev/shm", access=writing | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE)
    rules.apply()


def _close_network() -> None:
    import pyseccomp

    if sys.platform == "win32":  # never so here; it tells a type checker that AF_UNIX exists
        return
    calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
    is_not_local = pyseccomp.Arg(0, pyseccomp.NE, socket.AF_UNIX)
    calls.add_rule(pyseccomp.ERRNO(errno.EACCES), "socket", is_not_local)
    calls.load()
