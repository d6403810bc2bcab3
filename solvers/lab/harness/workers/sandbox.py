"""Have Linux take rights away from this process and its children, for good.

Landlock guards the contents of files. A seccomp filter refuses the system calls that it misses.
"""

import errno
import os
import socket
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

# The versions of Landlock that began to guard these. Signals came with 6.
TRUNCATING, LOCAL_SOCKETS = 3, 9
RESOLVE_UNIX = 1 << 16  # the right to reach a local socket by its path, which py-landlock lacks

# The system calls that change a file's mode, owner, times or attributes. An older libseccomp has
# no name for the newest four: fchmodat2, setxattrat, removexattrat and file_setattr.
METADATA_CALLS: list[str | int] = [
    *("chmod", "fchmod", "fchmodat", "chown", "fchown", "lchown", "fchownat"),
    *("utime", "utimes", "futimesat", "utimensat", "setxattr", "fsetxattr", "lsetxattr"),
    *("removexattr", "fremovexattr", "lremovexattr", 452, 463, 466, 469),
]


class Sandbox(NamedTuple):
    landlock: int  # its version, or 0
    seccomp: bool

    def enter(self, readable: Iterable[Path], writable: Path) -> None:
        """Call this before any thread has started. It raises an error if any part fails."""
        if self.seccomp:  # first, since importing pyseccomp runs a program that Landlock denies
            _filter_calls(self.landlock)
            _check_denied("the network", lambda: socket.socket(type=socket.SOCK_DGRAM))
        if self.landlock:
            _restrict_files(self.landlock, readable, writable)
            _check_denied("the file system", (writable.parent / "probe").mkdir)


@cache
def available() -> Sandbox:
    if sys.platform != "linux":
        return Sandbox(0, False)
    from py_landlock import LandlockError, get_abi_version

    version = 0
    with suppress(LandlockError, OSError):
        version = get_abi_version()
    try:
        import pyseccomp  # noqa: F401
    except (RuntimeError, OSError):  # it did not find the system's libseccomp
        return Sandbox(version, False)
    return Sandbox(version, True)


def _check_denied(what: str, access: Callable[[], object]) -> None:
    with suppress(PermissionError):
        access()
        raise RuntimeError(f"{what} is still open")


def _restrict_files(version: int, readable: Iterable[Path], writable: Path) -> None:
    if sys.platform != "linux":  # never so here; it tells a type checker that O_PATH exists
        return
    import py_landlock as landlock
    from py_landlock import AccessFs, abi, prctl

    known = abi.ABIVersion(version)
    guarded = int(abi.get_supported_fs(known)) | (RESOLVE_UNIX if version >= LOCAL_SOCKETS else 0)
    reading = AccessFs.READ_FILE | AccessFs.EXECUTE
    writing = AccessFs.READ_FILE | AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    rights: dict[Path, int] = {
        path: reading | AccessFs.READ_DIR if os.path.isdir(path) else reading for path in readable
    }
    rights[writable] = guarded & ~RESOLVE_UNIX  # its own sockets need no right
    rights[Path(os.devnull)] = writing
    # `multiprocessing` keeps its locks there. It cannot be listed.
    rights[Path("/dev/shm")] = writing | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    ruleset = landlock.create_ruleset(
        landlock.RulesetAttr(guarded, abi.get_supported_net(known), abi.get_supported_scope(known))
    )
    for path in filter(os.path.exists, rights):
        descriptor = os.open(path, os.O_PATH)
        landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights[path] & guarded, descriptor))
        os.close(descriptor)
    prctl.set_no_new_privs()
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)


def _filter_calls(landlock: int) -> None:
    if sys.platform != "linux":  # never so here; it tells a type checker that AF_UNIX exists
        return
    from pyseccomp import ALLOW, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

    calls, denied = SyscallFilter(ALLOW), ERRNO(errno.EACCES)
    calls.add_rule(denied, "socket", Arg(0, NE, socket.AF_UNIX))  # `multiprocessing` needs those
    calls.add_rule(denied, "io_uring_setup")  # through it, other calls would pass unseen
    for call in METADATA_CALLS:
        calls.add_rule(ERRNO(0), call)  # it does nothing but succeed, so copying a file still works
    if landlock < TRUNCATING:
        calls.add_rule(denied, "truncate")
        calls.add_rule(ERRNO(errno.ENOSYS), "openat2")  # a filter cannot see its flags
        for mode in (os.O_RDONLY, os.O_ACCMODE):  # these open a file with no right to write it
            flags = (MASKED_EQ, os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC)
            calls.add_rule(denied, "open", Arg(1, *flags))
            calls.add_rule(denied, "openat", Arg(2, *flags))
    calls.load()
