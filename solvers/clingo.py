"""Answer set programming (ASP), with clingo: choose some facts, and forbid the bad choices.

Each cell chooses one digit, and each constraint says how many of some choices may hold together.
Clingo *grounds* the program into rules over plain true-or-false atoms, and its solver learns
clauses as a SAT solver does. It counts natively, so "exactly one" needs no pairs, and it lists
solutions without ever repeating one.

Grounding reads the whole program before any search, and on a 9x9 that is most of the time.
"""

import atexit
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from itertools import count
from typing import Any

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.threads import HeldCtrlC
from solvers.errors import optional
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check, in_parts, in_time
from solvers.model.texts.asp import LARGEST, Late, asp
from solvers.model.texts.labels import labels_of

RULES_BETWEEN_CHECKS = 100  # since clingo cannot be stopped as it grounds


class ClingoSolver(ModelSolver):
    """A node is one of clingo's choices."""

    name = "clingo"
    takes_inequalities = True
    takes_objective = True  # under `#minimize`, each answer set is better than the last

    def prepare(self) -> None:
        optional("clingo", "clingo")

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        held = HeldCtrlC(monitor.check)  # while one of clingo's objects is freed, it would be lost
        return held.over(self._solutions(model, monitor, held.check))

    def _solutions(
        self, model: NumberedModel, monitor: Monitor, check: Check
    ) -> Generator[list[int], None, None]:
        from clingo import Control

        control, labels = Control(["--warn=none"]), labels_of(model)
        lines = list(in_time(asp(model, check), check))
        for part in in_parts((line for line in lines if not isinstance(line, Late)), check):
            control.add("base", [], part)
        control.ground()
        late = (line for line in lines if isinstance(line, Late))
        for number, part in enumerate(in_parts(late, check, RULES_BETWEEN_CHECKS)):
            control.add(f"late{number}", [], part)
            control.ground([(f"late{number}", [])])
        monitor.describe(f"{len(control.symbolic_atoms):,} atoms")
        for atoms in answer_sets(control, monitor, check):
            values = {label.name: value.number for label, value in (a.arguments for a in atoms)}
            yield [values[label] for label in labels]


def answer_sets(control: Any, monitor: Monitor, check: Check) -> Iterator[list[Any]]:
    """The shown atoms of each. The solver runs in a thread, so that it can be stopped."""
    wanted, last = monitor.max_solutions, []
    control.configuration.solve.models = min(wanted or 0, LARGEST)
    monitor.report(conflicts=0, nodes=0)
    monitor.built()
    try:
        with ExitStack() as search:
            handle = search.enter_context(control.solve(yield_=True, async_=True))
            atexit.register(search.close)  # the thread of an iterator left open would crash Python
            search.callback(atexit.unregister, search.close)
            for number in count(1):
                while not handle.wait(0.02):
                    check()
                if (found := handle.model()) is None:
                    break
                if number == wanted:  # the counters are known only when the search has ended
                    last.append(found.symbols(shown=True))
                    break
                yield found.symbols(shown=True)
                handle.resume()
    finally:
        counted = control.statistics["solving"]["solvers"]
        monitor.report(conflicts=int(counted["conflicts"]), nodes=int(counted["choices"]))
    yield from last
