"""Régin's filtering for AllDifferent: a matching, and then strongly connected components.

A *Hall set* is k variables with only k values between them. They use those values up, so no other
variable can have one; and with fewer than k there is no solution. That is all that AllDifferent
implies, and one matching finds the Hall sets without trying every group.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping

from solvers.csp.problem import Value, Variable

Domains = Mapping[Variable, set[Value]]
HallSet = tuple[set[Variable], set[Value]]


def hall_sets(domains: Domains) -> list[HallSet]:
    """Those that hold no smaller one, smallest first; or one group with too few values.

    Once their values are struck from the others, the next components become such sets in turn.
    """
    owner: dict[Value, Variable] = {}
    value_of: dict[Variable, Value] = {}
    for variable in domains:
        if crowded := augment(domains, owner, value_of, variable):
            return [crowded]
    # A variable leads to the owner of each value that it could take instead of its own.
    graph = {x: [owner[value] for value in domains[x] if value in owner] for x in domains}
    found, place = [], {x: number for number, x in enumerate(domains)}
    for group in strongly_connected_components(graph):
        values = {value_of[x] for x in group}
        if all(domains[x] <= values for x in group):  # they can swap, but have no way out
            found.append((group, values))
    return sorted(found, key=lambda each: (len(each[0]), min(map(place.__getitem__, each[0]))))


def augment(
    domains: Domains, owner: dict[Value, Variable], value_of: dict[Variable, Value], x: Variable
) -> HallSet | None:
    """Find x a value of its own, if need be by moving owners on to others (an augmenting path).

    If that fails, return all the variables and values that were tried.
    """
    wanted_by: dict[Value, Variable] = {}
    waiting = deque([x])
    while waiting:
        variable = waiting.popleft()
        for value in domains[variable]:
            if value in wanted_by:
                continue
            wanted_by[value] = variable
            if value in owner:
                waiting.append(owner[value])
                continue
            free: Value | None = value
            while free is not None:  # each one on the path takes what the next has given up
                mover = owner[free] = wanted_by[free]
                value_of[mover], free = free, value_of.get(mover)
            return None
    return {x, *(owner[value] for value in wanted_by)}, set(wanted_by)


def strongly_connected_components(graph: Mapping[int, Iterable[int]]) -> Iterator[set[int]]:
    """Tarjan's algorithm, without recursion. Each comes after all those that it leads to."""
    lowest: dict[int, int] = {}  # for each open node, the earliest place on the stack it reaches
    stack: list[int] = []
    done: set[int] = set()
    path: list[tuple[int, int, Iterator[int]]] = []  # a node, its place, and its edges still to try

    def visit(node: int) -> None:
        lowest[node] = len(stack)
        path.append((node, len(stack), iter(graph[node])))
        stack.append(node)

    for root in graph:
        if root not in lowest:
            visit(root)
        while path:
            node, place, edges = path[-1]
            for other in edges:
                if other not in lowest:
                    visit(other)
                    break
            else:  # every edge has been followed
                path.pop()
                lowest[node] = min(lowest[n] for n in (node, *graph[node]) if n not in done)
                if lowest[node] == place:
                    component, stack[place:] = set(stack[place:]), []
                    done |= component
                    yield component
