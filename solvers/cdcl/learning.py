"""From a conflict to a clause that keeps it from happening again."""

from collections.abc import Callable

from solvers.cdcl.trail import Clause, Trail

# True if a literal that is to blame should be replaced by its causes. It is also told how many
# literals of the latest level are to blame.
Learning = Callable[[Trail, int, int], bool]


def before_first_uip(trail: Trail, literal: int, latest: int) -> bool:
    """Replace literals of the latest level for as long as more than one of them is to blame.

    The one that is left is the first *unique implication point*: all the trouble since the latest
    choice went through it.
    """
    return latest > 1 and trail.level[literal] == len(trail.choices)


def before_decisions(trail: Trail, literal: int, latest: int) -> bool:
    """Replace every literal, until only choices are to blame. They seldom meet again."""
    return True


def reads_better_replaced(trail: Trail, literal: int, reason: Clause) -> bool:
    """A step beyond the textbook, which keeps a clause short and about the model's variables.

    It replaces a helper of the encoding; and an earlier removal that has a single cause, since one
    cause often made many.
    """
    is_removal = literal < 0 and len(reason) == 2 and trail.level[literal] < len(trail.choices)
    return is_removal or abs(literal) > trail.formula.true


def analyse(trail: Trail, conflict: Clause, should_replace: Learning) -> tuple[Clause, set[int]]:
    """Walk the trail backwards, replacing literals that are to blame by those that forced them.

    Returns the clause "not all of those that are left", and every literal that had a part.
    """
    level, now = trail.level, len(trail.choices)
    blamed = {-literal for literal in conflict if level[-literal]}  # level 0 is true in any case
    involved, latest = set(blamed), sum(level[literal] == now for literal in blamed)
    for literal in reversed(trail.literals):
        if literal not in blamed or not (reason := trail.reason[literal]):
            continue
        if should_replace(trail, literal, latest) or reads_better_replaced(trail, literal, reason):
            causes = {-each for each in reason if each != literal and level[-each]} - blamed
            blamed.remove(literal)
            blamed |= causes
            involved |= causes
            latest += sum(level[each] == now for each in causes) - (level[literal] == now)
    return sorted(-literal for literal in blamed), involved
