"""The one place where the built-in solvers are listed, and the grammar of their names."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from math import prod
from shutil import which
from typing import Any, NamedTuple

from solvers.core.options import SolverWithOptions, suffix_for
from solvers.core.solver import Solver
from solvers.errors import UsageError, choices, extra_hint, loaded, package_of, program_hint

SolverLike = str | Solver | type[Solver]
MOST_SWEPT = 1000


class BuiltIn(NamedTuple):
    class_name: str  # in the module that is named like the solver
    approach: str
    library: str = ""  # the module that it imports, if that is not Python's own
    extra: str = ""  # the optional dependency group that provides this
    program: str = ""  # one that must be on PATH; the solver's module then gives its `version()`
    by_default: bool = False  # whether a comparison runs it without being told to
    is_watchable: bool = False  # whether a replay can show its steps


_usual = partial(BuiltIn, by_default=True)

# A line here gives a solver its name, its export from `solvers`, its place in `list`, the contract
# tests, and its library's version in every result folder.
BUILT_IN = {
    "backtracking": _usual(
        "BacktrackingSolver", "fill the first blank, and undo", is_watchable=True
    ),
    "best-cell": _usual("BestCellSolver", "fewest candidates first", is_watchable=True),
    "propagation": _usual("PropagationSolver", "deduce first, and then guess", is_watchable=True),
    "exact-cover": _usual("ExactCoverSolver", "meet each need exactly once", is_watchable=True),
    "python-constraint": _usual(
        "PythonConstraintSolver",
        "a general constraint library",
        "constraint",
        "constraint",
        is_watchable=True,
    ),
    "cp-sat": _usual("CpSatSolver", "OR-Tools: learns from failures", "ortools"),
    "sat": _usual("SatSolver", "logic; learns from failures", "pysat", "sat"),
    "bitboard": _usual("BitboardSolver", "deduction, compiled; 9x9 only", "numba"),
    "csp": BuiltIn("CspSolver", "textbook techniques as switches", is_watchable=True),
    "min-conflicts": BuiltIn(
        "MinConflictsSolver", "fill at random, and then repair", is_watchable=True
    ),
    "fast-csp": BuiltIn("FastCspSolver", "compiled search; takes any rule", "numba"),
    "cdcl": BuiltIn("CdclSolver", "clause learning, in plain Python", is_watchable=True),
    "fast-cdcl": BuiltIn("FastCdclSolver", "clause learning, compiled", "numba"),
    "minizinc": BuiltIn("MiniZincSolver", "Gecode, through MiniZinc", program="minizinc"),
    "mip": BuiltIn("MipSolver", "integer programming, with SCIP", "ortools"),
    "z3": BuiltIn("Z3Solver", "logic with arithmetic (SMT)", "z3", "z3"),
    "clingo": BuiltIn("ClingoSolver", "answer set programming", "clingo", "clingo"),
}


# For models, the first two stand in for `backtracking` and `best-cell`, which need a grid.
MODEL_LINE_UP = (
    "csp:first:none",
    "csp:mrv:forward",
    "csp",
    "min-conflicts",
    "python-constraint",
    "cp-sat",
    "fast-csp",
)


def module_of(name: str) -> str:
    return "solvers." + name.replace("-", "_")


def install_hint(name: str) -> str | None:
    """How to get a solver whose extra or program is missing; None if it is ready."""
    entry = BUILT_IN[name]
    if entry.program and not which(entry.program):
        return program_hint(entry.program)
    return extra_hint(entry.extra) if entry.extra and not find_spec(entry.library) else None


@cache
def versions(names: frozenset[str]) -> dict[str, str]:
    """Of this package, and of the libraries of the usual solvers and of these."""
    from importlib import metadata

    entries = [entry for name, entry in BUILT_IN.items() if entry.by_default or name in names]
    libraries = [package_of(entry.library) for entry in entries if entry.library]
    found = {}
    for package in ("sudoku-solvers", *libraries, "numpy"):
        with suppress(metadata.PackageNotFoundError):
            found[package] = metadata.version(package)
    for name in sorted(name for name in names if BUILT_IN[name].program and not install_hint(name)):
        found[BUILT_IN[name].program] = import_module(module_of(name)).version()
    return found


def default_names(*, for_models: bool = False) -> list[str]:
    usual = MODEL_LINE_UP if for_models else [n for n, each in BUILT_IN.items() if each.by_default]
    return [name for name in usual if not install_hint(name.partition(":")[0])]


def class_of(name: str) -> type[Solver]:
    if name not in BUILT_IN:
        raise UsageError(f"unknown solver {name!r}: {choices(name, BUILT_IN)}")
    kind: type[Solver] = getattr(loaded(module_of(name), name), BUILT_IN[name].class_name)
    return kind


def get_solver(name: str, **options: Any) -> Solver:
    """A new built-in solver, such as `csp:mrv:inference=arc`. Options may also be keywords."""
    head, *parts = name.split(":")
    kind = class_of(head)
    if hint := install_hint(head):
        raise UsageError(f"{head} is not installed: {hint}")
    if "/" in name:
        raise UsageError(f"{name} is several solvers, and only one is wanted here")
    if not issubclass(kind, SolverWithOptions):
        if parts or options:
            raise UsageError(f"{head} takes no options")
        return kind()
    full_name = name + suffix_for(options)
    for part in parts:
        key, named, value = part.rpartition("=")
        key = key if named else _option_with(value, kind)
        if key in options or key == "name":
            raise UsageError(f"{full_name} sets {key} twice")
        options[key] = value
    return kind(name=full_name, **options)


def _option_with(word: str, kind: type[SolverWithOptions]) -> str:
    keys = [key for key, option in kind.OPTIONS.items() if word in option.words]
    keys = keys or [key for key, option in kind.OPTIONS.items() if option.or_any]
    if keys[1:]:
        spellings = " or ".join(f"{key}={word}" for key in keys)
        raise UsageError(f"{kind.name}:{word} is unclear: write {spellings}")
    if not keys:
        known = ", ".join(described(kind))
        raise UsageError(f"no option of {kind.name} has the value {word!r}: choose from {known}")
    return keys[0]


def described(kind: type[Solver]) -> list[str]:
    """Each option with its values, the default first."""
    known = kind.OPTIONS if issubclass(kind, SolverWithOptions) else {}
    return [f"{key}={'/'.join(option.words) or option.number}" for key, option in known.items()]


def expanded(name: str, things: str = "solvers") -> list[str]:
    """Every combination of the values between slashes: `csp:first/mrv:arc` is two solvers."""
    head, *parts = name.split(":")
    sweeps = [
        [key + equals + value for value in values.split("/")]
        for key, equals, values in (part.rpartition("=") for part in parts)
    ]
    if (count := prod(map(len, sweeps))) > MOST_SWEPT:
        raise UsageError(
            f"a sweep may stand for {MOST_SWEPT:,} {things}, and this one for {count:,}"
        )
    return [":".join([head, *chosen]) for chosen in product(*sweeps)]


def is_name(text: str) -> bool:
    """Whether `get_solver` takes it. A plain name is not looked into, which would import it."""
    try:
        return text in BUILT_IN or bool(get_solver(text))
    except UsageError:
        return False


def built_in_name(solver: Solver) -> str | None:
    """None for a solver of the user's own class."""
    names = {(module_of(name), each.class_name): name for name, each in BUILT_IN.items()}
    return names.get((type(solver).__module__, type(solver).__name__))


def as_solver(solver: object) -> Solver:
    """A solver from its class, or itself."""
    if isinstance(solver, type) and issubclass(solver, Solver):
        return solver()
    if not isinstance(solver, Solver):
        raise UsageError(f"{solver!r} is not a solver")
    return solver


def each_solver(solvers: Any) -> list[Any]:
    """One solver or several as a list. Text is split at commas, unless it is a command."""
    if isinstance(solvers, str) and not solvers.startswith("cmd:"):
        return [name.strip() for name in solvers.split(",") if name.strip()]
    is_many = isinstance(solvers, Iterable) and not isinstance(solvers, str)
    return list(solvers) if is_many else [solvers]
