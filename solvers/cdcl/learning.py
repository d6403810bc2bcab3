"""From a conflict to a clause that keeps it from happening again."""

from collections.abc import Callable

from solvers.cdcl.trail import Clause, Trail

# Whether to replace a literal by its causes, given how many of the latest level are to blame.
Learning = Callable[[Trail, int, int], bool]


def first_uip(trail: Trail, literal: int, latest: int) -> bool:
    """Stop as soon as a single literal of the latest level is to blame.

    That is the first *unique implication point*: all the trouble since the choice went through it.
    """
    return latest > 1 and trail.level[literal] == len(trail.choices)


def decisions(trail: Trail, literal: int, latest: int) -> bool:
    """Go on until only choices are to blame. They seldom meet again, so this helps less."""
    return True


def analyse(trail: Trail, conflict: Clause, goes_on: Learning) -> tuple[Clause, set[int]]:
    """Walk the trail backwards, replacing literals that are to blame by those that forced them.

    Returns the clause "not all of those that are left", and every literal that had a part.
    """
    level, now = trail.level, len(trail.choices)
    blamed = {-literal for literal in conflict if level[-literal]}  # level 0 is true in any case
    involved, latest = set(blamed), sum(level[literal] == now for literal in blamed)
    for literal in reversed(trail.literals):
        if literal not in blamed or not (reason := trail.reason[literal]):
            continue
        # Two kinds are always replaced, which makes a clause short and about cells: a helper of
        # the encoding, and an earlier strike that has a single cause, which often made many.
        is_strike = literal < 0 and len(reason) == 2 and level[literal] < now
        if abs(literal) > trail.formula.true or is_strike or goes_on(trail, literal, latest):
            causes = {-each for each in reason if each != literal and level[-each]} - blamed
            blamed.remove(literal)
            blamed |= causes
            involved |= causes
            latest += sum(level[each] == now for each in causes) - (level[literal] == now)
    return sorted(-literal for literal in blamed), involved
