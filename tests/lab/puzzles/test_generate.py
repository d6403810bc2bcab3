from itertools import islice
from random import Random
from statistics import mean

import pytest

from scripts.make_sets import text_of
from solvers import CpSatSolver, PropagationSolver, parse, read_puzzles
from solvers.lab.puzzles import generate as generator
from solvers.lab.puzzles.rate import rate
from solvers.lab.puzzles.sources import bundled_sets
from tests.helpers import CASES, SEVERAL, WORKED, grids, wait_until


def test_one_seed_is_pinned(cli):
    assert cli("generate", 2, "--level", "hard", "--seed", 7).out.splitlines() == [
        "# sudoku-solvers generate 2 --size 9 --level hard --seed 7",
        "# level: hard (needs search)",
        ".3.54.6.............8...71.1..7......7.3.9.5...5.....8..6.3......14....6..91.5.3.",
        ".......5.74.........5..9..3....37.1.9.....3...2..6.8...9..5.6..8.1.....72...8..4.",
    ]


def test_without_a_seed_the_header_repeats_the_run(cli):
    first = cli("generate", 2, "--size", 6).out
    assert cli(*first.splitlines()[0].split()[2:]).out == first


@pytest.mark.parametrize("name", ["easy", "medium", "standard", "edge"])
def test_bundled_sets_are_what_their_commands_make(name):
    assert bundled_sets()[name].read_text() == text_of(name)


@pytest.mark.parametrize(
    ("name", "count"),
    [("easy", 100), ("medium", 100), ("hard", 100), ("extreme", 20), ("sizes", 50)],
)
def test_bundled_puzzles_are_unique_and_at_their_level(name, count):
    puzzles = list(read_puzzles(bundled_sets()[name]))
    assert len({puzzle.grid for puzzle in puzzles}) == count
    for puzzle in puzzles:
        assert rate(puzzle.grid) == puzzle.level.replace("extreme", "hard")
        # Not the solver that made them, except where another would take minutes.
        prover = CpSatSolver() if puzzle.grid.size < 25 else PropagationSolver()
        assert prover.count(puzzle.grid, max_solutions=2) == 1


def test_edge_and_standard():
    results = [PropagationSolver().solve(grid).status for grid in grids("edge")]
    assert results == ["unsolvable", "solved", "invalid", "solved", "solved"]
    assert len(grids("standard")) == 60
    assert WORKED in grids("standard")


def test_grades():
    assert [rate(parse(CASES[n]["cells"])) for n in (2, 15, 1)] == ["easy", "medium", "hard"]


def effort(puzzles):
    random, solver = Random(0), PropagationSolver()
    shuffled = [grid.shuffled(random) for grid in puzzles for _ in range(8)]
    return mean(solver.solve(grid).stats.nodes for grid in shuffled)


def test_extreme_is_harder_on_fresh_shuffles():
    assert effort(grids("extreme")) > 4 * effort(grids("hard", 20))


def test_climbing_keeps_puzzles_unique(monkeypatch):
    monkeypatch.setattr(generator, "CLIMB_STEPS", 40)
    for grid in islice(generator.generate(size=9, level="extreme", seed=0), 2):
        assert (rate(grid), CpSatSolver().count(grid)) == ("hard", 1)


def test_level_out_of_reach(cli):
    done = cli("generate", "--size", 4, "--level", "hard")
    assert (done.status, done.out) == (2, "")
    assert "no 4x4 puzzle needs search" in done.err


@pytest.mark.parametrize("grid", [SEVERAL, parse(CASES[14]["cells"], box=(3, 2))], ids=["9", "6"])
def test_shuffles_map_solutions_to_solutions(grid):
    solver = PropagationSolver()
    for seed in range(5):
        twin, *solutions = (each.shuffled(Random(seed)) for each in (grid, *solver.solutions(grid)))
        assert twin != grid
        assert set(solver.solutions(twin)) == set(solutions)


@pytest.mark.timeout(40)
def test_rules_that_leave_no_grid_are_refused_at_once(cli):
    done = cli("generate", "--rules", "anti-knight,anti-king,non-consecutive,diagonal")
    assert (done.status, "no 9x9 grid at all" in done.err) == (2, True)


def test_a_long_search_shows_progress(cli, monkeypatch, caplog):
    def slowly(*_, **__):
        wait_until(lambda: caplog.messages, 20)
        yield "a puzzle"

    monkeypatch.setattr("solvers.app.cli.generate.QUIET_SECONDS", 0.05)
    monkeypatch.setattr("solvers.app.cli.generate.set_lines", slowly)
    done = cli("generate")
    assert (done.out, "Still searching, after 0.05 s" in done.err) == ("a puzzle\n", True)
