"""Each compiled propagator, held against the plain one and against the definition."""

from itertools import product
from random import Random

import pytest

from solvers import Grid, Model, get_solver
from solvers.fast_csp.engine import Engine
from solvers.model.pacing import no_limit
from solvers.rules import AllDifferent, AtMost, Automaton, Linear, Quadruple, Renban, Table

TRIALS = 300
VALUES = range(-2, 6)


def a_table(random, cells):
    return Table(
        cells, [random.choices(VALUES, k=len(cells)) for _ in range(random.randint(9, 150))]
    )


def a_sum(random, cells, kind=Linear):
    return kind(cells, random.randint(-4, 12), random.choices([-2, -1, 1, 1, 3], k=len(cells)))


def an_automaton(random, cells):
    moves = {move: random.choice([0, 1, 2, None]) for move in product(range(3), VALUES)}
    return Automaton(cells, 0, lambda *move: moves[move], 0)


KINDS = {
    "table": a_table,
    "sum": a_sum,
    "at most": lambda random, cells: a_sum(random, cells, AtMost),
    "automaton": an_automaton,
}


def cases(constraints_on):
    """A model that has a solution or is not seen to have none, and narrower domains for it."""
    for random in map(Random, range(TRIALS)):
        cells = list(range(random.randint(2, 5)))
        model = Model(dict.fromkeys(cells, VALUES), constraints_on(random, cells)).numbered()
        if not model.is_hopeless:
            yield model, [tuple(sorted(random.sample(VALUES, random.randint(1, 5)))) for _ in cells]


def in_solutions(constraints, domains):
    solutions = [
        values
        for values in product(*domains)
        if all(each.is_met_by(tuple(values[x] for x in each.cells)) for each in constraints)
    ]
    return [set(column) for column in zip(*solutions, strict=True)]


@pytest.mark.parametrize("kind", KINDS)
def test_it_strikes_just_what_the_plain_propagator_does(kind):
    narrowed = 0
    for model, domains in cases(lambda random, cells: [KINDS[kind](random, cells)]):
        plain = model.constraints[0].supported(list(map(set, domains)))
        left = Engine(model, no_limit, mirrors_csp=True).inferred(domains, "arc")
        assert list(map(set, left)) == (plain if all(plain) else [])
        narrowed += left not in ([], domains)
    assert narrowed > TRIALS // 20


@pytest.mark.parametrize("kind", [*KINDS, "cage"])
def test_among_cells_that_differ_it_strikes_no_solution_and_passes_no_wrong_one(kind):
    def constraints_on(random, cells):
        if kind == "cage":
            return [Linear(cells, random.randint(0, 10)), AllDifferent(cells)]
        return [KINDS[kind](random, cells), AllDifferent(cells[: random.randint(2, 5)])]

    for model, domains in cases(constraints_on):
        engine, needed = Engine(model, no_limit), in_solutions(model.constraints, domains)
        if needed:
            left = engine.inferred(domains, "full")
            assert all(each <= set(kept) for each, kept in zip(needed, left, strict=True))
        firsts = [domain[:1] for domain in domains]
        assert bool(engine.inferred(firsts, "full")) == bool(
            in_solutions(model.constraints, firsts)
        )


def test_in_a_permutation_it_strikes_no_solution():
    model = Model(dict.fromkeys(range(6), range(6)), [AllDifferent(range(6))]).numbered()
    engine, beyond_singles = Engine(model, no_limit), 0
    for random in map(Random, range(TRIALS)):
        domains = [tuple(sorted(random.sample(range(6), random.randint(2, 4)))) for _ in range(6)]
        left = engine.inferred(domains, "full")
        if needed := in_solutions(model.constraints, domains):
            assert all(each <= set(kept) for each, kept in zip(needed, left, strict=True))
        beyond_singles += left != engine.inferred(domains, "singles")
    assert beyond_singles > TRIALS // 50


def test_two_values_with_the_same_two_places_fill_them():
    model = Model(dict.fromkeys(range(5), range(5)), [AllDifferent(range(5))]).numbered()
    left = Engine(model, no_limit).inferred([(0, 1, 2, 3, 4)] * 2 + [(2, 3, 4)] * 3, "full")
    assert left == [(0, 1)] * 2 + [(2, 3, 4)] * 3


def test_a_value_in_every_pair_is_struck_from_what_differs_from_both():
    constraints = [Table([0, 1], [(2, 4), (4, 8)]), AllDifferent([0, 2]), AllDifferent([1, 2])]
    model = Model(dict.fromkeys(range(3), (2, 4, 8)), constraints).numbered()
    assert Engine(model, no_limit).inferred(model.domains, "full") == [(2, 4), (4, 8), (2, 8)]


def test_pairs_among_cells_that_differ_lose_no_solution():
    for random in map(Random, range(TRIALS)):
        rows = [random.choices(range(4), k=2) for _ in range(random.randint(2, 5))]
        constraints = [Table([0, 1], rows), AllDifferent([0, 2]), AllDifferent([1, 2, 3])]
        model = Model(dict.fromkeys(range(4), range(4)), constraints)
        assert get_solver("fast-csp").count(model) == get_solver("csp").count(model)


@pytest.mark.parametrize(
    ("rule", "cells"),
    [
        (Renban(["r1c1", "r2c2", "r3c3"]), [0, 7, 14]),
        (Quadruple(["r2c3", "r2c4", "r3c3", "r3c4"], [2, 5]), [8, 9, 14, 15]),
    ],
    ids=["renban", "quadruple"],
)
def test_a_rule_taken_whole_has_the_solutions_of_its_parts(rule, cells):
    model, random = Grid([0] * 36, rules=[rule]).numbered(), Random(0)
    whole, parts = (
        Engine(model, no_limit, mirrors_csp=mirrors_csp) for mirrors_csp in (False, True)
    )
    verdicts = set()
    for _ in range(TRIALS):
        domains = list(model.domains)
        for x in cells:
            domains[x] = (random.randint(1, 6),)
        verdicts.add(verdict := bool(parts.inferred(domains, "arc")))
        assert bool(whole.inferred(domains, "full")) == verdict
    assert verdicts == {True, False}
