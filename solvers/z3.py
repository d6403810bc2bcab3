"""Satisfiability modulo theories (SMT), with Z3: a SAT solver that can ask experts for help.

With `model=int`, each cell is an integer and each unit is `distinct`. The SAT solver guesses which
comparisons hold, and an expert on arithmetic says if they can. That handles numbers of any size.

But for nine digits the expert only gets in the way. With the default `model=boolean`, Z3 gets a
variable for each candidate and counts of how many are true, and on large grids is far faster.
"""

from collections.abc import Generator, Iterator
from typing import Any, ClassVar

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, Option, options_of
from solvers.core.threads import HeldCtrlC, interruptibly
from solvers.errors import GaveUp, optional
from solvers.model.clauses import Formula
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check, in_parts, in_time
from solvers.model.texts.labels import labels_of
from solvers.model.texts.smtlib import smtlib, smtlib_of_rows


class Z3Solver(ModelSolver):
    """A node is one of Z3's decisions."""

    name = "z3"
    takes_inequalities = True
    OPTIONS: ClassVar = {"model": Option(("boolean", "int")), "implied": IMPLIED}

    def prepare(self) -> None:
        optional("z3", "z3")

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        held = HeldCtrlC(monitor.check)  # inside a call to Z3, it would become another error
        return held.over(self._solutions(model, monitor, held.check))

    def _solutions(
        self, model: NumberedModel, monitor: Monitor, check: Check
    ) -> Generator[list[int], None, None]:
        import z3

        context, formula = z3.Context(), Formula(model, check)  # it remembers nothing
        if is_boolean := options_of(self)["model"] == "boolean":
            solver, lines = z3.SolverFor("QF_FD", ctx=context), smtlib_of_rows(formula)
            names, variable = [f"b{n}" for n in range(1, formula.true)], z3.Bool
        else:
            solver, lines = z3.SimpleSolver(ctx=context), smtlib(model, check)
            names, variable = labels_of(model), z3.Int
        variables = [variable(name, context) for name in in_time(names, check)]
        solver.set(ctrl_c=False)  # or it would keep Ctrl-C from Python
        for part in in_parts(lines, check):  # Z3 cannot be stopped as it reads
            solver.from_string(part)
        monitor.describe(f"{len(variables):,} {'Boolean' if is_boolean else 'integer'} variables")
        monitor.built()
        while _is_satisfiable(solver, monitor, check):
            answer = solver.model()
            values = [
                answer.eval(each, model_completion=True) for each in in_time(variables, check)
            ]
            if is_boolean:
                true = [n for n, value in enumerate(values, 1) if z3.is_true(value)]
                yield formula.solution(true)
                held = [variables[n - 1] for n in true]
            else:
                yield [value.as_long() for value in values]
                held = [each == value for each, value in zip(variables, values, strict=True)]
            solver.add(z3.Not(z3.And(*held, context)))  # not that one again


def _is_satisfiable(solver: Any, monitor: Monitor, check: Check) -> bool:
    answer = str(interruptibly(solver.check, solver.ctx.interrupt, check))
    counted = dict(iter(solver.statistics()))
    conflicts, nodes = (
        counted.get(key, counted.get(f"sat {key}", 0)) for key in ("conflicts", "decisions")
    )
    monitor.report(conflicts=conflicts, nodes=nodes)
    if answer == "unknown":
        raise GaveUp(f"Z3 stopped: {solver.reason_unknown()}")
    return answer == "sat"
