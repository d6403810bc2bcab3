import pytest

from solvers import generate, get_solver, problems
from solvers.fast_cdcl import engine, layout
from solvers.lab.puzzles.digging import with_digit
from solvers.model.clauses import Formula
from solvers.model.pacing import no_limit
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


def learnt_clauses(sat, memory):
    """The glue and literals of each, oldest first; and the same for those that are reasons."""
    end = layout.Counters(*memory[sat.counters :][: len(engine.COUNTERS)]).end
    words, at, clauses, reasons = memory[sat.clauses :].tolist(), sat.first_learnt, [], set()
    while at < end:
        literals = tuple(words[at + 1 : at + 1 + words[at]])
        clauses.append((layout.Header(*words[at - layout.HEADER : at]).glue, literals))
        if memory[sat.is_true + literals[0]] and memory[sat.reason + abs(literals[0])] == at:
            reasons.add(clauses[-1])
        at += 1 + len(literals) + layout.HEADER
    return clauses, reasons


def test_it_forgets_the_clauses_with_the_most_glue_and_among_equals_the_oldest():
    sat, memory = engine._laid_out(Formula(problems.pigeons(9).numbered(), no_limit))
    assert engine._advance(memory, engine.ROOM) == layout.PAUSED
    before, reasons = learnt_clauses(sat, memory)
    assert engine._advance(memory, 0) == layout.OUT_OF_ROOM  # it forgets once, and stops
    kept = set(learnt_clauses(sat, memory)[0])
    assert reasons <= kept <= set(before)

    worst_first = sorted((each for each in before if each not in reasons), key=lambda c: -c[0])
    is_kept = [each in kept for each in worst_first]
    assert is_kept == sorted(is_kept)
    assert 1 / 3 < len(kept) / len(before) < 2 / 3
    assert worst_first[0][0] > worst_first[-1][0]  # or any order would pass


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
