"""Start afresh when a search takes too long.

With random ties, most runs are short, and a few are very long: an early wrong guess can cost more
than all the rest. A restart cuts those off, and takes another chance.
"""

from collections.abc import Iterator

from solvers.core.luby import luby
from solvers.core.reasons import Reason, Why
from solvers.csp.problem import CSP, Variable
from solvers.csp.search import Assignment, Search, Strategy

RESTART_AFTER = 16  # dead ends, times the Luby sequence


class Restart(Exception):
    """This run has used up its dead ends."""


def with_restarts(search: Search, csp: CSP, strategy: Strategy) -> Iterator[Assignment]:
    """The run that finds a solution goes on to its end, so that none is lost or repeated."""
    monitor, limits = csp.monitor, luby(RESTART_AFTER)
    limit, has_solution, undone = next(limits), False, 0

    def select(csp: CSP) -> Variable:
        if monitor.dead_ends >= limit and not has_solution:
            raise Restart
        return strategy.select_unassigned_variable(csp)

    while True:
        try:
            for assignment in search(csp, strategy._replace(select_unassigned_variable=select)):
                has_solution = True
                yield assignment
            return
        except Restart:
            monitor.report(backtracks=(undone := undone + len(csp.marks)))
            monitor.jump(0, csp.phrase(Reason(Why.RESTART, None, ())) if csp.recording else "")
            while csp.marks:
                csp.unassign(next(reversed(csp.assignment)))
            limit = monitor.dead_ends + next(limits)
