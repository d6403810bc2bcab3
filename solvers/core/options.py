"""Solvers that take options, such as `csp:order=first`."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from solvers.core.solver import Solver
from solvers.errors import UsageError, whole_number


class Option(NamedTuple):
    """One of some words, the default first; or, with none, a whole number."""

    words: tuple[str, ...] = ()
    number: int = 0  # the default
    or_function: bool = False
    or_any: bool = False  # other words are for the solver to check

    @property
    def default(self) -> str | int:
        return self.words[0] if self.words else self.number

    def checked(self, key: str, value: Any) -> Any:
        if not self.words:
            value = int(value) if isinstance(value, str) and value.isdecimal() else value
            whole_number(key, value, least=0)
            return int(value)
        value = _as_word(value) if isinstance(value, bool) else value
        is_free = callable(value) if self.or_function else self.or_any and isinstance(value, str)
        if value not in self.words and not is_free:
            raise UsageError(f"{key} cannot be {value!r}: choose from {', '.join(self.words)}")
        return value


IMPLIED = Option(("yes", "no"))  # whether to add the sums that killer cages imply
RESTARTS = Option(("no", "luby"))


class SolverWithOptions(Solver):
    """Takes each of its `OPTIONS` as a keyword, and is named after those that it was given."""

    OPTIONS: ClassVar[Mapping[str, Option]] = {}
    _given: Mapping[str, Any] = MappingProxyType({})

    def __init__(self, *, name: str | None = None, **options: Any) -> None:
        for key in options.keys() - self.OPTIONS.keys():
            known = ", ".join(self.OPTIONS)
            raise UsageError(f"{self.name} has no option {key!r}: choose from {known}")
        self._given = {key: self.OPTIONS[key].checked(key, value) for key, value in options.items()}
        super().__init__(name=self.name + suffix_for(self._given) if name is None else name)


def options_of(solver: Solver) -> dict[str, Any]:
    """The value of each option, given or not."""
    given = solver._given if isinstance(solver, SolverWithOptions) else {}
    return defaults_of(solver) | dict(given)


def defaults_of(solver: Solver) -> dict[str, Any]:
    known = solver.OPTIONS if isinstance(solver, SolverWithOptions) else {}
    return {key: option.default for key, option in known.items()}


def suffix_for(options: Mapping[str, Any]) -> str:
    """Options as they are written after a solver's name."""
    return "".join(f":{key}={_as_word(value)}" for key, value in options.items())


def _as_word(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return getattr(value, "__name__", type(value).__name__) if callable(value) else str(value)
