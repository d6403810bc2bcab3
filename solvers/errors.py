"""The package's exceptions. The command line prints each `UsageError` as one line."""

from collections.abc import Iterable
from importlib import import_module
from types import ModuleType


class UsageError(ValueError):
    """An option, name or file that cannot be used."""


class PuzzleError(UsageError):
    """Input that is not a puzzle, or a grid that the solver does not support."""

    cells: tuple[int, ...] = ()  # those at fault


class Unsupported(PuzzleError):
    """A well-formed problem that is beyond one solver, or one of its library's limits."""


def bad_cell(cell: int, cause: str) -> PuzzleError:
    error = PuzzleError(cause)
    error.cells = (cell,)
    return error


class MissingLibrary(UsageError, ImportError):
    """Something needs a library that is not installed, or does not load."""


class GaveUp(Exception):
    """An incomplete search stopped, with no claim about the solutions that it has not found."""


class InDoubt(GaveUp):
    """A setter's words may hold a rule that was not read, and the answer would depend on it."""

    def __init__(self, cause: str, words: str) -> None:
        super().__init__(cause, words)
        self.cause, self.words = cause, words

    def __str__(self) -> str:
        return f"{self.cause} {self.words}"


def warn(text: str) -> None:
    """Tell the user something on the side. A program can catch it from the logger `solvers`."""
    import logging  # here, since it is slow to import

    logging.getLogger("solvers").warning("%s", text)


def choices(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    from difflib import get_close_matches

    names = list(known)
    close = get_close_matches(name, names, n=1)
    return f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(names)}"


def extra_hint(extra: str) -> str:
    return f'run pip install ".[{extra}]" in the checkout'


def program_hint(program: str) -> str:
    return f"put {program} on PATH, from its makers' bundle or by apt install {program}"


def optional(module: str, extra: str) -> None:
    """Import a library that only an extra provides."""
    try:
        import_module(module)
    except ImportError:
        raise UsageError(f"{extra} is not installed: {extra_hint(extra)}") from None


def loaded(module: str, user: str) -> ModuleType:
    """Import one of our modules that needs a library, on behalf of the feature `user`."""
    try:
        return import_module(module)
    except MissingLibrary:
        raise
    except ImportError as error:
        raise MissingLibrary(f"{user} {what_it_needs(error)}") from error


def displayed(view: str, value: object) -> str | None:
    """HTML for a notebook; or None without the libraries for that, so that it shows the text."""
    try:
        return str(getattr(import_module("solvers.lab.views.pages"), view)(value))
    except ImportError:
        return None


def package_of(module: str) -> str:
    """What pip calls a library."""
    return {"constraint": "python-constraint2", "pysat": "python-sat", "z3": "z3-solver"}.get(
        module, module
    )


def lacks_a_dll(error: BaseException) -> bool:
    return "DLL" in str(error) or "Could not find module" in str(error)  # all that Windows says


def what_it_needs(error: BaseException) -> str:
    if lacks_a_dll(error):
        return f"needs the Microsoft Visual C++ Redistributable, it seems: {error}"
    if not (isinstance(error, ModuleNotFoundError) and error.name):
        return f"could not load a library: {error}"
    package = package_of(error.name.partition(".")[0])
    return f"needs {package}: run pip install . in the checkout, or pip install {package}"


def whole_number(option: str, value: object, *, least: int, most: int | None = None) -> None:
    """Refuse a count that is not a whole number, or is out of range."""
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise UsageError(f"{option} must be a whole number of at least {least}, not {value!r}")
    if most is not None and value.__index__() > most:
        raise UsageError(f"{option} must be at most {most:,}, not {value!r}")
