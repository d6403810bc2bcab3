"""The state of a search, as flat arrays of whole numbers. Compiled code has no sets or objects."""

from typing import Any, NamedTuple

WORD = 64  # values in a domain
SMALL = 256  # variables

# The kinds of constraint, and what follows each one's cells in the `program`:
ALL_DIFFERENT = 0  # the mask of the values that it must use, or 0
PAIR = 1  # for each of the two cells, where its values' partners stand
TABLE = 2  # the number of rows, and where they stand
LINEAR = 3  # the total, a weight for each cell, the number of its sets or -1, those sets, and
# the list of its groups: runs of cells that have one weight and differ, each as where it ends
AUTOMATON = 4  # the number of states, the end state, and where each cell's states stand

# The places in `counters`.
HEAD, TAIL, TRAILED, DEPTH, WORK, REWARD, DEEPEST, IS_DEAD, STAGE = range(9)
NODES, BACKTRACKS, DEAD_ENDS, NEXT_RESTART, LEVEL, MAY_GUESS = range(9, 15)
COUNTERS = 15

# How much to infer. The first two strike exactly what the levels of `csp` with these names do.
ARC, SINGLES, FULL = range(3)

# What a stretch of search ends in.
PAUSED, SOLVED, EXHAUSTED, STUCK = range(4)


class CSP(NamedTuple):
    """A list in `program` is its length and then its items."""

    program: Any  # all that never changes
    constraints: Any  # where each stands in the program: its kind, and the list of its cells
    values: Any  # for each variable, where the value of each of its bits stands
    neighbours: Any  # for each variable, where the list of its groups stands: lists that differ
    constraints_on: Any  # for each variable, where the list of its constraints stands
    domains: Any
    rivals: Any  # the neighbours again, as a few words of bits for each variable, if it is small
    trail: Any  # a variable and its former domain, for each change
    choices: Any  # a variable, the bit that was tried and the trail's length, for each open guess
    queue: Any  # a ring of constraints, and of variables that have one value left
    is_queued: Any
    weights: Any  # how much each variable has had to do with recent dead ends
    best: Any  # the domains in the deepest branch so far
    scratch: Any
    marks: Any  # for an automaton: one for each state at each cell
    counters: Any
