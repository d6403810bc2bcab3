"""Solvers that start from a model, and so know nothing of rows or boxes."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar

from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, SolverWithOptions, options_of
from solvers.core.solver import MalformedAnswer, limited
from solvers.model.numbered import NumberedModel
from solvers.model.problem import Problem

IGNORED = (
    "it was asked again, with a last constraint that demands a better value than {:,}, and its "
    "answer has {:,}. It must meet that constraint too, say that there is no solution, or "
    "raise GaveUp"
)


class ModelSolver(SolverWithOptions):
    """A subclass writes `search_model`. It then takes every grid, every rule and every `Model`."""

    takes_rules = "all"
    takes_inequalities: ClassVar[bool] = False  # if not, each `AtMost` comes as an `Automaton`
    # If so, `search_model` yields better and better solutions whenever `model.objective` is set.
    takes_objective: ClassVar[bool] = False
    OPTIONS: ClassVar = {"implied": IMPLIED}

    def __init_subclass__(cls) -> None:
        is_stated = "takes_rules" in vars(cls)
        super().__init_subclass__()
        cls.takes_models = cls.search is ModelSolver.search  # a search of its own expects a grid
        if cls.takes_models and not is_stated:  # the rules reach it in the model
            cls.takes_rules = "all"
        if "search_model" in vars(cls) and "takes_objective" not in vars(cls):
            cls.takes_objective = False

    @abstractmethod
    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterable[Sequence[int]]:
        """Yield each solution once, as a value for each variable. No domain or table is empty."""

    def search(self, problem: Problem[Any], monitor: Monitor) -> Iterable[Sequence[int]]:
        implied = options_of(self).get("implied") != "no"
        model = problem.numbered(implied, monitor.check, is_named=monitor.recording)
        if model.objective:  # every solution is wanted here
            model = replace(model, objective=None)
        return self._search(model.afresh(), monitor)

    def optimise(self, model: NumberedModel, monitor: Monitor) -> Iterable[Sequence[int]]:
        if self.takes_objective and model.objective and model.objective.cells:
            return self._search(model.afresh(), monitor)
        return self._solve_again_and_again(model.afresh(), monitor)

    def _solve_again_and_again(
        self, model: NumberedModel, monitor: Monitor
    ) -> Iterator[Sequence[int]]:
        """Any solver can optimise: find a solution, demand a better one, and start again."""
        objective, model = model.objective, replace(model, objective=None)
        assert objective
        bounded, best = model, None
        while (values := self._first(bounded, monitor)) is not None:
            yield values
            if not objective.is_better(value := objective.value(values), than=best):
                raise MalformedAnswer(IGNORED.format(best, value))
            bounded, best = model.under(objective.better_than(value)), value
            monitor.start_again()

    def _first(self, model: NumberedModel, monitor: Monitor) -> Sequence[int] | None:
        monitor.max_solutions = 1  # a search may prepare differently to list several
        try:
            found = [copy(each) for each in limited(partial(self._search, model), monitor)]
        finally:
            monitor.max_solutions = None
        return found[0] if found else None

    def _search(self, model: NumberedModel, monitor: Monitor) -> Iterable[Sequence[int]]:
        if model.is_hopeless:
            return []
        if not self.takes_inequalities:
            model = model.without_inequalities()
        return self.search_model(model, monitor) if model.domains else [[]]
