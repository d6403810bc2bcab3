"""Régin's filtering for AllDifferent, by way of a matching of variables to values.

A *Hall set* is k variables with only k values between them. They use those values up, so no other
variable can have one; and with fewer than k there is no solution. That is all that AllDifferent
implies, and one matching finds the Hall sets without trying every group.
"""

from collections.abc import Mapping

from solvers.csp.problem import Value, Variable

Domains = Mapping[Variable, set[Value]]
HallSet = tuple[set[Variable], set[Value]]


def hall_sets(domains: Domains) -> list[HallSet]:
    """The least Hall set around each variable, smallest first; or one group with too few values."""
    owner: dict[Value, Variable] = {}
    for variable in domains:
        if not augment(domains, owner, variable, tried := set[Value]()):
            return [({variable, *(owner[value] for value in tried)}, tried)]
    found = filter(None, (hall_set_around(domains, owner, variable) for variable in domains))
    return sorted(found, key=lambda hall_set: len(hall_set[0]))


def augment(domains: Domains, owner: dict[Value, Variable], x: Variable, tried: set[Value]) -> bool:
    """Find x a value of its own, if need be by moving its owner on to another."""
    for value in domains[x]:
        if value not in tried:
            tried.add(value)
            if value not in owner or augment(domains, owner, owner[value], tried):
                owner[value] = x
                return True
    return False


def hall_set_around(domains: Domains, owner: dict[Value, Variable], x: Variable) -> HallSet | None:
    """Take in the owner of each value that the group could use. None if one has no owner."""
    group, values = {x}, set(domains[x])
    while len(values) > len(group):
        if not values <= owner.keys():
            return None
        group = {owner[value] for value in values}
        values = set().union(*(domains[variable] for variable in group))
    return group, values
