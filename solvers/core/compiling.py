"""Compile a search with Numba, or load it from Numba's cache."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import config, event
from numba.core.caching import InTreeCacheLocator

from solvers.errors import warn

SHARED = ("intrinsics.py", "luby.py")  # the files of this folder that searches are compiled from


@dataclass
class _Announcer(event.Listener):
    function: Callable[..., Any]
    solver: str

    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func is self.function:
            warn(f"Compiling the {self.solver} solver, off the clock...")

    def on_end(self, event: Any) -> None:
        pass


class _ReadOnly(InTreeCacheLocator):
    """Numba passes over a cache in which it cannot write, as a confined solver cannot."""

    def ensure_cache_path(self) -> None:
        pass


def compiled(
    function: Callable[..., Any],
    signature: str,
    solver: str,
    tables: bytes = b"",
    *,
    vectorise: bool = False,
) -> Any:
    """The cache is beside the source, or else in the user's cache folder.

    `tables` are any constants from outside the function's folder that are compiled into it.
    To `vectorise` a loop costs more than it saves unless the loop is long.
    """
    # Numba watches only the function's own file. It files the code under the function's name, so
    # a name that depends on every source keeps old machine code from being run.
    folder = Path(inspect.getfile(function)).parent
    files = [*sorted(folder.glob("*.py")), *map(Path(__file__).with_name, SHARED)]
    digest = sha256(b"".join(map(Path.read_bytes, files)) + tables).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:16]}"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "_nrt": False}
    announcer = event.install_listener("numba:compile", _Announcer(function, solver))
    with announcer, _setting("LOOP_VECTORIZE", vectorise):
        is_beside = any(folder.glob(f"__pycache__/*{function.__qualname__}*.nbi"))
        if is_beside and not vars(config)["CACHE_DIR"]:  # a folder that the user names comes first
            with suppress(Exception), _setting("CACHE_LOCATOR_CLASSES", f"{__name__}._ReadOnly"):
                return njit(signature, cache=True, **options)(function)
        with suppress(Exception):  # a damaged file can raise nearly anything
            return njit(signature, cache=True, **options)(function)
        with suppress(RuntimeError, OSError):  # nowhere to write the cache
            njit(cache=True, **options)(function).recompile()  # this empties it
            return njit(signature, cache=True, **options)(function)
        return njit(signature, **options)(function)


@contextmanager
def _setting(name: str, value: object) -> Iterator[None]:
    settings = vars(config)
    usual, settings[name] = settings[name], value
    try:
        yield
    finally:
        settings[name] = usual
