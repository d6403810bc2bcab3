"""The most memory that a worker has held so far, as the system counts it."""

import os
import sys


def peak_megabytes(*, of_children: bool) -> float | None:
    """None for a program that is smaller than its worker, from which it inherits the count."""
    if sys.platform == "win32":
        import psutil

        return None if of_children else psutil.Process().memory_info().peak_wset / 2**20
    import resource

    unit = 2**20 if sys.platform == "darwin" else 2**10
    own = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    if os.path.exists("/proc/self/status"):  # on Linux, that count starts at our parent's
        with open("/proc/self/status", "rb") as status:
            own = next((int(x.split()[1]) / 2**10 for x in status if x.startswith(b"VmHWM")), own)
    if not of_children:
        return own
    children = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / unit
    return children if children > own + 1 else None
