"""An OR-Tools CP-SAT model: the same rules, handed to a clause-learning solver.

In the default model, each cell is an integer and each unit an AllDifferent. At every dead end
CP-SAT works out which choices caused it and learns a clause that forbids them, so it never
makes the same mistake twice. That carries it through the hardest and the largest grids.

Building and presolving the model costs a millisecond or more, which on an easy puzzle is more
than a simple search needs in all.
"""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar

from ortools.sat.python import cp_model

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, Option, options_of, suffix_for
from solvers.cp_sat import models
from solvers.cp_sat.driver import configured, parsed, solutions_of
from solvers.errors import UsageError
from solvers.model.numbered import NumberedModel

# One worker is deterministic. The rest turns off work that pays only on far larger models.
SETTINGS = {
    "num_workers": 1,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
}
LARGEST = 2**60  # its sums must fit a machine word

MODELS: dict[str, tuple[Callable[..., Any], str]] = {
    "alldiff": (models.alldiff, "AllDifferent"),
    "pairwise": (models.pairwise, '"differ"'),
    "boolean": (models.boolean, '"exactly one"'),
}


class CpSatSolver(ModelSolver):
    """`model` picks one of `models`. Any other keyword, or `parameters`, sets CP-SAT's own."""

    name = "cp-sat"
    takes_inequalities = True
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
        self.parameters = {**SETTINGS, **(parameters or {})}
        self.parameters |= {key: parsed(key, value) for key, value in options.items()}
        configured(self.parameters)  # a misspelt setting fails here, not in mid-comparison

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        model.check_numbers(LARGEST, self.name)
        target, (build, kind) = cp_model.CpModel(), MODELS[options_of(self)["model"]]
        variables = build(target, model, monitor)
        if monitor.recording:
            kind += "" if all(each.all_differ for each in model.constraints) else " and other"
            count, constraints = len(target.proto.variables), len(target.proto.constraints)
            monitor.describe(f"{count:,} variables and {constraints:,} {kind} constraints")
        return solutions_of(target, variables, self.parameters, monitor)
