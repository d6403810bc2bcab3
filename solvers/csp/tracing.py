"""Why the search chose as it did, for a replay."""

from solvers.core.reasons import Phrase, Reason, Why
from solvers.csp.problem import CSP, Value, Variable


def why_chosen(csp: CSP, variable: Variable, values: list[Value], words: str) -> str:
    """With no inference, the board shows digits that a sum forbids, so those are accounted for."""
    taken = map(csp.assignment.get, csp.neighbours[variable])
    unexplained, notes = csp.domains[variable].difference(taken, values), []
    checks = csp.checks  # watching a search must not change its counters
    if unexplained:
        for relation in csp.relations_on[variable]:
            if gone := unexplained - csp.allowed_by(relation)[variable]:
                unexplained -= gone
                notes.append(Reason(Why.RULED_OUT, relation, [variable], gone))
    csp.checks = checks
    if not values:
        csp.monitor.fail(csp.phrase(Reason(Why.NO_VALUE, None, [variable], notes=notes)))
    aside = csp.phrase(reason := Reason(Why.CHOSEN, None, (), notes=notes))
    shaded, behind = (aside.cells, aside.behind) if isinstance(aside, Phrase) else ((), ())
    return Phrase(words + aside, shaded, candidates=values, reason=reason, behind=behind)
