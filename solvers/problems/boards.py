"""Problems on a square board."""

from itertools import combinations
from random import Random

from solvers.errors import whole_number
from solvers.model.model import Model
from solvers.problems.parameters import share, source_of
from solvers.rules import AllDifferent, Linear, Predicate


def queens(n: int) -> Model:
    """n queens on a chessboard, of which none attacks another."""
    whole_number("n", n, least=1, most=100)
    columns = [f"q{number}" for number in range(1, n + 1)]  # each holds the row of its queen
    # One function for each distance, so that the model tables it only once.
    apart = [lambda a, b, distance=distance: abs(a - b) != distance for distance in range(n)]
    diagonals = [
        Predicate([x, y], apart[j - i], name=f"the diagonal rule for {x} and {y}")
        for (i, x), (j, y) in combinations(enumerate(columns), 2)
    ]
    rows = AllDifferent(columns, name="the rule of one queen a row")
    return Model(dict.fromkeys(columns, range(1, n + 1)), [rows, *diagonals], source_of(queens, n))


def magic(n: int) -> Model:
    """The numbers 1 to n x n in a square whose lines all have one sum."""
    whole_number("n", n, least=1, most=20)
    lines = _lines(n)
    cells = [cell for row in range(1, n + 1) for cell in lines[f"row {row}"]]
    lines["the falling diagonal"] = [f"r{i}c{i}" for i in range(1, n + 1)]
    lines["the rising diagonal"] = [f"r{n + 1 - i}c{i}" for i in range(1, n + 1)]
    total = n * (n * n + 1) // 2
    sums = [Linear(line, total, name=f"the sum of {name}") for name, line in lines.items()]
    constraints = [AllDifferent(cells, name="the square"), *sums]
    return Model(dict.fromkeys(cells, range(1, n * n + 1)), constraints, source_of(magic, n))


def latin(n: int, given: float = 0.42, seed: int = 0) -> Model:
    """Complete a Latin square: a Sudoku with no boxes."""
    whole_number("n", n, least=1, most=100)
    whole_number("seed", seed, least=0)
    share("given", given)
    random = Random(int(seed))
    # Shift each row by one, and shuffle the rows, columns and numbers: that is a solution.
    rows, columns, numbers = (random.sample(range(n), n) for _ in range(3))
    full = {
        f"r{r + 1}c{c + 1}": numbers[(rows[r] + columns[c]) % n] + 1
        for r in range(n)
        for c in range(n)
    }
    kept = set(random.sample(list(full), round(given * n * n)))
    domains = {cell: [full[cell]] if cell in kept else range(1, n + 1) for cell in full}
    constraints = [AllDifferent(line, name=name) for name, line in _lines(n).items()]
    return Model(domains, constraints, source_of(latin, n, given, seed))


def _lines(n: int) -> dict[str, list[str]]:
    numbers = range(1, n + 1)
    rows = {f"row {r}": [f"r{r}c{c}" for c in numbers] for r in numbers}
    return rows | {f"column {c}": [f"r{r}c{c}" for r in numbers] for c in numbers}
