"""The state of a search, as fields in one flat array of whole numbers. See `core/intrinsics.py`."""

from dataclasses import dataclass
from typing import NamedTuple

from solvers.core.intrinsics import Address, reader

PAUSED, SOLVED, EXHAUSTED, OUT_OF_ROOM = range(4)  # what a time slice of the search ends in
MOST_GLUE = 100


@dataclass
class Header:
    """A clause is known by where the list of its literals stands. This stands just before it.

    Its first two literals are *watched*. All the clauses that watch one literal form a chain.
    """

    glue: int  # how many levels its literals had when it was learnt. The fewer, the more it says.
    first_link: int  # the next clause in the chain of its first literal, or 0
    second_link: int


@dataclass
class Counters:
    nodes: int
    backtracks: int
    conflicts: int
    dead_ends: int
    work: int  # a rough measure of time
    has_started: int
    is_exhausted: int  # whether all that lies under the present decisions has been searched
    assigned: int  # the length of the trail
    propagated: int  # how many of those literals have had their turn
    level: int  # how many decisions are open
    root_level: int  # the level that no jump or restart may go below
    conflict_literal: int  # the literal that was forced, though it is false
    conflict_reason: int
    unresolved: int  # in its analysis: the literals of the latest level that are yet to be replaced
    end: int  # where the next clause will stand
    heap_size: int
    increment: int  # what a conflict adds to an activity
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
    reason: Address  # a clause; 0 for a decision; or -v, if variable v of one of its groups is true
    seen: Address  # the latest conflict that it had a part in
    activity: Address
    place_in_heap: Address  # 0 if it is not there
    best_phase: Address  # its literal on the longest trail
    groups_on: Address  # where the list of its groups stands among those
    # Lists:
    literals: Address  # the trail
    decisions: Address  # where each stands among the literals
    heap: Address
    level_seen: Address  # the latest conflict that the level had a part in
    words_by_glue: Address
    groups: Address  # each a list of variables, of which at most one is true
    clauses: Address  # last, so that it can grow


HEADER = len(Header.__annotations__)
read_sat, read_header = reader(SAT), reader(Header)
