"""The state of a search, as one flat array of whole numbers. Compiled code has no sets or objects.

The array holds the `counters`, then where each other field of `CSP` starts, and then the program.
A list in the program is its length, followed by its items. A constraint is known by where it
stands. There it has its kind, its turn, whether it is in the queue, and the list of its cells.
"""

from typing import Any, NamedTuple

WORD = 64  # values in a domain
SMALL = 256  # variables

KIND, TURN, IS_QUEUED, CELLS = range(4)

# The kinds of constraint, and what follows each one's cells:
ALL_DIFFERENT = 0  # nothing
PAIR = 1  # for each of the two cells, where its values' partners stand
TABLE = 2  # the number of rows, and where they stand
LINEAR = 3  # the total, a weight for each cell, the number of its sets or -1, those sets, and
# the list of its groups: runs of cells that have one weight and differ, each as where it ends
AUTOMATON = 4  # the most states at a cell, the end state, and where each cell's states stand
AT_MOST = 5  # the total, and a weight for each cell

TURNS = 4  # The queue has a ring for each, and the lowest goes first. Turn 0 is for variables.

# The places in `counters`.
TRAILED, DEPTH, WORK, REWARD, DEEPEST, IS_DEAD, STAGE, NEXT_RESTART = range(8)
NODES, BACKTRACKS, DEAD_ENDS = range(8, 11)
LEVEL, MAY_GUESS, VARIABLES, RING, CONSTRAINTS, GROUPS, FREE = range(11, 18)  # set by Python
FIELDS = 18

# How much to infer. On a Sudoku, the first two strike exactly what these levels of `csp` do.
ARC, SINGLES, FULL = range(3)

# What a stretch of search ends in.
PAUSED, SOLVED, EXHAUSTED, STUCK = range(4)


class CSP(NamedTuple):
    """Each field is the address of a part of the array."""

    program: Any
    counters: Any
    values: Any  # for each variable, where the value of each of its bits stands
    domains: Any
    groups_on: Any  # for each variable, where the list of its AllDifferents stands
    constraints_on: Any  # likewise, the constraints that a change to it puts in the queue
    rivals: Any  # in a small model, for each variable: a bit for each that must differ from it
    trail: Any  # a variable and its former domain, for each change
    choices: Any  # a variable, the bit that was tried and the trail's length, for each open guess
    queue: Any  # constraints, and variables that have one value left
    heads: Any  # of its rings
    tails: Any
    weights: Any  # how much each variable has had to do with recent dead ends
    best: Any  # the domains in the deepest branch so far
    scratch: Any
    marks: Any  # for an automaton: one for each state at each cell


PARTS = CSP._fields[2:]
PROGRAM = FIELDS + len(PARTS)
