"""From a conflict to a clause that keeps it from happening again."""

from collections.abc import Callable

from solvers.cdcl.trail import Clause, Trail

# A *nogood* is a set of literals that cannot all be true. This says whether to replace one of them
# by its causes, given how many of them are of the latest level.
Learning = Callable[[Trail, int, int], bool]


def before_first_uip(trail: Trail, literal: int, latest: int) -> bool:
    """Replace literals of the latest level for as long as the nogood has more than one of them.

    The one that is left is the first *unique implication point*: all the trouble since the latest
    decision went through it.
    """
    return latest > 1 and trail.level[literal] == len(trail.decisions)


def before_decisions(trail: Trail, literal: int, latest: int) -> bool:
    """Replace every literal, until only decisions are left. Those seldom come together again."""
    return True


def reads_better_replaced(trail: Trail, literal: int, reason: Clause) -> bool:
    """A step beyond the textbook, which keeps a clause short and about the model's variables.

    It replaces an auxiliary variable of the encoding; and an earlier removal that has a single
    cause, since one cause often made many.
    """
    is_removal = literal < 0 and len(reason) == 2 and trail.level[literal] < len(trail.decisions)
    return is_removal or abs(literal) > trail.formula.true


def analyse(trail: Trail, conflict: Clause, should_replace: Learning) -> tuple[Clause, set[int]]:
    """Walk the trail backwards, replacing literals of the nogood by those that forced them.

    Returns the clause "not all of those that are left", and every literal that had a part.
    """
    level, now = trail.level, len(trail.decisions)
    nogood = {-literal for literal in conflict if level[-literal]}  # level 0 is true in any case
    involved, latest = set(nogood), sum(level[literal] == now for literal in nogood)
    for literal in reversed(trail.literals):
        if literal not in nogood or not (reason := trail.reason[literal]):
            continue
        if should_replace(trail, literal, latest) or reads_better_replaced(trail, literal, reason):
            causes = {-each for each in reason if each != literal and level[-each]} - nogood
            nogood.remove(literal)
            nogood |= causes
            involved |= causes
            latest += sum(level[each] == now for each in causes) - (level[literal] == now)
    return sorted(-literal for literal in nogood), involved
