"""An OR-Tools CP-SAT model: the same rules, handed to a clause-learning solver.

In the default model, each cell is an integer and each unit an AllDifferent. At every dead end
CP-SAT works out which choices caused it and learns a clause that forbids them, so it never
makes the same mistake twice. That carries it through the hardest and the largest grids.

Building and presolving take a millisecond or more, in which a simple search solves an easy puzzle.
"""

from ortools.sat.python.cp_model import CpModel, Domain, LinearExpr

from solvers.cp_sat.adapting import CpSatBase
from solvers.cp_sat.variables import Variables
from solvers.model.constraints import AllDifferent, AtMost, Automaton, Count, Linear, Table
from solvers.model.numbered import NumberedModel
from solvers.model.objective import Objective
from solvers.model.pacing import Check, in_time


class CpSatSolver(CpSatBase):
    """`model` picks another way to state it. Other keywords, or `parameters`, set CP-SAT's own."""

    name = "cp-sat"

    def state(self, target: CpModel, model: NumberedModel, check: Check) -> list[LinearExpr]:
        variables = Variables(target, model, check)
        for constraint in in_time(model.constraints, check):
            xs = [variables.numbers[x] for x in constraint.cells]
            match constraint:
                case AllDifferent(cells=cells) if variables.without_integer.issuperset(cells):
                    variables.add_as_clauses(constraint)
                case AllDifferent(cells=[_, _]):
                    target.add(xs[0] != xs[1])
                case AllDifferent():
                    target.add_all_different(xs)
                case AtMost(weights=weights, total=total):
                    target.add(LinearExpr.weighted_sum(xs, weights) <= total)
                case Linear(weights=weights, total=total):
                    target.add(LinearExpr.weighted_sum(xs, weights) == total)
                    if model.is_grid and constraint.choices:  # a hard killer needs its cages' sets
                        variables.add_as_clauses(constraint)
                case Table(gaps=[*gaps]):
                    forbidden = Domain.from_intervals([[gap[0], gap[-1]] for gap in gaps])
                    target.add_linear_expression_in_domain(xs[0] - xs[1], forbidden.complement())
                case Automaton(count=Count(value=value, bounds=(0, 1))):
                    target.add_at_most_one(variables.holds(x, value) for x in constraint.cells)
                case Automaton(count=Count(value=value, bounds=(least, most))):
                    held = [variables.holds(x, value) for x in constraint.cells]
                    target.add_linear_constraint(LinearExpr.sum(held), least, most)
                case _:
                    variables.add_as_clauses(constraint)
        return variables.numbers

    def state_objective(self, target: CpModel, objective: Objective, xs: list[LinearExpr]) -> None:
        total = LinearExpr.weighted_sum(xs, objective.weights)
        if objective.sense == "minimize":
            target.minimize(total)
        else:
            target.maximize(total)
