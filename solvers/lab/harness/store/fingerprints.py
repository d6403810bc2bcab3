"""Short digests of a solver's code, by which resuming notices that it has changed."""

import hashlib
import inspect
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CellType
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


def fingerprint_of_behaviour(function: Any) -> str:
    """Source alone cannot tell two closures apart, nor two lambdas on one line."""
    return fingerprint(part + b"\0" for part in _state(function, []))


def _state(thing: Any, seen: list[Any]) -> Iterator[bytes]:
    """Its code and values, and those of all that it refers to. Never an address in memory."""
    yield type(thing).__qualname__.encode()
    if isinstance(thing, str | bytes | int | float | None):
        yield ascii(thing).encode()
    elif isinstance(thing, set | frozenset):  # whose order differs between processes
        yield from sorted(b"".join(_state(member, seen.copy())) for member in thing)
    elif not any(thing is other for other in seen):
        seen.append(thing)
        for part in _parts(thing):
            yield from _state(part, seen)


def _parts(thing: Any) -> Iterable[Any]:
    if isinstance(thing, list | tuple | dict):
        return thing.items() if isinstance(thing, dict) else thing
    if inspect.iscode(thing):
        return thing.co_code, thing.co_names, thing.co_consts
    if inspect.isfunction(thing):
        names, cells = _names(thing.__code__), thing.__closure__ or ()
        used = {name: thing.__globals__[name] for name in names if name in thing.__globals__}
        held = [cell.cell_contents for cell in cells if cell != CellType()]
        return thing.__code__, thing.__defaults__, thing.__kwdefaults__, held, used
    if inspect.ismethod(thing):
        return thing.__func__, thing.__self__
    if inspect.isclass(thing) or inspect.ismodule(thing) or inspect.isbuiltin(thing):
        return thing.__name__, fingerprint_of(thing)
    with suppress(Exception):  # any other object is what pickling would keep of it
        recipe = thing.__reduce_ex__(2)
        return [
            getattr(thing, "__wrapped__", None),
            *([recipe] if isinstance(recipe, str) else recipe),
        ]
    return ()


def _names(code: Any) -> list[str]:
    inner = [name for each in code.co_consts if inspect.iscode(each) for name in _names(each)]
    return [*code.co_names, *inner]


def _bytecode(code: Any) -> Iterator[bytes]:
    yield code.co_code + " ".join(code.co_names).encode()
    for constant in code.co_consts:
        if inspect.iscode(constant):
            yield from _bytecode(constant)
        elif not isinstance(constant, frozenset):  # whose order differs between processes
            yield ascii(constant).encode()
