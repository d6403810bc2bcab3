"""The one place where the built-in solvers are listed, and the grammar of their names."""

from collections.abc import Iterable
from importlib.util import find_spec
from itertools import product
from typing import Any, NamedTuple

from solvers.base import Solver
from solvers.errors import UsageError, choices, extra_hint, loaded
from solvers.options import SolverWithOptions, suffix_for

SolverLike = str | Solver | type[Solver]


class BuiltIn(NamedTuple):
    module: str
    class_name: str
    approach: str
    extra: str = ""  # the optional dependency group that it needs,
    library: str = ""  # and the module that this provides
    by_default: bool = True  # whether a comparison runs it without being told to


BUILT_IN = {
    "backtracking": BuiltIn(
        "solvers.backtracking", "BacktrackingSolver", "first blank, digits ascending"
    ),
    "best-cell": BuiltIn("solvers.best_cell", "BestCellSolver", "fewest candidates first"),
    "propagation": BuiltIn(
        "solvers.propagation", "PropagationSolver", "naked and hidden singles, then best cell"
    ),
    "exact-cover": BuiltIn("solvers.exact_cover", "ExactCoverSolver", "Knuth's Algorithm X"),
    "python-constraint": BuiltIn(
        "solvers.python_constraint",
        "PythonConstraintSolver",
        "AllDifferent, forward checking",
        "constraint",
        "constraint",
    ),
    "cp-sat": BuiltIn(
        "solvers.cp_sat", "CpSatSolver", "OR-Tools, clause learning; also takes CP-SAT's parameters"
    ),
    "sat": BuiltIn(
        "solvers.sat", "SatSolver", "clauses for PySAT, clause learning", "sat", "pysat"
    ),
    "bitboard": BuiltIn("solvers.bitboard", "BitboardSolver", "compiled with Numba; 9x9 only"),
    "csp": BuiltIn(
        "solvers.csp", "CspSolver", "one search, each textbook technique a switch", by_default=False
    ),
    "min-conflicts": BuiltIn(
        "solvers.min_conflicts", "MinConflictsSolver", "local search; may give up", by_default=False
    ),
}


def install_hint(name: str) -> str | None:
    """How to get a solver whose library is missing; None if it is ready."""
    entry = BUILT_IN[name]
    return extra_hint(entry.extra) if entry.library and not find_spec(entry.library) else None


def default_names() -> list[str]:
    return [name for name, entry in BUILT_IN.items() if entry.by_default and not install_hint(name)]


def class_of(name: str) -> type[Solver]:
    if name not in BUILT_IN:
        raise UsageError(f"unknown solver {name!r}: {choices(name, BUILT_IN)}")
    kind: type[Solver] = getattr(loaded(BUILT_IN[name].module, name), BUILT_IN[name].class_name)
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
    if keys[1:]:
        raise UsageError(
            f"{kind.name}:{word} is unclear: write {' or '.join(f'{key}={word}' for key in keys)}"
        )
    if not keys:
        known = ", ".join(described(kind))
        raise UsageError(f"no option of {kind.name} has the value {word!r}: choose from {known}")
    return keys[0]


def described(kind: type[Solver]) -> list[str]:
    """Each option with its values, the default first."""
    known = kind.OPTIONS if issubclass(kind, SolverWithOptions) else {}
    return [f"{key}={'/'.join(option.words) or option.number}" for key, option in known.items()]


def expanded(name: str) -> list[str]:
    """Every combination of the values between slashes: `csp:first/mrv:arc` is two solvers."""
    head, *parts = name.split(":")
    sweeps = [
        [key + equals + value for value in values.split("/")]
        for key, equals, values in (part.rpartition("=") for part in parts)
    ]
    return [":".join([head, *chosen]) for chosen in product(*sweeps)]


def is_name(text: str) -> bool:
    """Whether `get_solver` takes it. A plain name is not looked into, which would import it."""
    try:
        return text in BUILT_IN or bool(get_solver(text))
    except UsageError:
        return False


def is_built_in(solver: Solver) -> bool:
    kind = type(solver)
    return any(entry[:2] == (kind.__module__, kind.__name__) for entry in BUILT_IN.values())


def as_solver(solver: object) -> Solver:
    """A solver from its class, or itself."""
    if isinstance(solver, type) and issubclass(solver, Solver):
        return solver()
    if not isinstance(solver, Solver):
        raise UsageError(f"{solver!r} is not a solver")
    return solver


def listed(solvers: Any) -> list[Any]:
    """One solver or several as a list. Text is split at commas, unless it is a command."""
    if isinstance(solvers, str) and not solvers.startswith("cmd:"):
        return [name.strip() for name in solvers.split(",") if name.strip()]
    is_many = isinstance(solvers, Iterable) and not isinstance(solvers, str)
    return list(solvers) if is_many else [solvers]
