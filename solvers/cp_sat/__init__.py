"""An OR-Tools CP-SAT model: the same rules, handed to a clause-learning solver.

Each cell is an integer variable and each unit an AllDifferent constraint. At every dead end
CP-SAT works out which choices were to blame and learns a clause that forbids them, so it never
makes the same mistake twice. That carries it through the hardest and the largest grids.

Building and presolving the model costs a millisecond or more, which on an easy puzzle is more
than a simple search needs in all.
"""

from collections.abc import Iterator, Mapping
from typing import Any

from ortools.sat.python import cp_model

from solvers.base import Solver
from solvers.cp_sat.driver import configured, solutions_of
from solvers.grid import Grid
from solvers.monitor import Monitor

# One worker is deterministic. The rest turns off work that pays only on far larger models.
SETTINGS = {
    "num_workers": 1,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
}


class CpSatSolver(Solver):
    """One variable a cell, one AllDifferent a unit. `parameters` overrides CP-SAT's settings."""

    name = "cp-sat"

    def __init__(
        self, *, name: str | None = None, parameters: Mapping[str, Any] | None = None
    ) -> None:
        super().__init__(name=name)
        self.parameters = {**SETTINGS, **(parameters or {})}
        configured(self.parameters)  # a misspelt setting fails here, not in mid-comparison

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        model = cp_model.CpModel()
        cells = [model.new_int_var(given or 1, given or grid.size, "") for given in grid.cells]
        for unit in grid.units:
            model.add_all_different([cells[cell] for cell in unit])
        monitor.describe(f"{len(cells)} variables and {len(grid.units)} AllDifferent constraints")
        return solutions_of(model, cells, self.parameters, monitor)
