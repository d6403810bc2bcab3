"""Solvers that start from a model, and so know nothing of rows or boxes."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, ClassVar

from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, SolverWithOptions, options_of
from solvers.model.numbered import NumberedModel
from solvers.model.problem import Problem


class ModelSolver(SolverWithOptions):
    """A subclass writes `search_model`. It then takes every grid, every rule and every `Model`."""

    takes_rules = "all"
    takes_inequalities: ClassVar[bool] = False  # if not, each `AtMost` comes as an `Automaton`
    OPTIONS: ClassVar = {"implied": IMPLIED}

    def __init_subclass__(cls) -> None:
        is_stated = "takes_rules" in vars(cls)
        super().__init_subclass__()
        cls.takes_models = cls.search is ModelSolver.search  # a search of its own expects a grid
        if cls.takes_models and not is_stated:  # the rules reach it in the model
            cls.takes_rules = "all"

    @abstractmethod
    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterable[Sequence[int]]:
        """Yield each solution once, as a value for each variable. No domain or table is empty."""

    def search(self, problem: Problem[Any], monitor: Monitor) -> Iterable[Sequence[int]]:
        implied = options_of(self).get("implied") != "no"
        model = problem.numbered(implied, monitor.check, is_named=monitor.recording).afresh()
        if model.is_hopeless:
            return []
        if not self.takes_inequalities:
            model = model.without_inequalities()
        return self.search_model(model, monitor) if model.domains else [[]]
