"""The textbook's backtracking search, with each of its techniques as a switch.

Three questions shape a search: which variable next, which value first, and how much to infer after
each choice. More inference makes the tree smaller and each node dearer, so it pays only up to a
point, and finding that point is what this solver is for. The names are Russell and Norvig's.

    problem.py    variables, domains and constraints; none of these files knows of rows or boxes
    search.py     backtracking, and backjumping
    orders.py     which variable, and which value
    inference.py  from none to shaving
    matching.py   Régin's filtering for AllDifferent

It is written to be read: sets, not bit masks. `best-cell` and `propagation` are the tuned ones.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, ClassVar

from solvers.csp import inference, orders
from solvers.csp.problem import CSP
from solvers.csp.search import Strategy, backjump, backtrack
from solvers.errors import GaveUp, UsageError
from solvers.grid import Grid, geometry_of
from solvers.monitor import Monitor
from solvers.options import IMPLIED, Option, SolverWithOptions, options_of
from solvers.rules.constraints import AllDifferent, Constraint, Relation
from solvers.rules.model import constraints_of
from solvers.shapes import cell_name

# Each with what a replay says of the cell that it picks.
ORDERS = {
    "mrv": (orders.mrv, "has the fewest candidates, {candidates}"),
    "first": (orders.first_unassigned_variable, "is the first blank"),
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


class CspSolver(SolverWithOptions):
    """Every blank is a node. `order(csp)` and `values(csp, variable)` may be functions."""

    name = "csp"
    takes_rules = "all"
    OPTIONS: ClassVar = {
        "order": Option(tuple(ORDERS), or_function=True),
        "values": Option(tuple(VALUES), or_function=True),
        "inference": Option(tuple(INFERENCES)),
        "backjump": Option(("no", "yes")),
        "guess": Option(("yes", "no")),
        "implied": IMPLIED,
    }

    def __init__(self, *, name: str | None = None, **options: Any) -> None:
        super().__init__(name=name, **options)
        if options_of(self)["backjump"] == "yes" and options_of(self)["inference"] not in LOCAL:
            raise UsageError(f"{self.name}: backjump=yes needs inference=none or inference=forward")

    def search(self, grid: Grid, monitor: Monitor) -> Iterator[list[int]]:
        options = options_of(self)
        csp = model(
            grid,
            monitor,
            is_pruned=options["inference"] != "none",
            implied=options["implied"] == "yes",
        )
        order, values = options["order"], options["values"]
        select, reason = (_their_order(order), "is next") if callable(order) else ORDERS[order]
        order_values = _their_values(values) if callable(values) else VALUES[values]
        strategy = Strategy(select, order_values, INFERENCES[options["inference"]], reason)
        search = backjump if options["backjump"] == "yes" else backtrack
        try:
            if not all(csp.domains.values()) or csp.dead_end(strategy.infer, csp.unassigned.copy()):
                return
            if options["guess"] == "no" and (left := sum(len(d) > 1 for d in csp.domains.values())):
                raise GaveUp(f"inference alone leaves {left} cells open")
            for assignment in search(csp, strategy):
                yield [assignment[cell] for cell in csp.variables]
        finally:
            monitor.report(nodes=0, backtracks=0, dead_ends=0)  # known, even with no node at all
            monitor.report(checks=csp.checks, removals=csp.removals)


def model(grid: Grid, monitor: Monitor, *, is_pruned: bool = True, implied: bool = True) -> CSP:
    """A variable for each cell, an AllDifferent for each unit, and what extra rules add.

    The givens are struck from the domains first.
    """
    geometry, cells = geometry_of(grid), grid.cells
    domains = {
        cell: ({cells[cell]} if cells[cell] else set(range(1, grid.size + 1)))
        - {cells[r] for r in rivals}
        for cell, rivals in enumerate(geometry.rivals)
    }
    constraints: list[Constraint] = [
        AllDifferent(unit, name=name)
        for unit, name in zip(grid.units, geometry.unit_names, strict=True)
    ]
    for each in constraints_of(grid, implied=implied):
        constraints.append(each)
        if isinstance(each, Relation) and all(
            cells[x] for x in each.cells
        ):  # nothing will revise it
            domains.update(
                zip(each.cells, each.supported([domains[x] for x in each.cells]), strict=True)
            )
    names = {cell: cell_name(cell, grid.size) for cell in domains}
    givens = {cell: digit for cell, digit in enumerate(grid.cells) if digit}
    return CSP(domains, constraints, givens, names, monitor, is_pruned=is_pruned)


def _their_order(order: Callable[[CSP], int]) -> Callable[[CSP], int]:
    def select(csp: CSP) -> int:
        if (variable := order(csp)) not in csp.unassigned:
            raise UsageError(f"order must return one of csp.unassigned, not {variable!r}")
        return variable

    return select


def _their_values(values: Callable[[CSP, int], Iterable[int]]) -> Callable[[CSP, int], list[int]]:
    """A value too many would give a wrong solution, and one too few a false "no solution"."""

    def order_values(csp: CSP, variable: int) -> list[int]:
        ordered, legal = list(values(csp, variable)), sorted(csp.legal_values(variable))
        if sorted(ordered) != legal:
            raise UsageError(f"values must return {legal} in some order, not {ordered}")
        return ordered

    return order_values
