import pytest

from solvers import BacktrackingSolver, BestCellSolver, Monitor, PuzzleError, parse, textbook
from tests.helpers import CASES, CLASHING, UNSOLVABLE, WORKED, WORKED_SOLUTION, grids

PROGRAMS = [textbook.backTrack, textbook.resolution_sudoku]


class WatchedRow(list):
    def __setitem__(self, column, digit):
        self.log.append((self.first_cell + column, digit))
        super().__setitem__(column, digit)


class Log(Monitor):
    def place(self, cell, digit, reason=""):
        self.log.append((cell, digit))

    def undo(self, cell):
        self.log.append((cell, 0))


@pytest.mark.parametrize(
    "grid", [WORKED, UNSOLVABLE, *grids("easy", 3)], ids=lambda g: g.line()[:9]
)
@pytest.mark.parametrize(
    ("program", "solver"),
    list(zip(PROGRAMS, [BacktrackingSolver(), BestCellSolver()], strict=True)),
)
def test_solvers_make_the_same_placements(program, solver, grid):
    theirs, board = [], [WatchedRow(row) for row in grid.rows()]
    for number, row in enumerate(board):
        row.log, row.first_cell = theirs, 9 * number
    program(board)
    monitor = Log()
    monitor.log = []
    next(solver.search(grid, monitor), None)
    assert monitor.log == theirs != []


def test_solve_in_place():
    one, two = WORKED.rows(), WORKED.rows()
    assert textbook.backTrack(one) is True
    assert repr(textbook.resolution_sudoku(two)) == "1"
    assert one == two == WORKED_SOLUTION.rows()


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("grid", [UNSOLVABLE, CLASHING, parse(CASES[6]["cells"])])
def test_failure_leaves_the_board(program, grid):
    board = grid.rows()
    assert program(board) == 0
    assert board == grid.rows()


@pytest.mark.parametrize("program", PROGRAMS)
def test_malformed_board(program):
    with pytest.raises(PuzzleError):
        program(WORKED.rows()[:8])


def test_helpers():
    board, full = WORKED.rows(), WORKED_SOLUTION.rows()
    assert (textbook.find_empty(board), textbook.find_empty(full)) == ((0, 0), None)
    assert [n for n in range(1, 10) if textbook.check_number(board, n, (0, 0))] == [1, 2, 4, 6, 9]
    assert textbook.check_number(board, 3, (0, 3))
    assert textbook.nombre_possible(board, 0, 0) == [1, 1, 0, 1, 0, 1, 0, 0, 1]
    assert textbook.meilleure_case(board) == (1, 4, [0, 0, 0, 0, 0, 1, 0, 0, 0])
    assert textbook.meilleure_case(full) == (-1, -1, [])
    assert parse(textbook.sudoku2str(board)) == WORKED
