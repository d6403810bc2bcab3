"""The state of a search, as fields in one flat array of whole numbers. See `core/words.py`."""

from dataclasses import dataclass
from typing import NamedTuple

from solvers.core.words import Address, reader

PAUSED, SOLVED, EXHAUSTED, CROWDED = range(4)  # what a stretch of search ends in
MOST_GLUE = 100


@dataclass
class Head:
    """A clause is known by where the list of its literals stands. This stands just before it.

    Its first two literals are *watched*. All the clauses that watch one literal form a chain.
    """

    glue: int  # how many levels its literals had when it was learnt. The fewer, the more it says.
    next_of_first: int  # the next clause in the chain of its first literal, or 0
    next_of_second: int


@dataclass
class Counters:
    nodes: int
    backtracks: int
    conflicts: int
    dead_ends: int
    work: int  # a rough measure of time
    has_started: int
    is_spent: int  # whether all that lies under the present choices has been searched
    assigned: int  # the length of the trail
    propagated: int  # how many of those literals have had their turn
    level: int  # how many choices are open
    floor: int  # the level that no jump or restart may go below
    false: int  # at a conflict: the literal that was forced, though it is false...
    why: int  # and its reason
    blamed: int  # how many literals of the latest level are to blame for that
    end: int  # where the next clause will stand
    waiting: int  # the length of the heap
    reward: int  # what a conflict adds to an activity
    longest: int  # the longest trail that had no conflict
    next_restart: int  # in conflicts
    luby_count: int  # as in core/luby.py
    luby_length: int


class SAT(NamedTuple):
    variables: int
    first_learnt: int  # where that clause will stand
    counters: Counters
    # With a place for each literal, negative ones included:
    is_true: Address
    watchers: Address  # the first clause of its chain
    # With a place for each variable:
    level: Address
    reason: Address  # a clause; 0 for a choice; or -v, if variable v of one of its groups is true
    marks: Address  # the latest conflict that it had a part in
    activity: Address
    place_in_heap: Address  # 0 if it is not there
    best: Address  # its literal on the longest trail
    groups_on: Address  # where the list of its groups stands among those
    # Lists:
    literals: Address  # the trail
    choices: Address  # where each stands among the literals
    heap: Address
    level_marks: Address  # the latest conflict that the level had a part in
    words_by_glue: Address
    groups: Address  # each a list of variables, of which at most one is true
    clauses: Address  # last, so that it can grow


HEAD = len(Head.__annotations__)
read_sat, read_head = reader(SAT), reader(Head)
