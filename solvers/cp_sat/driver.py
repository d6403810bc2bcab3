"""Turn CP-SAT's blocking call and its callback into a lazy iterator that Ctrl-C can stop."""

import atexit
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import Any

from ortools.sat.python import cp_model

from solvers.core.monitor import Monitor
from solvers.errors import GaveUp, UsageError


def parsed(key: str, value: Any) -> Any:
    """A setting's value from text, as the kind of thing that the setting holds."""
    usual = getattr(cp_model.CpSolver().parameters, key, None)
    with suppress(KeyError, ValueError):
        if isinstance(value, str) and isinstance(usual, bool):
            return {"yes": True, "true": True, "no": False, "false": False}[value.lower()]
        if isinstance(value, str) and isinstance(usual, int | float):
            return type(usual)(value)
    return value


def configured(parameters: Mapping[str, Any]) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    for key, value in parameters.items():
        usual = getattr(solver.parameters, key, None)
        words = getattr(usual, "__members__", {})  # those of an enumeration
        try:
            setattr(solver.parameters, key, words.get(str(value).upper(), value))
        except (AttributeError, TypeError, ValueError):
            if usual is None:
                close = get_close_matches(key, ["model", *dir(solver.parameters)])
                right = ", ".join([*close, "or any other"] if close else ["model, or any"])
                advice = f"choose from {right} of its SatParameters"
            else:
                kind = "yes or no" if isinstance(usual, bool) else type(usual).__name__
                advice = f"it takes {', '.join(words) or kind}"
            raise UsageError(f"CP-SAT has no setting {key}={value!r}: {advice}") from None
    # The default swallows Ctrl-C, and aborts the process when the solve runs in a thread.
    solver.parameters.catch_sigint_signal = False
    return solver


def solutions_of(
    model: cp_model.CpModel,
    cells: Sequence[cp_model.LinearExprT],
    parameters: Mapping[str, Any],
    monitor: Monitor,
) -> Iterator[list[int]]:
    monitor.report(conflicts=0)
    solver = configured(parameters)
    # With several workers, enumeration misses and repeats solutions yet reports success.
    if monitor.max_solutions != 1 and not model.has_objective():
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.parameters.num_search_workers = 0
    if (remaining := monitor.remaining) is not None:
        solver.parameters.max_time_in_seconds = min(
            remaining, solver.parameters.max_time_in_seconds
        )
    search = Search(solver, model, cells)
    monitor.built()
    try:
        while isinstance(event := search.next_event(), list):
            yield event
            search.resume.release()
    finally:
        search.stop()
        if search.finished:
            monitor.report(conflicts=solver.num_conflicts)
    if isinstance(event, BaseException):
        raise event
    if event == cp_model.MODEL_INVALID:
        raise UsageError(f"CP-SAT refused the model or its settings: {solver.solution_info()}")
    if event == cp_model.OPTIMAL and solver.objective_value != solver.best_objective_bound:
        raise GaveUp("CP-SAT reached its gap limit")  # which it calls optimal too
    # The time limit may fire early, so only the status tells a finished search from a cut one.
    if event not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        limits = solver.parameters
        if solver.num_conflicts >= limits.max_number_of_conflicts:
            raise GaveUp(f"CP-SAT reached max_number_of_conflicts={limits.max_number_of_conflicts}")
        if 2 * solver.wall_time + 0.1 < limits.max_time_in_seconds:  # early, but never this early
            raise GaveUp("one of CP-SAT's own settings stopped it")
        raise TimeoutError("the time limit was reached")


class Search(cp_model.CpSolverSolutionCallback):
    """A solve in its own thread, which pauses at each solution until it is resumed."""

    def __init__(
        self,
        solver: cp_model.CpSolver,
        model: cp_model.CpModel,
        cells: Sequence[cp_model.LinearExprT],
    ) -> None:
        super().__init__()
        self.solver, self.model, self.cells = solver, model, cells
        self.events: SimpleQueue[object] = SimpleQueue()
        self.resume = Semaphore(0)
        self.stopping = self.finished = False
        self.thread = Thread(target=self.run, name="cp-sat", daemon=True)
        atexit.register(self.stop)  # an iterator left open must not outlive the interpreter

    def run(self) -> None:
        try:
            status = self.solver.solve(self.model, self)
        except BaseException as error:
            self.events.put(error)
        else:
            self.finished = True
            self.events.put(status)

    def on_solution_callback(self) -> None:
        if not self.stopping:
            self.events.put([self.value(cell) for cell in self.cells])
            self.resume.acquire()
        if self.stopping:
            self.stop_search()

    def next_event(self) -> object:
        """A solution, or else the final status or error."""
        if self.thread.ident is None:
            self.thread.start()
        while True:
            with suppress(Empty):  # Windows delivers Ctrl-C only between waits
                return self.events.get(timeout=0.1)

    def stop(self) -> None:
        atexit.unregister(self.stop)
        self.stopping = True
        self.resume.release()
        while self.thread.is_alive():  # a request made before the solve begins is lost
            self.solver.stop_search()
            self.thread.join(0.01)
