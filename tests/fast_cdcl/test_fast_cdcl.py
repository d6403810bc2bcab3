import pytest

from solvers import generate, get_solver, problems
from solvers.fast_cdcl import engine, layout
from solvers.lab.puzzles.digging import with_digit
from tests.helpers import grids

FAST = get_solver("fast-cdcl")


@pytest.fixture(params=[4, 300, engine.ROOM])
def room(request, monkeypatch):
    """In the least, even the reasons do not fit. In the next, it forgets every few conflicts."""
    monkeypatch.setattr(engine, "ROOM", request.param)


def test_forgetting_and_restarts_lose_and_repeat_no_solution(room):
    for grid in grids("extreme", 5):
        first = next(cell for cell, digit in enumerate(grid.cells) if digit)
        puzzle = with_digit(grid, first, 0)
        found, expected = (
            sorted(each.line() for each in solver.solutions(puzzle))
            for solver in (FAST, get_solver("bitboard"))
        )
        assert found == expected
    assert FAST.count(problems.queens(9)) == 352


def test_a_long_proof_ends_however_little_is_kept(room):
    result = FAST.solve(problems.pigeons(7), timeout=60)
    assert (result.status, result.stats.conflicts > 500) == ("unsolvable", True)


def test_a_large_grid(room):
    (grid,) = generate(1, 25, clues=281, seed=3)
    solution = FAST.solve(grid, timeout=60).solution
    assert all(solution.cells)
    assert not solution.clashes()
    assert all(given in (0, digit) for given, digit in zip(grid.cells, solution.cells, strict=True))


def test_many_conflicts_and_solutions_need_no_more_memory(monkeypatch):
    outcomes, real = set(), engine._advance

    def advance(memory, room):
        outcomes.add(outcome := real(memory, room))
        return outcome

    monkeypatch.setattr(engine, "_advance", advance)
    assert FAST.solve(problems.pigeons(9)).stats.conflicts > engine.ROOM // 10
    assert FAST.count("." * 81, max_solutions=5000) == 5000
    assert outcomes == {layout.PAUSED, layout.SOLVED, layout.EXHAUSTED}
