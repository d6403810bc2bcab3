"""Short digests of a solver's code, by which resuming notices that it has changed."""

import hashlib
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any


def fingerprint(parts: Iterable[Path | bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        try:
            digest.update(part if isinstance(part, bytes) else part.read_bytes())
        except OSError:  # the worker will report it
            digest.update(b"unreadable")
    return digest.hexdigest()[:16]


def fingerprint_of(thing: Any) -> str:
    with suppress(OSError, TypeError):
        return fingerprint([inspect.getsource(thing).encode()])
    # Typed at a prompt, it has no source; and a notebook keeps only its functions'.
    functions = vars(thing).values() if inspect.isclass(thing) else [thing]
    codes = [function.__code__ for function in functions if hasattr(function, "__code__")]
    return fingerprint(part for code in codes for part in _bytecode(code))


def _bytecode(code: Any) -> Iterator[bytes]:
    yield code.co_code + " ".join(code.co_names).encode()
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _bytecode(constant)
        elif not isinstance(constant, frozenset):  # whose order differs between processes
            yield ascii(constant).encode()
