from itertools import permutations

import pytest

from solvers import CspSolver, Grid, Model, PuzzleError, generate, get_solver, rate
from solvers.lab.puzzles import digging, quick
from solvers.rules import AllDifferent, Linear, Table
from tests.helpers import grids

FAST = get_solver("fast-csp")


def test_domains_that_fit_a_word_each_but_not_together():
    domains = {n: range(100 * n, 100 * n + 64) for n in range(3)} | {3: [0, 63, 263]}
    constraints = [Linear([0, 1, 2], 485), AllDifferent([0, 2, 3]), Table([1], [[162], [163]])]
    model = Model(domains, constraints)
    found, expected = (sorted(map(repr, s.solutions(model))) for s in (FAST, get_solver("cp-sat")))
    assert found == expected != []


def test_a_wider_domain_is_refused():
    with pytest.raises(PuzzleError, match="up to 64 values in a domain, and 'x' has 65"):
        FAST.solve(Model({"x": range(65)}, []))


@pytest.mark.parametrize("total", [-40, -3, 0, 31, 150, 175])
def test_sums_of_values_that_differ(total):
    weights = [1, 1, 1, -7, -7, 20]
    model = Model(
        dict.fromkeys("abcdef", range(-1, 7)),
        [AllDifferent("abcdef"), Linear("abcdef", total, weights)],
    )
    sums = (sum(map(int.__mul__, weights, each)) for each in permutations(range(-1, 7), 6))
    assert FAST.count(model) == list(sums).count(total)


def test_restarts_lose_and_repeat_no_solution():
    grid = grids("extreme", 6)[-1]
    first = next(cell for cell, digit in enumerate(grid.cells) if digit)
    for puzzle in (*grids("extreme", 30), digging.with_digit(grid, first, 0)):
        assert sorted(map(Grid.line, FAST.solutions(puzzle))) == sorted(
            map(Grid.line, get_solver("bitboard").solutions(puzzle))
        )


def test_its_shortcuts_answer_exactly_as_csp_does():
    FAST.prepare()
    for grid in grids("rules")[::3]:
        if engine := quick.engine_for(grid):
            slow = CspSolver(inference="singles")
            nodes = digging.attempt(slow, grid, digging.Monitor(max_solutions=2))[0].stats.nodes
            assert [quick.proved_unique(engine, grid, nodes + n) for n in (-1, 0)] == [False, True]


@pytest.mark.parametrize("level", ["easy", "medium", "hard"])
def test_a_seed_gives_the_same_killer_without_the_engine(level, monkeypatch):
    FAST.prepare()
    with_it = list(generate(1, 9, level, seed=1, rules="killer"))
    monkeypatch.setattr(quick, "engine_for", lambda grid: None)
    assert list(generate(1, 9, level, seed=1, rules="killer")) == with_it
    assert set(map(rate, with_it)) == {level}
