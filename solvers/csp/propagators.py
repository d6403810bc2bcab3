"""The propagators, one for each kind of constraint. Each returns the variables that shrank.

Every level sees an AllDifferent as pairs that must `differ`. The higher ones also look at it whole,
by `hidden_singles` or by `regin`.
"""

from solvers.core.reasons import Reason, Why
from solvers.csp.matching import hall_sets
from solvers.csp.problem import CSP, DeadEnd, Value, Variable
from solvers.model.constraints import Constraint, Relation


def differ(csp: CSP, y: Variable) -> list[Variable]:
    """A variable that has one value left denies it to its neighbours."""
    assignment, domains = csp.assignment, csp.domains
    (value,), pruned = domains[y], []
    why = Why.TAKEN if y in assignment else Why.CLAIMED
    for x, constraint in csp.neighbours[y].items():
        if x not in assignment:
            csp.checks += 1
            if value in domains[x]:
                csp.prune(x, value, Reason(why, constraint, [y], [value]))
                pruned.append(x)
    return pruned


def along_arcs(csp: CSP, y: Variable) -> None:
    """The same, for an assigned variable and each other constraint on just two."""
    assignment, domains = csp.assignment, csp.domains
    for x, denied, reason in csp.denied_by(y):
        if x not in assignment:
            csp.checks += 1
            for value in denied:
                if value in domains[x]:
                    csp.prune(x, value, reason)


def hidden_singles(csp: CSP, constraint: Constraint) -> list[Variable]:
    """With as many variables as there are values, each value must go somewhere."""
    csp.count_check()
    scope = constraint.cells
    for value in csp.model.permutations.get(constraint, ()):
        places = [x for x in scope if value in csp.domains[x]]
        if not places:
            raise DeadEnd(Reason(Why.NO_PLACE, constraint, scope, [value]))
        if len(places) == 1 and (others := csp.domains[places[0]] - {value}):
            for other in sorted(others):
                csp.prune(places[0], other, Reason(Why.HIDDEN, constraint, scope, [value]))
            return places
    return []


def regin(csp: CSP, constraint: Constraint) -> list[Variable]:
    """Prune each value that no solution of this one constraint has: a Hall set needs it."""
    csp.count_check()
    undecided = {x: csp.domains[x] for x in constraint.cells if len(csp.domains[x]) > 1}
    if len(undecided) > 2:
        for group, values in hall_sets(undecided):
            if len(values) < len(group):
                raise DeadEnd(Reason(Why.TOO_FEW, constraint, group, values))
            if pruned := [x for x in undecided if x not in group and undecided[x] & values]:
                for x in pruned:
                    for value in sorted(undecided[x] & values):
                        csp.prune(x, value, Reason(Why.NEEDED, constraint, group, values))
                return pruned
    return []


def revise(csp: CSP, relation: Relation) -> list[Variable]:
    """A sum, a table or an automaton knows which values can still be part of a way to meet it."""
    csp.checks += 1
    domains = [csp.domains[x] for x in relation.cells]
    return keep_only(csp, relation, csp.supported(relation, domains))


def keep_only(csp: CSP, relation: Relation, allowed: dict[Variable, set[Value]]) -> list[Variable]:
    if not all(allowed.values()):
        raise DeadEnd(Reason(Why.UNMET, relation, relation.cells))
    pruned = []
    for x, values in allowed.items():
        if x not in csp.assignment and (lost := csp.domains[x] - values):
            reason = Reason(Why.UNSUPPORTED, relation, relation.cells)
            for value in sorted(lost):
                csp.prune(x, value, reason)
            pruned.append(x)
    return pruned
