"""Turn CP-SAT's blocking call and its callback into a lazy iterator that Ctrl-C can stop."""

import atexit
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread
from typing import Any

from ortools.sat.python import cp_model

from solvers.errors import UsageError
from solvers.monitor import Monitor


def configured(parameters: Mapping[str, Any]) -> cp_model.CpSolver:
    solver = cp_model.CpSolver()
    for key, value in parameters.items():
        try:
            setattr(solver.parameters, key, value)
        except (AttributeError, TypeError, ValueError):
            raise UsageError(f"CP-SAT has no setting {key}={value!r}") from None
    # The default swallows Ctrl-C, and aborts the process when the solve runs in a thread.
    solver.parameters.catch_sigint_signal = False
    return solver


def solutions_of(
    model: cp_model.CpModel,
    cells: Sequence[cp_model.IntVar],
    parameters: Mapping[str, Any],
    monitor: Monitor,
) -> Iterator[list[int]]:
    monitor.report(conflicts=0)
    solver = configured(parameters)
    # With several workers, enumeration misses and repeats solutions yet reports success.
    if monitor.max_solutions != 1:
        solver.parameters.enumerate_all_solutions = True
        solver.parameters.num_workers = 1
        solver.parameters.num_search_workers = 0
    if (remaining := monitor.remaining) is not None:
        solver.parameters.max_time_in_seconds = min(
            remaining, solver.parameters.max_time_in_seconds
        )
    search = Search(solver, model, cells)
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
    # The limit may fire early, so only the status tells a finished search from a cut one.
    if event not in (cp_model.OPTIMAL, cp_model.INFEASIBLE):
        raise TimeoutError("the time limit was reached")


class Search(cp_model.CpSolverSolutionCallback):
    """A solve in its own thread, which pauses at each solution until it is resumed."""

    def __init__(
        self, solver: cp_model.CpSolver, model: cp_model.CpModel, cells: Sequence[cp_model.IntVar]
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
