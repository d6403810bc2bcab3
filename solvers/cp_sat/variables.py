"""CP-SAT's integers, its Booleans for "this cell holds this value", and clauses over those."""

from collections.abc import Iterable
from functools import cached_property

from ortools.sat.python.cp_model import CpModel, Domain, IntVar, LinearExpr

from solvers.model.clauses import Formula
from solvers.model.constraints import Automaton, Constraint, Table
from solvers.model.encodings import Clause, ExactlyOne
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check


class Booleans(dict[int, IntVar]):
    """CP-SAT's literal for each of ours. It is made on first use: a spare would double a count."""

    def __init__(self, target: CpModel, model: NumberedModel, check: Check) -> None:
        self.target, self.model, self.check = target, model, check

    @cached_property
    def formula(self) -> Formula:
        return Formula(self.model, self.check)

    def __missing__(self, literal: int) -> IntVar:
        self[literal] = self.new(literal) if literal > 0 else ~self[-literal]  # type: ignore[assignment]
        return self[literal]

    def new(self, literal: int) -> IntVar:
        return self.target.new_bool_var("")

    def value_of(self, x: int) -> LinearExpr:
        cell = self.formula.holds[x]
        return LinearExpr.weighted_sum([self[literal] for literal in cell.values()], list(cell))

    def add(self, clauses: Iterable[Clause]) -> None:
        kinds = {list: self.target.add_bool_or, ExactlyOne: self.target.add_exactly_one}
        for clause in clauses:
            add = kinds.get(type(clause), self.target.add_at_most_one)
            add([self[literal] for literal in clause])


class Variables(Booleans):
    """An integer for each variable, tied to those of its Booleans that are used.

    A variable on which no arithmetic is done needs only the Booleans, as in a rota.
    """

    def __init__(self, target: CpModel, model: NumberedModel, check: Check) -> None:
        super().__init__(target, model, check)
        tabled = {x for each in model.constraints if not _is_arithmetic(each) for x in each.cells}
        others = list(filter(_is_arithmetic, model.constraints))
        # To optimise, it relaxes the Booleans. If those can state every AllDifferent, let them.
        if model.objective and all(c.all_differ and tabled.issuperset(c.cells) for c in others):
            others = []
        self.without_integer = tabled.difference(*(each.cells for each in others))
        domains = {values: Domain.from_values(values) for values in model.distinct_domains}
        self.numbers: list[LinearExpr] = [
            self.one_of(x)
            if x in self.without_integer
            else target.new_int_var_from_domain(domains[values], "")
            for x, values in enumerate(model.domains)
        ]

    def one_of(self, x: int) -> LinearExpr:
        match list(self.formula.holds[x].values()):
            case [first, second]:  # one Boolean tells two values apart
                self[second] = self[-first]
            case literals:
                self.add([ExactlyOne(literals)])
        return self.value_of(x)

    def new(self, literal: int) -> IntVar:
        self.check()
        boolean = super().new(literal)
        if literal < self.formula.true:
            x, value = self.formula.meanings[literal - 1]
            if x not in self.without_integer:
                self.target.add(self.numbers[x] == value).only_enforce_if(boolean)
                self.target.add(self.numbers[x] != value).only_enforce_if(~boolean)
        elif literal == self.formula.true:
            self.target.add_bool_or([boolean])
        return boolean

    def holds(self, x: int, value: int) -> IntVar:
        return self[self.formula.holds[x].get(value, -self.formula.true)]

    def add_as_clauses(self, constraint: Constraint) -> None:
        """The library has tables and automata, but in 9.15 it listed a solution twice with its
        automaton, and its presolve lost the only solution with its tables."""
        self.add(self.formula.in_time(self.formula.encoded(constraint)))


def _is_arithmetic(constraint: Constraint) -> bool:
    if isinstance(constraint, Table):
        return constraint.gaps is not None
    return not isinstance(constraint, Automaton)
