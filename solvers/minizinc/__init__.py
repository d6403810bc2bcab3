"""Constraint programming as the field does it: a model in MiniZinc, solved by Gecode.

The search is that of `csp`, compiled: pick the smallest domain, try a value, and run a propagator
for each constraint. With the same options it meets the very same dead ends. A model written in
MiniZinc also runs unchanged on other engines, such as the clause-learning Chuffed.

Each puzzle starts two programs and compiles the model, which takes far longer than a 9x9 search.
And Gecode learns nothing from a dead end, so it stalls on large grids as `csp` does.
"""

from collections.abc import Iterator
from typing import Any, ClassVar

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, Option, options_of
from solvers.minizinc.program import engine_flags, largest_number, solutions_of
from solvers.minizinc.program import version as version
from solvers.model.numbered import NumberedModel
from solvers.model.texts.minizinc import INFERENCES, ORDERS, minizinc


class MiniZincSolver(ModelSolver):
    """`engine` is any solver that `minizinc --solvers` lists."""

    name = "minizinc"
    takes_inequalities = True
    takes_objective = True
    OPTIONS: ClassVar = {
        "engine": Option(("gecode",), or_any=True),
        "order": Option(tuple(ORDERS)),
        "inference": Option(tuple(INFERENCES)),
        "implied": IMPLIED,
    }

    def __init__(self, *, name: str | None = None, **options: Any) -> None:
        super().__init__(name=name, **options)
        if "engine" in options:  # a misspelt one fails here, not in mid-comparison
            self.prepare()

    def prepare(self) -> None:
        engine_flags(options_of(self)["engine"])

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        options = options_of(self)
        model.check_numbers(largest_number(options["engine"]), self.name)
        text = "\n".join(minizinc(model, monitor.check, options["order"], options["inference"]))
        monitor.describe(
            f"{len(model.domains):,} variables and {len(model.constraints):,} constraints"
        )
        for each in solutions_of(options["engine"], text, monitor, optimises=bool(model.objective)):
            yield each["solution"]
