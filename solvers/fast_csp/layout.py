"""The state of a search, and its constraints, as fields in one flat array of whole numbers.

Python writes each of these structs there, and compiled code reads it back under the same names. A
*mask* is a set of values: it has a bit for each one.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from solvers.core.intrinsics import Address, reader

WORD = 64  # bits, and so values in a domain
SMALL = 256  # variables
NEIGHBOUR_WORDS = SMALL // WORD  # for a set of those
Cells = Sequence[int]

# How much to infer. On a Sudoku, the first two strike exactly what these levels of `csp` do.
ARC, SINGLES, FULL = range(3)

# What a time slice of the search ends in.
PAUSED, SOLVED, EXHAUSTED, STUCK = range(4)

# The kinds of constraint, in the order in which they take their turns: the cheap ones first, and
# those that seldom strike anything last.
KINDS = PAIR, SUM, AT_MOST, TABLE, ALL_DIFFERENT, AUTOMATON = range(6)


class Constraint(NamedTuple):
    kind: int
    details: int  # where the struct of its kind stands. Constraints of one shape share that.
    cells: Cells


class Pair(NamedTuple):
    forward: Sequence[int]  # for each value of the first cell, the mask of its partners
    backward: Sequence[int]


class Sum(NamedTuple):
    total: int
    has_sets: int  # whether its values must differ, and so are one of...
    sets: Sequence[int]  # these masks
    weights: Sequence[int]
    ends: Sequence[int]  # where each *run* ends: some cells that have one weight and must differ


class Table(NamedTuple):
    """Its rows come in blocks of 64, so that a set of rows is one word too."""

    span: int  # how many values a cell can have
    has_needs: int  # whether a row may need a value to be in one cell or another
    blocks: Sequence[int]  # where each stands, counted from the table


class Block(NamedTuple):
    allowing: Sequence[int]  # at place * span + bit: the rows that allow that value there
    needing: Sequence[int]  # for each value, the rows that need it


class Automaton(NamedTuple):
    """The states are numbered afresh at each cell, so a long automaton needs no more of them."""

    states: int  # the most at any cell
    end: int
    layers: Sequence[int]  # for each cell, where its moves stand, counted from the automaton


class Moves(NamedTuple):
    sources: Sequence[int]
    masks: Sequence[int]  # the values that lead from the source to the target
    targets: Sequence[int]


@dataclass
class Guess:
    x: int
    bit: int
    trail_size: int  # before it was made
    is_refuted: int  # then it stands for "x has not this value"


@dataclass
class Counters:
    nodes: int
    backtracks: int
    dead_ends: int
    work: int  # a rough measure of time
    has_started: int
    is_dead: int
    trail_size: int
    singles: int  # the length of `CSP.singles`
    turn: int  # the constraint that is next, if it is waiting
    guessed: int  # the length of `guesses`
    depth: int  # how many of those are open
    restarts: int
    next_restart: int  # in dead ends
    increment: int  # what a dead end adds to a weight
    deepest: int  # the most variables that were ever assigned


class CSP(NamedTuple):
    variables: int
    level: int
    may_guess: int
    room_for_guesses: int
    queue_words: int
    bound: int  # the number of the constraint on the objective, or -1
    constraints: int  # where the list stands that says where each of them does
    groups: int  # likewise for each AllDifferent
    program: Address  # all of the memory
    values: Address  # for each variable, where the list of the values of its bits stands
    domains: Address  # and after them two masks for each constraint: see `seen_at`
    counters: Counters
    groups_on: Address  # for each variable, where the list of its AllDifferents stands
    watchers: Address  # likewise: each word of `queue` that has its constraints, and their bits
    lists: Address  # room for both
    neighbours: Address  # in a small model: for each variable, a bit for each that must differ
    trail: Address  # a place in `domains` and its former mask, for each change
    singles: Address  # variables that have one value left, and have yet to deny it to others
    queue: Address  # a bit for each constraint that is in the queue
    guesses: Address  # the branch at each restart so far, and then the present one
    branches: Address  # where each of those starts
    weights: Address  # how much each variable has had to do with recent dead ends
    best_phase: Address  # the domains in the deepest branch so far
    solution: Address
    scratch: Address
    more_scratch: Address
    marks: Address  # for an automaton: one for each state at each cell


read_csp, read_constraint, read_guess = reader(CSP), reader(Constraint), reader(Guess)
read_pair, read_sum, read_automaton = reader(Pair), reader(Sum), reader(Automaton)
read_table, read_block, read_moves = reader(Table), reader(Block), reader(Moves)
