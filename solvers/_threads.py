"""Run work on several threads in a way that Ctrl-C and errors can stop."""

from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from threading import Event
from typing import TypeVar

Answer = TypeVar("Answer")


def run_in_threads(work: Callable[[], None], count: int, stop: Event) -> None:
    """Return when all have ended. `work` must watch `stop`, which Ctrl-C or an error sets."""
    with ThreadPoolExecutor(count) as pool:
        try:
            threads = [pool.submit(work) for _ in range(count)]
            while True:  # short waits, since Windows delivers Ctrl-C only between them
                done, running = wait(threads, 0.1, FIRST_EXCEPTION)
                for thread in done:
                    thread.result()
                if not running:
                    return
        finally:
            stop.set()


def interruptibly(
    work: Callable[[], Answer], interrupt: Callable[[], object], check: Callable[[], None]
) -> Answer:
    """Make a call that blocks, and `interrupt` it if `check` raises or Ctrl-C is pressed."""
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(work)
        try:
            while not wait([call], 0.02).done:
                check()
            return call.result()
        finally:
            while not call.done():  # a request that comes before the work begins is lost
                interrupt()
                wait([call], 0.01)
