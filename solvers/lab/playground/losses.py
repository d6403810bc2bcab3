"""Whether the visitor's solver loses a solution, and where."""

from contextlib import redirect_stdout, suppress
from io import StringIO
from typing import Any

from solvers.core.monitor import Monitor
from solvers.core.options import options_of
from solvers.core.solver import Solver, Status, attempt
from solvers.lab.puzzles.portfolio import Portfolio, better_than
from solvers.lab.replay.recording import MAX_STEPS, TIME_LIMIT, loss_of, record
from solvers.lab.views import replay
from solvers.lab.views.text import plural, printable
from solvers.model.problem import Problem

Json = dict[str, Any]

MOST_LISTED = 2000
SECONDS_TO_LIST = 5


def listed(solver: Solver, problem: Problem[Any]) -> list[list[int]] | None:
    """All its solutions, if it prunes by a function of the visitor's and they are few."""
    if problem.objective or not callable(options_of(solver).get("inference")):
        return None
    monitor = Monitor(timeout=SECONDS_TO_LIST, max_solutions=MOST_LISTED)
    with redirect_stdout(StringIO()):  # the replay's own run has printed that
        result, found = attempt(solver, problem, monitor, list)
    is_whole = result.status in (Status.SOLVED, Status.UNSOLVABLE) and len(found) < MOST_LISTED
    return found if is_whole else None


def lost(problem: Problem[Any], found: list[list[int]]) -> Json | None:
    """Among one more solution than it found, there must be one that it lacks."""
    if (goal := problem.objective) and found:  # here it may lose any solution but the best
        said = goal.value(found[0])
        if not (best := better_than(said, problem, SECONDS_TO_LIST)):
            return None
        fault = f"Its {said:,} is not optimal: it loses this solution, with {goal.value(best):,}"
        return {"values": best, "fault": printable(f"{fault}: {problem.as_text(best)}.")}
    with suppress(TimeoutError):
        for values in Portfolio().ask(problem, list, len(found) + 1, TIME_LIMIT):
            if values not in found:
                claim = "said that there is no solution"
                if found:
                    claim = f"finds only {plural(len(found), 'solution')}"
                fault = f"It {claim}, and loses this one: {problem.as_text(values)}."
                return {"values": values, "fault": printable(fault)}
    return None


def replay_of_loss(solver: Solver, problem: Problem[Any], values: list[int]) -> Json:
    """Its search, up to the step that loses this solution."""
    loss, step = loss_of(solver, problem, values, TIME_LIMIT)
    steps, every = step or MAX_STEPS, not problem.objective
    recording = record(solver, problem, max_steps=steps, timeout=TIME_LIMIT, all_solutions=every)
    data = replay.search_data(problem, recording)
    if step:
        data |= {"cut": False, "caveat": "This replay ends at the step that loses the solution."}
    return data | {"loss": printable(loss and f"{loss}.")}
