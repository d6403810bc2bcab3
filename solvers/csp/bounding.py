"""Branch and bound: after each solution, search on in the same tree for a better one.

The *bound* is a constraint like any other, except that each solution tightens it. When the tree
is exhausted, the last solution is proved to be the best.
"""

from collections.abc import Iterable, Iterator

from solvers.core.reasons import Reason, Why
from solvers.csp.problem import CSP, DeadEnd, Variable
from solvers.csp.search import Assignment, Search, Strategy


def branch_and_bound(search: Search, csp: CSP, strategy: Strategy) -> Iterator[Assignment]:
    bound = csp.bound
    assert bound

    def infer(csp: CSP, changed: Iterable[Variable]) -> None:
        """The choices above this node were made under a looser bound, so look at it again."""
        csp.count_check()
        _, room = bound.terms([csp.domains[x] for x in bound.cells])
        if room < 0:
            raise DeadEnd(Reason(Why.UNMET, bound, bound.cells))
        strategy.infer(csp, changed)

    for assignment in search(csp, strategy._replace(infer=infer)):
        yield assignment
        bound.total = bound.sum_of(tuple(assignment[x] for x in bound.cells)) - 1
        csp.forget()
