"""Which variable to assign next, and in which order to try its values."""

from solvers.csp.problem import CSP, Value, Variable


def first_unassigned_variable(csp: CSP) -> Variable:
    return csp.unassigned[0]


def mrv(csp: CSP) -> Variable:
    """Minimum remaining values: fail first, where a failure costs least."""
    return min(csp.tied(csp.unassigned), key=lambda variable: len(csp.legal_values(variable)))


def degree(csp: CSP) -> Variable:
    """MRV; and on a tie, the variable that constrains the most unassigned ones."""
    sizes = {variable: len(csp.legal_values(variable)) for variable in csp.unassigned}
    fewest = min(sizes.values())
    tied = [variable for variable, size in sizes.items() if size == fewest]
    return max(csp.tied(tied), key=lambda variable: len(sizes.keys() & csp.neighbours[variable]))


def dom_wdeg(csp: CSP) -> Variable:
    """The fewest values for the weight of its constraints, which grows with each dead end that
    they cause. So the search learns where the problem is tight."""
    unassigned = set(csp.unassigned)
    live = {each for each in csp.constraints if len(unassigned.intersection(each.cells)) > 1}

    def weighted_degree(variable: Variable) -> int:
        return sum(1 + csp.failures[each] for each in csp.constraints_on[variable] if each in live)

    tied = csp.tied(csp.unassigned)
    best = min(tied, key=lambda x: len(csp.legal_values(x)) / (weighted_degree(x) or 1))
    if not csp.legal_values(best):  # with no inference, this is where a dead end shows
        csp.failures.update(csp.constraints_on[best])
    return best


def ascending(csp: CSP, variable: Variable) -> list[Value]:
    """It has no preference, so with random ties the order is random."""
    return csp.tied(sorted(csp.legal_values(variable)))


def lcv(csp: CSP, variable: Variable) -> list[Value]:
    """Least constraining value: first the one that rules out the fewest of its neighbours'."""
    theirs = [csp.legal_values(x) for x in csp.neighbours[variable] if x not in csp.assignment]
    return sorted(ascending(csp, variable), key=lambda value: sum(value in each for each in theirs))
