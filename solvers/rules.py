"""The public names of the constraints (docs/models.md) and of the extra rules (docs/rules.md)."""

from solvers.model.constraints import AllDifferent as AllDifferent
from solvers.model.constraints import AtLeast as AtLeast
from solvers.model.constraints import AtMost as AtMost
from solvers.model.constraints import Automaton as Automaton
from solvers.model.constraints import Count as Count
from solvers.model.constraints import Linear as Linear
from solvers.model.constraints import Predicate as Predicate
from solvers.model.constraints import Table as Table
from solvers.sudoku.rules import *  # noqa: F403
