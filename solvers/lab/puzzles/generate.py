"""Make puzzles: with exactly one solution at a measured level, or with so many random clues.

Effort is bounded in nodes and tries, never in seconds, so a seed gives the same puzzles anywhere.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from random import Random

from solvers.errors import UsageError, choices, whole_number
from solvers.lab.puzzles.digging import dig, proved_unique, search, with_digit
from solvers.lab.puzzles.generate_ruled import DRAWN, ruled_puzzle, ruled_solutions
from solvers.lab.puzzles.rate import LEVELS, rate
from solvers.propagation import PropagationSolver
from solvers.sudoku.grid import Grid, trusted_grid
from solvers.sudoku.rules import Rule
from solvers.sudoku.rules.kinds import each_rule, whole_grid
from solvers.sudoku.shapes import SIZES, box_shapes
from solvers.sudoku.shuffle import random_shuffle

Rules = str | Iterable[str | Rule]

TRIES = 1000
CLIMB_STEPS = 1500  # on 9x9; larger grids get fewer, since each costs more
CLIMB_SHUFFLES = 8


def generate(
    *, size: int, level: str, seed: int, rules: Rules = "", clues: int | None = None
) -> Iterator[Grid]:
    """An endless stream of puzzles. With `clues`, they have no level and may not be unique."""
    names = sorted(set(each_rule(rules)), key=str)
    if size not in SIZES and not (size in range(4, 26) and {"jigsaw", "no-boxes"} & set(names)):
        raise UsageError(f"no {size}x{size} grid: sizes are {', '.join(map(str, SIZES))}")
    if level not in LEVELS:
        raise UsageError(f"unknown level {level!r}: {choices(level, LEVELS)}")
    whole_grid([name for name in names if name not in DRAWN], also=DRAWN)  # to refuse a typo now
    if clues is not None:
        whole_number(f"clues on a {size}x{size} grid", clues, least=0, most=size * size)
    words = [size, level if clues is None else clues, seed, *([names] if names else [])]
    randoms = (Random(" ".join(map(str, [*words, n]))) for n in count())
    if clues is not None:
        return (_with_clues(size, names, clues, random) for random in randoms)
    if names:
        return (ruled_puzzle(size, level, names, random) for random in randoms)
    return (_puzzle(size, level, random) for random in randoms)


def set_lines(how_many: int, *, size: int, level: str, seed: int, rules: str = "") -> Iterator[str]:
    """A puzzle file, headed by the command that makes it."""
    grids = _first(how_many, generate(size=size, level=level, seed=seed, rules=rules))
    for number, grid in enumerate(grids):
        if number == 0:  # only now, so that a level out of reach prints nothing
            yield _heading(how_many, size, f"--level {level}", seed, rules)
            yield f"# level: {level} ({LEVELS[level]})"
        yield _line(grid)


def clue_lines(
    how_many: int, *, size: int, clues: Sequence[int], seed: int, rules: str = ""
) -> Iterator[str]:
    """The same, with so many puzzles for each count of clues."""
    streams = {
        kept: _first(
            how_many, generate(size=size, level="easy", seed=seed, rules=rules, clues=kept)
        )
        for kept in clues
    }
    yield _heading(how_many, size, f"--clues {','.join(map(str, streams))}", seed, rules)
    yield "# Random cells of random solutions: each is solvable, but may have several solutions."
    if len(shapes := box_shapes(size)) > 1:  # by chance, one may be proper only in another shape
        yield f"# box: {shapes[0][0]}x{shapes[0][1]}"
    for kept, grids in streams.items():
        yield f"# level: {kept}-clues"
        yield from map(_line, grids)


def _first(how_many: int, grids: Iterator[Grid]) -> Iterator[Grid]:
    whole_number("the number of puzzles", how_many, least=1, most=sys.maxsize)
    return islice(grids, how_many)


def _heading(how_many: int, size: int, kind: str, seed: int, rules: str) -> str:
    added = f" --rules {','.join(map(str, each_rule(rules)))}" if each_rule(rules) else ""
    return f"# sudoku-solvers generate {how_many} --size {size} {kind} --seed {seed}{added}"


def _line(grid: Grid) -> str:
    return grid.json_line() if grid.rules else grid.line()


def _with_clues(size: int, names: Sequence[str | Rule], clues: int, random: Random) -> Grid:
    full = next(ruled_solutions(size, names, random) if names else _full_grids(size, random))
    kept = set(random.sample(range(size * size), clues))
    return full.with_cells([digit if cell in kept else 0 for cell, digit in enumerate(full.cells)])


def _puzzle(size: int, level: str, random: Random) -> Grid:
    if level == "extreme":
        return _climb(_puzzle(size, "hard", random), random)

    def allowed(grid: Grid) -> bool:
        # Singles that fill the grid prove it unique: each was forced.
        return _proved_unique(grid) if level == "hard" else rate(grid) in ("easy", level)

    for full in islice(_full_grids(size, random), TRIES):
        if rate(puzzle := dig(full, allowed, random)) == level:
            return puzzle
    raise UsageError(f"no {size}x{size} puzzle {LEVELS[level]} in {TRIES} tries: use a lower level")


def _full_grids(size: int, random: Random) -> Iterator[Grid]:
    """Complete a few random givens, and shuffle away the search's taste for low digits."""
    box = box_shapes(size)[0]
    while True:
        cells = [0] * size**2
        for digit, cell in enumerate(random.sample(range(size**2), size), 1):
            cells[cell] = digit
        found, _ = search(
            PropagationSolver(), trusted_grid(tuple(cells), box), wanted=1, nodes=2 * size**2
        )
        if found:
            yield found[0].shuffled(random)


def _climb(puzzle: Grid, random: Random) -> Grid:
    """Swap a few givens at a time, keeping each change that makes the search no shorter."""
    shuffles = [random_shuffle(puzzle.box, random) for _ in range(CLIMB_SHUFFLES)]

    def effort(grid: Grid) -> int:
        solver = PropagationSolver()
        variants = (trusted_grid(shuffle(grid.cells), grid.box) for shuffle in shuffles)
        return sum(solver.solve(variant).stats.nodes or 0 for variant in variants)

    best = effort(puzzle)
    for _ in range(max(3, int(CLIMB_STEPS * min(1, 9 / puzzle.size) ** 8))):
        neighbour = _neighbour(puzzle, random)
        if neighbour and (score := effort(neighbour)) >= best:
            puzzle, best = neighbour, score
    return puzzle.shuffled(random)  # an order that the climb never saw


def _neighbour(puzzle: Grid, random: Random) -> Grid | None:
    """Drop a given, then add givens from one of the solutions that opens until it is alone."""
    givens = [cell for cell, digit in enumerate(puzzle.cells) if digit]
    grid = with_digit(puzzle, random.choice(givens), 0)
    while True:
        found, finished = search(PropagationSolver(), grid, wanted=8, nodes=_budget(grid))
        if not finished:
            return None
        if len(found) == 1:
            break
        kept, other = random.sample(found, 2)
        cell = random.choice([i for i, digit in enumerate(kept.cells) if digit != other.cells[i]])
        grid = with_digit(grid, cell, kept.cells[cell])
    return None if grid == puzzle or rate(grid) != "hard" else dig(grid, _proved_unique, random)


def _proved_unique(grid: Grid) -> bool:
    return proved_unique(PropagationSolver(), grid, _budget(grid))


def _budget(grid: Grid) -> int:
    """Nodes for one proof. Above 9x9 a proof can take hours, and the given then stays."""
    return 100_000 if grid.size <= 9 else 200
