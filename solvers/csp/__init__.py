"""The textbook's backtracking search, with each of its techniques as a switch.

Three questions shape a search: which variable next, which value first, and how much to infer after
each choice. More inference makes the tree smaller and each node dearer, so it pays only up to a
point, and finding that point is what this solver is for. The names are Russell and Norvig's.

    problem.py       variables, domains and constraints; none of these files knows of rows or boxes
    search.py        backtracking, and backjumping
    orders.py        which variable, and which value
    inference.py     from none to shaving, around one queue
    propagators.py   what each kind of constraint prunes when its turn comes
    restarts.py      starting afresh when a run takes too long
    bounding.py      branch and bound, for the best solution
    own.py           a user's functions in place of ours
    matching.py      Régin's filtering for AllDifferent

It is written to be read: sets, not bit masks. `best-cell` and `propagation` are the tuned ones.
"""

import sys
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any, ClassVar

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.core.options import IMPLIED, RESTARTS, Option, options_of
from solvers.csp import inference, orders
from solvers.csp.bounding import branch_and_bound
from solvers.csp.own import OwnInference, own_order, own_values, with_steady_hashes
from solvers.csp.problem import CSP
from solvers.csp.restarts import with_restarts
from solvers.csp.search import Search, Strategy, backjump, backtrack
from solvers.errors import GaveUp, Unsupported, UsageError
from solvers.model.numbered import NumberedModel

# Each with what a replay says of the cell that it picks.
ORDERS = {
    "mrv": (orders.mrv, "has the fewest candidates, {candidates}"),
    "first": (orders.first_unassigned_variable, "is the first {blank}"),
    "degree": (orders.degree, "has the fewest candidates, {candidates}, and most blank peers"),
    "wdeg": (orders.dom_wdeg, "has few candidates, {candidates}, for the failures around it"),
}
VALUES = {"ascending": orders.ascending, "lcv": orders.lcv}
INFERENCES = {
    "alldiff": inference.alldiff,
    "none": inference.no_inference,
    "forward": inference.forward_checking,
    "arc": inference.arc_consistency,
    "singles": inference.singles,
    "shaving": inference.shaving,
}
LOCAL = ("none", "forward")  # these look no further than the latest assignment
CALLS_SPARE = 100  # for whoever calls the search, and whatever it calls


class CspSolver(ModelSolver):
    """Every blank is a node. `order`, `values` and `inference` may be functions."""

    name = "csp"
    takes_inequalities = takes_objective = True
    OPTIONS: ClassVar = {
        "order": Option(tuple(ORDERS), or_function=True),
        "values": Option(tuple(VALUES), or_function=True),
        "inference": Option(tuple(INFERENCES), or_function=True),
        "backjump": Option(("no", "yes")),
        "guess": Option(("yes", "no")),
        "implied": IMPLIED,
        "ties": Option(("fixed", "random")),
        "seed": Option(),
        "restarts": RESTARTS,
    }

    def __init__(self, *, name: str | None = None, **options: Any) -> None:
        super().__init__(name=name, **options)
        if options_of(self)["backjump"] == "yes" and options_of(self)["inference"] not in LOCAL:
            raise UsageError(f"{self.name}: backjump=yes needs inference=none or inference=forward")

    def search_model(self, model: NumberedModel, monitor: Monitor) -> Iterator[list[int]]:
        options = options_of(self)
        if model.objective:
            model = model.under(model.objective.loosest(model.domains))
        if callable(level := options["inference"]):
            model = with_steady_hashes(model)
        # After a function of the user's, the search still checks each value that it tries.
        csp = CSP(model, monitor, is_pruned=not callable(level) and level != "none")
        if options["ties"] == "random":
            csp.random = Random(options["seed"] + model.seed)
        if len(csp.unassigned) > (deepest := sys.getrecursionlimit() - CALLS_SPARE):
            cause = f"csp recurses once for each variable, and Python allows about {deepest:,}"
            raise Unsupported(f"{cause}: cdcl and cp-sat have no such limit")
        order, values = options["order"], options["values"]
        select, reason = (own_order(order), "is next") if callable(order) else ORDERS[order]
        order_values = own_values(values) if callable(values) else VALUES[values]
        infer = OwnInference(level, csp).infer if callable(level) else INFERENCES[level]
        strategy = Strategy(select, order_values, infer, reason)
        once = backjump if options["backjump"] == "yes" else backtrack
        search: Search = partial(with_restarts, once) if options["restarts"] == "luby" else once
        if model.objective:
            search = partial(branch_and_bound, search)
        monitor.built()
        monitor.report(nodes=0, backtracks=0, dead_ends=0)  # known, even with no node at all
        try:
            if not all(csp.domains.values()) or csp.dead_end(strategy.infer, csp.unassigned.copy()):
                return
            if options["guess"] == "no" and (left := sum(len(d) > 1 for d in csp.domains.values())):
                raise GaveUp(f"inference alone leaves {left} {model.noun}s open")
            for assignment in search(csp, strategy):
                yield [assignment[cell] for cell in csp.variables]
        finally:
            monitor.report(checks=csp.checks, removals=csp.removals)
