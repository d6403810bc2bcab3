"""Run work on several threads in a way that Ctrl-C and errors can stop."""

import math
import signal
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import FIRST_EXCEPTION, Future, ThreadPoolExecutor, wait
from threading import Event, Thread, current_thread, main_thread
from time import monotonic
from typing import Any, Self, TypeVar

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


class HeldCtrlC:
    """Inside `with`, Ctrl-C takes effect only at a `check`, or at the end.

    Python would raise KeyboardInterrupt anywhere: where a lock is half taken, or in a library's
    wrapper, which may swallow it or turn it into another error.
    """

    def __init__(self, check_time: Callable[[], None]) -> None:
        self.check_time = check_time
        self.usual: Any = None
        self.presses: list[tuple[Any, ...]] = []

    def __enter__(self) -> Self:
        self.usual = signal.getsignal(signal.SIGINT) if current_thread() is main_thread() else None
        if callable(self.usual):
            signal.signal(signal.SIGINT, lambda *press: self.presses.append(press))
        return self

    def __exit__(self, *_: object) -> None:
        if callable(self.usual):
            signal.signal(signal.SIGINT, self.usual)
        self._deliver()

    def check(self) -> None:
        self._deliver()
        self.check_time()

    def _deliver(self) -> None:
        while self.presses:
            self.usual(*self.presses.pop())

    def over(self, search: Generator[Answer, None, None]) -> Iterator[Answer]:
        """Hold it while a search runs, but not while that waits at a solution."""
        try:
            while True:
                with self:
                    found = next(search, None)
                if found is None:
                    return
                yield found
        finally:
            with self:
                search.close()


def interruptibly(
    work: Callable[[], Answer],
    interrupt: Callable[[], object],
    check: Callable[[], None],
    patience: float = math.inf,
) -> Answer:
    """Make a call that blocks, and `interrupt` it if `check` raises or Ctrl-C is pressed.

    If it has not stopped `patience` seconds after that, it is left to end in the background.
    """
    call: Future[Answer] = Future()

    def run() -> None:
        try:
            call.set_result(work())
        except BaseException as error:
            call.set_exception(error)

    with HeldCtrlC(check) as held:
        (thread := Thread(target=run, daemon=True)).start()
        try:
            while thread.is_alive():
                held.check()
                thread.join(0.02)
            return call.result()
        finally:
            deadline = monotonic() + patience
            while thread.is_alive() and monotonic() < deadline:
                interrupt()  # again and again: a request that comes before the work begins is lost
                thread.join(0.01)
