from itertools import islice

import pytest
from pysat.solvers import Solver as Engine

from solvers import Grid, Monitor, cdcl, csp, get_solver, parse
from solvers.cdcl.orders import Activity
from solvers.cdcl.trail import Trail
from solvers.core.luby import luby
from solvers.model.clauses import Formula
from solvers.sudoku.grid import family_of
from tests.helpers import CASES, SEVENTEEN, grids

INKALA = parse(CASES[1]["cells"])
KILLERS = [grid for grid in grids("rules") if family_of(grid) == "killer"]


@pytest.mark.parametrize(("encoding", "level"), [("extended", "singles"), ("minimal", "arc")])
def test_unit_propagation_is_a_level_of_inference(encoding, level):
    puzzles = [SEVENTEEN, *grids("easy", 15), *grids("medium", 15), *grids("hard", 15)]
    ours, theirs = (
        [get_solver(f"{name}:guess=no").solve(grid).status for grid in puzzles]
        for name in (f"cdcl:{encoding}", f"csp:{level}")
    )
    assert ours == theirs
    assert set(ours) == {"solved", "unknown"}


@pytest.mark.parametrize("name", ["cdcl", "cdcl:decisions", "cdcl:minimal:luby"])
def test_each_learnt_clause_follows_from_the_formula(name, monkeypatch):
    learnt, checked = [], 0
    monkeypatch.setattr(
        Trail, "_before_backjump", lambda _, clause, *__: learnt.append(list(clause))
    )
    several = parse("." + INKALA.line()[1:])  # with one solution, any clause true of it would pass
    for grid in (several, INKALA, *KILLERS[-3:]):
        learnt.clear()
        get_solver(name).solve(grid)
        formula = Formula(grid.numbered(), Monitor().check)
        with Engine("minisat22") as sat:
            for _, part in formula.parts():
                sat.append_formula(list(map(list, formula.clauses(part))))
            assert not any(sat.solve(assumptions=[-each for each in c]) for c in learnt)
        checked += len(learnt)
    assert checked > 50


def test_learning_saves_conflicts():
    first_uip, dpll = (
        sum(get_solver(name).solve(grid).stats.conflicts for grid in grids("extreme", 20))
        for name in ("cdcl", "cdcl:learn=no")
    )
    assert 0 < first_uip < dpll


def test_luby():
    assert list(islice(luby(1), 15)) == [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]


@pytest.mark.parametrize(
    "name",
    ["cdcl", "cdcl:learn=no", "csp:random", "csp:random:forward:backjump=yes", "csp:singles"],
)
def test_restarts_lose_and_repeat_no_solution(name, monkeypatch):
    for module in (cdcl, csp.restarts):
        monkeypatch.setattr(module, "RESTART_AFTER", 1)
    grid = INKALA.with_cells([*INKALA.cells[:-3], 0, 0, 0])
    grid = grid.with_cells([*get_solver("sat").solve(INKALA).solution.cells[:2], *grid.cells[2:]])
    found = [each.line() for each in get_solver(f"{name}:luby").solutions(grid)]
    assert sorted(found) == sorted(each.line() for each in get_solver("sat").solutions(grid))
    with_them, without = (get_solver(n).solve(INKALA).stats for n in (f"{name}:luby", name))
    assert (len(found) > 1, with_them != without) == (True, True)


def test_a_seed_repeats_exactly():
    stats = [get_solver("csp:singles:random:luby", seed=n).solve(INKALA).stats for n in (1, 2, 1)]
    assert stats[0] == stats[2] != stats[1]


def test_a_later_conflict_counts_for_more():
    order = Activity(Trail(Formula(Grid([0] * 16).numbered(), lambda: None), Monitor()))
    order.bump([5])
    order.bump([9])
    assert order.next() == 9
