"""The two classic tutorial programs, on a 9x9 list of lists with 0 for a blank.

`backTrack` is the usual first backtracker. `resolution_sudoku` and its helpers follow the Sudoku
exercise in Xavier Dupré's ensae_teaching_cs course, and keep its French names.

Unlike the originals, both reject clashing givens at once. `BacktrackingSolver` and
`BestCellSolver` make the same placements in the same order, on better data structures.
"""

from solvers.sudoku.grid import Grid

__all__ = [
    "backTrack",
    "check_number",
    "chiffre_barre_carre",
    "chiffre_barre_colonne",
    "chiffre_barre_ligne",
    "find_empty",
    "meilleure_case",
    "nombre_possible",
    "resolution_sudoku",
    "sudoku2str",
]

Board = list[list[int]]


def find_empty(board: Board) -> tuple[int, int] | None:
    """The first blank as (row, column), or None."""
    for row in range(9):
        for column in range(9):
            if board[row][column] == 0:
                return row, column
    return None


def check_number(board: Board, number: int, position: tuple[int, int]) -> bool:
    """Whether no other cell of that row, column or box holds the number."""
    row, column = position
    for j in range(9):
        if board[row][j] == number and j != column:
            return False
    for i in range(9):
        if board[i][column] == number and i != row:
            return False
    top, left = row // 3 * 3, column // 3 * 3
    for i in range(top, top + 3):
        for j in range(left, left + 3):
            if board[i][j] == number and (i, j) != (row, column):
                return False
    return True


def backTrack(board: Board) -> bool:
    """Fill the board in place, first blank first. On failure it is left as it was."""
    return _givens_agree(board) and _fill_first_blank(board)


def _fill_first_blank(board: Board) -> bool:
    position = find_empty(board)
    if position is None:
        return True
    row, column = position
    for number in range(1, 10):
        if check_number(board, number, position):
            board[row][column] = number
            if _fill_first_blank(board):
                return True
            board[row][column] = 0
    return False


def chiffre_barre_ligne(s: Board, r: list[int], i: int) -> None:
    """Set r[n] = 0 where n + 1 is taken in row i."""
    for j in range(9):
        if s[i][j]:
            r[s[i][j] - 1] = 0


def chiffre_barre_colonne(s: Board, r: list[int], j: int) -> None:
    """Set r[n] = 0 where n + 1 is taken in column j."""
    for i in range(9):
        if s[i][j]:
            r[s[i][j] - 1] = 0


def chiffre_barre_carre(s: Board, r: list[int], i: int, j: int) -> None:
    """Set r[n] = 0 where n + 1 is taken in the box that holds cell (i, j)."""
    top, left = i // 3 * 3, j // 3 * 3
    for row in range(top, top + 3):
        for column in range(left, left + 3):
            if s[row][column]:
                r[s[row][column] - 1] = 0


def nombre_possible(s: Board, i: int, j: int) -> list[int]:
    """Nine flags: 1 where n + 1 appears in none of the row, column and box of cell (i, j)."""
    r = [1] * 9
    chiffre_barre_ligne(s, r, i)
    chiffre_barre_colonne(s, r, j)
    chiffre_barre_carre(s, r, i, j)
    return r


def meilleure_case(s: Board) -> tuple[int, int, list[int]]:
    """(i, j, flags) for the first blank with the fewest options, or (-1, -1, []) if none."""
    best: tuple[int, int, list[int]] = (-1, -1, [])
    fewest = 10
    for i in range(9):
        for j in range(9):
            if s[i][j] == 0:
                r = nombre_possible(s, i, j)
                if sum(r) < fewest:
                    best, fewest = (i, j, r), sum(r)
    return best


def resolution_sudoku(s: Board) -> int:
    """Fill the board in place, best cell first, and return 1; or leave it as it was, and 0."""
    return int(_givens_agree(s) and _fill_best_cell(s))


def _fill_best_cell(s: Board) -> bool:
    i, j, r = meilleure_case(s)
    if i == -1:
        return True
    for n in range(9):
        if r[n]:
            s[i][j] = n + 1
            if _fill_best_cell(s):
                return True
            s[i][j] = 0
    return False


def sudoku2str(su: Board) -> str:
    """The grid as boxed text."""
    return str(Grid(su))


def _givens_agree(board: Board) -> bool:
    Grid(board, box=(3, 3))  # raises PuzzleError unless this is nine rows of nine digits
    givens = [(i, j) for i in range(9) for j in range(9) if board[i][j]]
    return all(check_number(board, board[i][j], (i, j)) for i, j in givens)
