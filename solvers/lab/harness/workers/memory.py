"""The most memory that a worker has held so far, as the system counts it."""

import sys
from contextlib import suppress


def peak_megabytes(*, of_children: bool) -> float | None:
    """None for a program that is smaller than its worker, from which it inherits the count."""
    if sys.platform == "win32":
        import psutil

        return None if of_children else psutil.Process().memory_info().peak_wset / 2**20
    import resource

    unit = 2**20 if sys.platform == "darwin" else 2**10
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    with suppress(OSError, IndexError), open("/proc/self/status", "rb", buffering=0) as status:
        # On Linux, that count starts at our parent's, and this one does not.
        own = int(status.read().partition(b"VmHWM:")[2].split(None, 1)[0]) / 2**10
    if not of_children:
        return own
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / unit
    return children if children > own + 1 else None
