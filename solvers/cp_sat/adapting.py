"""CP-SAT as one of our solvers: its options, its settings, and the other ways to state a model."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, ClassVar

from ortools.sat.python.cp_model import CpModel, LinearExpr

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, Option, options_of, suffix_for
from solvers.cp_sat.driver import configured, parsed, solutions_of
from solvers.cp_sat.variables import Booleans
from solvers.errors import UsageError
from solvers.model.constraints import AllDifferent
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Objective
from solvers.model.pacing import Check, in_time

# One worker is deterministic. The rest turns off work that pays only on far larger models.
SETTINGS = {
    "num_workers": 1,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
}
# With an objective most of it does pay: above all, the linear relaxation bounds the best value.
SETTINGS_TO_OPTIMISE = {"num_workers": 1, "cp_model_probing_level": 0}
LARGEST = 2**60  # its sums must fit a machine word
LARGEST_TO_OPTIMISE = 2**53  # it compares the best value with its bound in floating point

MODELS = {"alldiff": "AllDifferent", "pairwise": '"differ"', "boolean": '"exactly one"'}


class CpSatBase(ModelSolver):
    takes_inequalities = True
    takes_objective = True
    OPTIONS: ClassVar = {"model": Option(tuple(MODELS)), "implied": IMPLIED}

    def __init__(
        self,
        *,
        name: str | None = None,
        parameters: Mapping[str, Any] | None = None,
        **options: Any,
    ) -> None:
        name = self.name + suffix_for(options) if name is None else name
        ours = {key: options.pop(key) for key in self.OPTIONS if key in options}
        super().__init__(name=name, **ours)
        if isinstance(parameters, str):
            raise UsageError("CP-SAT has no setting parameters: give each as a key of its own")
        chosen = dict(parameters or {})
        chosen |= {key: parsed(key, value) for key, value in options.items()}
        self.parameters = SETTINGS | chosen
        self.parameters_to_optimise = SETTINGS_TO_OPTIMISE | chosen
        configured(self.parameters)  # a misspelt setting fails here, not in mid-comparison

    @abstractmethod
    def state(self, target: CpModel, model: NumberedModel, check: Check) -> Sequence[LinearExpr]:
        """Add the variables and constraints to `target`, and return the variables."""

    @abstractmethod
    def state_objective(self, target: CpModel, objective: Objective, xs: list[LinearExpr]) -> None:
        """Add the objective, whose variables are `xs`."""

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        model.check_numbers(LARGEST_TO_OPTIMISE if model.objective else LARGEST, self.name)
        target, way, check = CpModel(), options_of(self)["model"], monitor.check
        state = in_booleans if way == "boolean" else self.state
        variables = state(target, in_pairs(model, check) if way == "pairwise" else model, check)
        if objective := model.objective:
            self.state_objective(target, objective, [variables[x] for x in objective.cells])
        if monitor.recording:
            kind = f"{MODELS[way]} " if all(each.all_differ for each in model.constraints) else ""
            count, constraints = len(target.proto.variables), len(target.proto.constraints)
            monitor.describe(f"{count:,} variables and {constraints:,} {kind}constraints")
        parameters = self.parameters_to_optimise if objective else self.parameters
        return solutions_of(target, variables, parameters, monitor)


def in_pairs(model: NumberedModel, check: Check) -> NumberedModel:
    """With "differ" for each two cells of a unit, so that no constraint sees a whole one."""
    groups = (sorted(each.cells) for each in model.constraints if each.all_differ)
    pairs = set(in_time((pair for group in groups for pair in combinations(group, 2)), check))
    others = [each for each in model.constraints if not each.all_differ]
    return replace(model, constraints=[*others, *map(AllDifferent, in_time(sorted(pairs), check))])


def in_booleans(target: CpModel, model: NumberedModel, check: Check) -> Sequence[LinearExpr]:
    """A Boolean for each candidate, under the very clauses that `sat` solves."""
    booleans = Booleans(target, model, check)
    for _, part in booleans.formula.parts():
        booleans.add(part)
    return list(map(booleans.value_of, range(len(model.domains))))
