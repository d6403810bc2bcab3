"""Satisfiability modulo theories (SMT), with Z3: a SAT solver that can ask experts for help.

With `model=int`, each cell is an integer and each unit is `distinct`. The SAT solver guesses which
comparisons hold, and an expert on arithmetic says if they can. That handles numbers of any size.

But for nine digits the expert only gets in the way. With the default `model=boolean`, Z3 gets a
variable for each candidate and counts of how many are true, and on large grids is far faster.
"""

from collections.abc import Generator, Iterator
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import Any, ClassVar

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, Option, options_of
from solvers.core.threads import HeldCtrlC, interruptibly
from solvers.errors import GaveUp, optional
from solvers.model.clauses import Formula
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check, in_parts, in_time
from solvers.model.rows import row_of_sum
from solvers.model.texts.labels import labels_of
from solvers.model.texts.smtlib import smtlib, smtlib_of_rows


class Z3Solver(ModelSolver):
    """A node is one of Z3's decisions."""

    name = "z3"
    takes_inequalities = True
    takes_objective = True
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
        if objective := model.objective:
            cost = objective.loosest(model.domains)  # its sum is to be least
            if is_boolean:
                weighted = in_time(row_of_sum(formula, cost).terms, check)
                terms = [z3.If(variable(f"b{n}", context), weight, 0) for weight, n in weighted]
            else:
                pairs = in_time(zip(cost.weights, cost.cells, strict=True), check)
                terms = [weight * variables[x] for weight, x in pairs]
            solver, parser = z3.Optimize(ctx=context), z3.ParserContext(context)
            solver.set(elim_01=False)  # to turn small integers into Booleans is far slower
            solver.minimize(z3.Sum(z3.IntVal(0, context), *terms))
        solver.set(ctrl_c=False)  # or it would keep Ctrl-C from Python
        for part in in_parts(lines, check):  # Z3 cannot be stopped as it reads
            if objective:  # `Optimize` by itself would forget the names in earlier parts
                solver.add(parser.from_string(part))
            else:
                solver.from_string(part)
        monitor.describe(f"{len(variables):,} {'Boolean' if is_boolean else 'integer'} variables")
        monitor.built()
        answers = _better_answers(solver, check) if objective else _answers(solver, check)
        try:
            for answer in answers:
                values = [answer.eval(x, model_completion=True) for x in in_time(variables, check)]
                if is_boolean:
                    true = [n for n, value in enumerate(values, 1) if z3.is_true(value)]
                    yield formula.solution(true)
                    held = (variables[n - 1] for n in true)
                else:
                    yield [value.as_long() for value in values]
                    held = (x == value for x, value in zip(variables, values, strict=True))
                if not objective:
                    solver.add(z3.Not(z3.And(*held, context)))  # not that one again
        finally:
            answers.close()
            counted = {key.removeprefix("sat "): count for key, count in solver.statistics()}
            monitor.report(conflicts=counted.get("conflicts", 0), nodes=counted.get("decisions", 0))


def _answers(solver: Any, check: Check) -> Generator[Any, None, None]:
    while _is_satisfiable(solver, interruptibly(solver.check, solver.ctx.interrupt, check)):
        yield solver.model()


def _better_answers(solver: Any, check: Check) -> Generator[Any, None, None]:
    """One search, in a thread that waits at each answer until that has been read."""
    import z3

    latest, events, resume = z3.Model(solver.ctx), SimpleQueue[Any](), Semaphore(0)

    def pause(_: object) -> None:
        events.put(latest)
        resume.acquire()

    def search() -> None:
        try:
            events.put(solver.check())
        except z3.Z3Exception:
            events.put(z3.unknown)

    def stop() -> None:
        solver.ctx.interrupt()
        resume.release()

    # The simpler `set_on_model` can mix up the callbacks of two solvers.
    callback = z3.on_model_eh_type(pause)
    z3.Z3_optimize_register_model_eh(solver.ctx.ref(), solver.optimize, latest.model, 0, callback)
    (thread := Thread(target=search, daemon=True)).start()
    try:
        while (event := interruptibly(events.get, stop, check)) is latest:
            yield latest
            resume.release()
        thread.join()
    finally:
        while thread.is_alive():
            stop()
            thread.join(0.01)
    if _is_satisfiable(solver, event):
        yield solver.model()


def _is_satisfiable(solver: Any, verdict: object) -> bool:
    if str(verdict) == "unknown":
        raise GaveUp(f"Z3 stopped: {solver.reason_unknown()}")
    return str(verdict) == "sat"
