"""Solvers that start from a model, and so know nothing of rows or boxes."""

from abc import abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any, ClassVar, overload

from solvers.base import MalformedAnswer, Result, limited, timed
from solvers.errors import PuzzleError
from solvers.grid import Grid, GridLike
from solvers.model.model import Model, named_solution, numbered
from solvers.model.numbered import NumberedModel
from solvers.monitor import Monitor
from solvers.options import IMPLIED, SolverWithOptions, options_of
from solvers.sudoku_model import numbered_model_of

Solution = dict[Hashable, Any]


class ModelSolver(SolverWithOptions):
    """A subclass writes `search_model`. It then takes every grid, every rule and every `Model`."""

    takes_rules = "all"
    OPTIONS: ClassVar = {"implied": IMPLIED}

    def __init_subclass__(cls) -> None:
        is_stated = "takes_rules" in vars(cls)
        super().__init_subclass__()
        if not is_stated and cls.search is ModelSolver.search:  # the rules reach it in the model
            cls.takes_rules = "all"

    @abstractmethod
    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterable[Sequence[int]]:
        """Yield each solution once, as a value for each variable. No domain or table is empty."""

    def search(self, grid: Grid, monitor: Monitor) -> Iterable[Sequence[int]]:
        implied = options_of(self).get("implied") != "no"
        return self._search(numbered_model_of(grid, implied, monitor.check), monitor)

    @overload
    def solve(self, grid: Model, *, timeout: float | None = None) -> Result[Solution]: ...
    @overload
    def solve(self, grid: GridLike, *, timeout: float | None = None) -> Result[Grid]: ...
    def solve(self, grid: GridLike | Model, *, timeout: float | None = None) -> Result[Any]:
        """Find one solution of a grid; or of a `Model`, as a dict."""
        if not isinstance(grid, Model):
            return super().solve(grid, timeout=timeout)
        search = partial(self._search, self._admitted(grid))
        return timed(search, partial(_named, grid), Monitor(timeout=timeout, max_solutions=1))[0]

    @overload
    def solutions(
        self, grid: Model, *, max_solutions: int | None = None, timeout: float | None = None
    ) -> Iterator[Solution]: ...
    @overload
    def solutions(
        self, grid: GridLike, *, max_solutions: int | None = None, timeout: float | None = None
    ) -> Iterator[Grid]: ...
    def solutions(
        self,
        grid: GridLike | Model,
        *,
        max_solutions: int | None = None,
        timeout: float | None = None,
    ) -> Iterator[Any]:
        """Iterate lazily over the solutions of a grid or a `Model`."""
        if not isinstance(grid, Model):
            return super().solutions(grid, max_solutions=max_solutions, timeout=timeout)
        search = partial(self._search, self._admitted(grid))
        monitor = Monitor(timeout=timeout, max_solutions=max_solutions)
        return (_named(grid, values) for values in limited(search, monitor))

    def count(
        self,
        grid: GridLike | Model,
        *,
        max_solutions: int | None = None,
        timeout: float | None = None,
    ) -> int:
        """Count the solutions of a grid or a `Model`."""
        return sum(1 for _ in self.solutions(grid, max_solutions=max_solutions, timeout=timeout))

    def _admitted(self, model: Model) -> NumberedModel:
        if self.takes_rules != "all":
            raise PuzzleError(f"{self.name} has a search of its own for grids, and takes no Model")
        self.prepare()
        return numbered(model)

    def _search(self, model: NumberedModel, monitor: Monitor) -> Iterable[Sequence[int]]:
        if model.is_hopeless:
            return []
        return self.search_model(model, monitor) if model.domains else [[]]


def _named(model: Model, values: Sequence[int]) -> Solution:
    try:
        solution = named_solution(model, values)
    except (KeyError, TypeError, ValueError):
        raise MalformedAnswer("the answer does not give each variable one of its values") from None
    if broken := model.broken(solution):
        name = broken[0].name or f"constraint {model.constraints.index(broken[0]) + 1}"
        raise MalformedAnswer(f"the answer breaks {name}")
    return solution
