"""Conflict-driven clause learning (CDCL): a SAT solver in plain Python, with each idea a switch.

A backtracker forgets why a branch failed, and may fail in the same way many times. This search
traces each conflict back to its causes, keeps a clause that forbids them, and jumps straight back
to the decision where that clause first says something.

    trail.py      what is true so far, why, and unit propagation
    learning.py   from a conflict to a clause
    orders.py     which literal to try next
    search.py     the loop, with its jumps and restarts
    tracing.py    the same steps in cells and digits, for a replay

Its clauses are those of `sat` and `fast-cdcl`, which are the tuned ones. It never forgets a learnt
clause, so each step gets slower as a long search goes on.
"""

from collections.abc import Iterator
from itertools import repeat
from math import inf
from typing import ClassVar

from solvers.cdcl import learning, orders
from solvers.cdcl.search import Search
from solvers.cdcl.tracing import TracedTrail
from solvers.cdcl.trail import Trail
from solvers.core.luby import luby
from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, RESTARTS, Option, options_of
from solvers.model.clauses import ENCODINGS, Formula
from solvers.model.numbered import NumberedModel

LEARNING = {
    "first-uip": learning.before_first_uip,
    "decisions": learning.before_decisions,
    "no": None,
}
ORDERS = {"activity": orders.Activity, "mrv": orders.Mrv}
RESTART_AFTER = 32  # conflicts, times the Luby sequence


class CdclSolver(ModelSolver):
    """A node is a decision. With `learn=no` this is the older algorithm DPLL."""

    name = "cdcl"
    takes_inequalities = True
    OPTIONS: ClassVar = {
        "learn": Option(tuple(LEARNING)),
        "order": Option(tuple(ORDERS)),
        "restarts": RESTARTS,
        "encoding": Option(ENCODINGS),
        "guess": Option(("yes", "no")),
        "implied": IMPLIED,
    }

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        options = options_of(self)
        formula = Formula(model, monitor.check, options["encoding"])
        trail = (TracedTrail if monitor.recording else Trail)(formula, monitor)
        search = Search(trail, ORDERS[options["order"]](trail), LEARNING[options["learn"]])
        limits = luby(RESTART_AFTER) if options["restarts"] == "luby" else repeat(inf)
        monitor.built()
        try:
            for literals in search.solutions(limits, may_guess=options["guess"] == "yes"):
                yield formula.solution(each for each in literals if 0 < each < formula.true)
        finally:
            monitor.report(nodes=0, conflicts=search.conflicts, dead_ends=search.dead_ends)
            monitor.report(backtracks=trail.backtracks, removals=trail.removals)
