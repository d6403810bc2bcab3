"""Each problem of `libraries` as a user of CP-SAT or of python-constraint would write it.

They state the same constraints as our models, on the same variables, unless a comment says not.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Any

import constraint as pc
from ortools.sat.python.cp_model import CpModel, Domain, LinearExpr

from solvers import Model
from solvers.problems.riddles import KINDS, NEXT_DOOR, SAME_HOUSE
from solvers.rules import Linear, Table

LENGTHS, DAY = (30, 45, 60, 30, 90, 45, 60, 30), 400  # of the meetings, in minutes
NURSES, SHIFTS = range(5), range(21)
DAYS = [SHIFTS[first : first + 3] for first in SHIFTS[::3]]


class ForCpSat:
    def __init__(self) -> None:
        self.model = CpModel()

    def meetings(self) -> None:
        starts = [self.model.new_int_var(0, DAY - length, "") for length in LENGTHS]
        for (a, first), (b, second) in combinations(zip(starts, LENGTHS, strict=True), 2):
            apart = Domain.from_intervals([[-DAY, -first], [second, DAY]])
            self.model.add_linear_expression_in_domain(a - b, apart)

    def meetings_as_one_no_overlap(self) -> None:
        """Another model, with one global constraint in place of the pairs."""
        starts = [self.model.new_int_var(0, DAY - length, "") for length in LENGTHS]
        meeting = self.model.new_fixed_size_interval_var
        self.model.add_no_overlap(meeting(s, n, "") for s, n in zip(starts, LENGTHS, strict=True))

    def queens(self, n: int) -> None:
        rows = [self.model.new_int_var(1, n, "") for _ in range(n)]
        self.model.add_all_different(rows)
        for i, j in combinations(range(n), 2):
            apart = Domain.from_values([i - j, j - i]).complement()
            self.model.add_linear_expression_in_domain(rows[i] - rows[j], apart)

    def queens_as_three_all_differents(self, n: int) -> None:
        """Another model, likewise."""
        rows = [self.model.new_int_var(1, n, "") for _ in range(n)]
        for slope in (-1, 0, 1):
            self.model.add_all_different(row + slope * column for column, row in enumerate(rows))

    def nurses(self) -> None:
        """On a Boolean for each nurse and shift."""
        works = [[self.model.new_bool_var("") for _ in SHIFTS] for _ in NURSES]
        for shift in SHIFTS:
            self.model.add_exactly_one(works[nurse][shift] for nurse in NURSES)
        for shifts in works:
            self.model.add_linear_constraint(LinearExpr.sum(shifts), 4, 5)
            for day in DAYS:
                self.model.add_at_most_one(shifts[shift] for shift in day)

    def zebra(self) -> None:
        house = {x: self.model.new_int_var(1, 5, x) for kind in KINDS.values() for x in kind}
        for kind in KINDS.values():
            self.model.add_all_different(house[x] for x in kind)
        for a, b in SAME_HOUSE:
            self.model.add(house[a] == house[b])
        for a, b in NEXT_DOOR:
            self.model.add_abs_equality(1, house[a] - house[b])
        self.model.add(house["green"] == house["ivory"] + 1)
        self.model.add(house["milk"] == 3)
        self.model.add(house["Norwegian"] == 1)

    def listed(self, domains: dict[Any, Sequence[int]], given: Model) -> None:
        """From lists of groups that differ, of sums and of allowed rows."""
        of = {x: self.model.new_int_var(each[0], each[-1], "") for x, each in domains.items()}
        for each in given.constraints:
            xs = [of[x] for x in each.cells]
            if isinstance(each, Linear):
                self.model.add(LinearExpr.weighted_sum(xs, each.weights) == each.total)
            elif isinstance(each, Table):
                self.model.add_allowed_assignments(xs, each.rows)
            elif len(xs) == 2:
                self.model.add(xs[0] != xs[1])
            else:
                self.model.add_all_different(xs)


class ForPythonConstraint:
    def __init__(self) -> None:
        self.problem = pc.Problem(pc.BacktrackingSolver())

    def meetings(self) -> None:
        for meeting, length in enumerate(LENGTHS):
            self.problem.addVariable(meeting, range(DAY - length + 1))
        for (i, first), (j, second) in combinations(enumerate(LENGTHS), 2):
            self.problem.addConstraint(one_after_the_other(first, second), (i, j))

    def queens(self, n: int) -> None:
        self.problem.addVariables(range(n), range(1, n + 1))
        self.problem.addConstraint(pc.AllDifferentConstraint())
        for i, j in combinations(range(n), 2):
            self.problem.addConstraint(lambda a, b, apart=j - i: abs(a - b) != apart, (i, j))

    def nurses(self) -> None:
        self.problem.addVariables(SHIFTS, NURSES)
        for nurse in NURSES:
            self.problem.addConstraint(pc.SomeInSetConstraint({nurse}, 4), SHIFTS)
            self.problem.addConstraint(pc.SomeNotInSetConstraint({nurse}, len(SHIFTS) - 5), SHIFTS)
            for day in DAYS:
                self.problem.addConstraint(pc.SomeNotInSetConstraint({nurse}, 2), day)

    def zebra(self) -> None:
        for kind in KINDS.values():
            for x in kind:
                self.problem.addVariable(x, {"milk": [3], "Norwegian": [1]}.get(x, range(1, 6)))
            self.problem.addConstraint(pc.AllDifferentConstraint(), kind)
        for pair in SAME_HOUSE:
            self.problem.addConstraint(lambda a, b: a == b, pair)
        for pair in NEXT_DOOR:
            self.problem.addConstraint(lambda a, b: abs(a - b) == 1, pair)
        self.problem.addConstraint(lambda a, b: a == b + 1, ("green", "ivory"))

    def listed(self, domains: dict[Any, Sequence[int]], given: Model) -> None:
        """From lists of groups that differ, of sums and of allowed rows."""
        for x, values in domains.items():
            self.problem.addVariable(x, values)
        for each in given.constraints:
            if isinstance(each, Linear):
                weights = None if set(each.weights) == {1} else each.weights
                self.problem.addConstraint(pc.ExactSumConstraint(each.total, weights), each.cells)
            elif isinstance(each, Table):
                rows = set(each.rows)
                self.problem.addConstraint(lambda a, b, rows=rows: (a, b) in rows, each.cells)
            else:
                self.problem.addConstraint(pc.AllDifferentConstraint(), each.cells)


def one_after_the_other(first: int, second: int) -> Callable[[int, int], bool]:
    return lambda a, b: a + first <= b or b + second <= a
