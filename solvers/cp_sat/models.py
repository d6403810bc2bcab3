"""Three ways to hand CP-SAT the same model. Each returns an expression for each variable."""

from collections.abc import Iterable
from itertools import combinations

from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LinearExpr

from solvers.core.monitor import Monitor
from solvers.model.clauses import Formula
from solvers.model.constraints import WeightedSum
from solvers.model.encodings import Clause, ExactlyOne
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import in_time


def alldiff(target: CpModel, model: NumberedModel, monitor: Monitor) -> list[IntVar]:
    """An integer for each variable, and the library's own AllDifferent."""
    variables = integers(target, model, monitor)
    for constraint in (each for each in model.constraints if each.all_differ):
        target.add_all_different([variables[x] for x in constraint.cells])
    return variables


def pairwise(target: CpModel, model: NumberedModel, monitor: Monitor) -> list[IntVar]:
    """The same integers, with "differ" for each two of them. No constraint sees a whole unit."""
    variables = integers(target, model, monitor)
    groups = (sorted(each.cells) for each in model.constraints if each.all_differ)
    for a, b in sorted({pair for group in groups for pair in combinations(group, 2)}):
        monitor.check()
        target.add(variables[a] != variables[b])
    return variables


def boolean(target: CpModel, model: NumberedModel, monitor: Monitor) -> list[LinearExpr]:
    """A Boolean for each candidate, under the very clauses that `sat` solves."""
    booleans, formula = Booleans(target), Formula(model, monitor.check)
    for _, part in formula.parts():
        booleans.add(part)
    return [
        LinearExpr.weighted_sum([booleans[literal] for literal in cell.values()], list(cell))
        for cell in formula.holds
    ]


def integers(target: CpModel, model: NumberedModel, monitor: Monitor) -> list[IntVar]:
    """The variables, under every constraint but AllDifferent.

    Tables and automata become clauses. The library has its own, but in 9.15 it listed a solution
    twice with its automaton, and its presolve lost the only solution with its tables.
    """
    domains = {values: Domain.from_values(values) for values in set(model.domains)}
    variables = [target.new_int_var_from_domain(domains[each], "") for each in model.domains]
    if not (relations := [each for each in model.constraints if not each.all_differ]):
        return variables
    booleans, formula = Booleans(target), Formula(model, monitor.check)
    booleans.add([[formula.true]])
    linked = set(model.givens)
    for relation in relations:
        if isinstance(relation, WeightedSum):
            added = LinearExpr.weighted_sum(
                [variables[x] for x in relation.cells], relation.weights
            )
            target.add(added == relation.total if relation.sign == "=" else added <= relation.total)
            if getattr(relation, "choices", None) is None:  # those let it learn about sets too
                continue
        for x in in_time(sorted(set(relation.cells) - linked), monitor.check):
            linked.add(x)
            for value, literal in formula.holds[x].items():
                target.add(variables[x] == value).only_enforce_if(booleans[literal])
                target.add(variables[x] != value).only_enforce_if(booleans[-literal])
        booleans.add(formula.in_time(formula.encoded(relation)))
    return variables


class Booleans(dict[int, IntVar]):
    """CP-SAT's literal for each of ours. It is made on first use: a spare would double a count."""

    def __init__(self, target: CpModel) -> None:
        self.target = target

    def __missing__(self, literal: int) -> IntVar:
        self[literal] = self.target.new_bool_var("") if literal > 0 else ~self[-literal]  # type: ignore[assignment]
        return self[literal]

    def add(self, clauses: Iterable[Clause]) -> None:
        kinds = {list: self.target.add_bool_or, ExactlyOne: self.target.add_exactly_one}
        for clause in clauses:
            add = kinds.get(type(clause), self.target.add_at_most_one)
            add([self[literal] for literal in clause])
