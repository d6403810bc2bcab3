"""Integer programming: a 0 or a 1 for each candidate, and linear equations over those.

The solver first lets each variable be any fraction from 0 to 1. That *linear relaxation* is quick
to solve, and it sees all the equations at once, so on a newspaper puzzle it leaves only the
solution. Otherwise SCIP branches on a variable that came out as a fraction.

Its strength is finding the best of many solutions, which Sudoku does not ask for. The relaxation of
a sum or a table is weak, so it is slow on killers, and each further solution is a new search.
"""

import math
from collections.abc import Iterable, Iterator
from typing import Any, ClassVar

from ortools.linear_solver.pywraplp import MPSolverParameters
from ortools.linear_solver.pywraplp import Solver as Library

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, Option, options_of
from solvers.core.threads import interruptibly
from solvers.errors import GaveUp, Unsupported
from solvers.model.clauses import Formula
from solvers.model.numbered import NumberedModel
from solvers.model.rows import LARGEST, Row, row_of_sum, rows_of

TOLERANCE = 1e-6  # the library works in floating point
LONGEST = 1e9  # seconds that it can take as a limit
PATIENCE = 0.3  # seconds to wait for it to stop


class MipSolver(ModelSolver):
    """SCIP, from OR-Tools. With `guess=no`, only the linear relaxation, by GLOP."""

    name = "mip"
    takes_inequalities = True
    takes_objective = True
    OPTIONS: ClassVar = {"guess": Option(("yes", "no")), "implied": IMPLIED}

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        cost = model.objective.loosest(model.domains) if model.objective else None
        if cost and (size := model.reach_of(cost)) > LARGEST:
            cause = f"{self.name} works in floating point, and takes an objective up to {LARGEST:,}"
            raise Unsupported(f"{cause}; the objective has {size:,}: use cp-sat")
        may_guess, formula = options_of(self)["guess"] == "yes", Formula(model, monitor.check)
        program = Program(monitor, is_integer=may_guess)
        for _, rows in rows_of(formula):
            for row in rows:
                program.add(row)
        monitor.describe(f"{formula.count:,} variables and {program.rows:,} linear constraints")
        monitor.built()
        if cost:
            program.minimise(row_of_sum(formula, cost).over_variables().terms)
            yield from map(formula.solution, _best_point(program, formula))
        elif may_guess:
            yield from map(formula.solution, _all_points(program, formula.true))
        elif (ones := program.point(formula.true)) is not None:
            # A whole-number point may be luck. It is the only one if its ones cannot fall.
            blanks = len(model.domains) - len(model.givens)
            if len(ones) < blanks or program.least_sum(ones) < blanks - TOLERANCE:
                raise GaveUp("the linear relaxation has more than one point")
            yield formula.solution(ones)


def _best_point(program: "Program", formula: Formula) -> Iterator[set[int]]:
    """SCIP tells of no solution until it stops. So stop it early enough to hand over its best."""
    left = program.monitor.remaining
    clock = Monitor(timeout=None if left is None else left - min(left / 10, PATIENCE))
    try:
        if not program.solve(clock):
            return
    except (TimeoutError, GaveUp, KeyboardInterrupt):
        if program.is_integer and program.status in (Library.FEASIBLE, Library.OPTIMAL):
            yield program.ones(formula.true)
        raise
    # If the best of all points has no fractions, no solution can be better.
    ones = program.ones(formula.true)
    if len(ones) < len(formula.model.domains) - len(formula.model.givens):
        raise GaveUp("the best point of the linear relaxation has fractions")
    yield ones


def _all_points(program: "Program", end: int) -> Iterator[set[int]]:
    """Ask for a point other than a known one. Then split the space, so that each half holds one.

    Forbidding every solution so far would be simpler, but would make each search slower.
    """
    if (first := program.point(end)) is None:
        return
    yield first
    # From now on SCIP gets the program afresh each time, or it would pile up every change.
    settings = program.parameters
    settings.SetIntegerParam(settings.INCREMENTALITY, settings.INCREMENTALITY_OFF)
    halves, other_than = [(dict[int, int](), first)], program.library.Constraint()
    while halves and first:
        fixed, known = halves.pop()
        other_than.SetUb(len(known) - 1)
        for number in range(1, end):
            program.variables[number].SetBounds(fixed.get(number, 0), fixed.get(number, 1))
            other_than.SetCoefficient(program.variables[number], int(number in known))
        if (other := program.point(end)) is not None:
            yield other
            split = min(known - other)
            halves += [(fixed | {split: 1}, known), (fixed | {split: 0}, other)]


class Program:
    def __init__(self, monitor: Monitor, *, is_integer: bool) -> None:
        self.monitor, self.is_integer, self.rows, self.nodes = monitor, is_integer, 0, 0
        self.library: Any = Library.CreateSolver("SCIP" if is_integer else "GLOP")
        if is_integer:  # or it would keep Ctrl-C from Python
            self.library.SetSolverSpecificParametersAsString("misc/catchctrlc = FALSE")
        self.parameters: Any = MPSolverParameters()
        self.parameters.SetDoubleParam(self.parameters.RELATIVE_MIP_GAP, 0)  # the very best
        self.status: int | None = None  # until the library has stopped
        self.variables: dict[int, Any] = {}
        monitor.report(nodes=0)

    def add(self, row: Row) -> None:
        self.monitor.check()
        terms, low, high = row.over_variables()
        endless = self.library.infinity()
        added = self.library.Constraint(
            -endless if low is None else low, endless if high is None else high
        )
        for weight, number in terms:
            if number not in self.variables:
                self.variables[number] = self.library.Var(0, 1, self.is_integer, "")
            added.SetCoefficient(self.variables[number], weight)
        self.rows += 1

    def minimise(self, terms: Iterable[tuple[int, int]]) -> None:
        for weight, number in terms:
            self.library.Objective().SetCoefficient(self.variables[number], weight)

    def solve(self, clock: Monitor) -> bool:
        # Only its own limit stops the library inside a long linear program. After Ctrl-C, it is
        # left to finish that one in the background.
        if (remaining := clock.remaining) is not None:
            self.library.SetTimeLimit(math.ceil(1000 * min(remaining, LONGEST)) + 1)
        interruptibly(self._run, self.library.InterruptSolve, clock.check, PATIENCE)
        if self.status not in (Library.OPTIMAL, Library.INFEASIBLE):
            clock.check()
            raise GaveUp(f"the library stopped with its status {self.status}")
        return bool(self.status == Library.OPTIMAL)

    def _run(self) -> None:
        self.status = self.library.Solve(self.parameters)
        self.nodes += self.library.nodes() if self.is_integer else 0
        self.monitor.report(nodes=self.nodes)

    def point(self, end: int) -> set[int] | None:
        """The variables below `end` that are 1 in some solution, if there is one."""
        return self.ones(end) if self.solve(self.monitor) else None

    def ones(self, end: int) -> set[int]:
        return {n for n in range(1, end) if self.variables[n].solution_value() > 1 - TOLERANCE}

    def least_sum(self, numbers: set[int]) -> float:
        self.minimise((1, number) for number in numbers)
        self.solve(self.monitor)
        return float(self.library.Objective().Value())
