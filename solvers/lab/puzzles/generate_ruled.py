"""Make puzzles with extra rules. As for classic ones, effort is bounded in nodes, not seconds."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from random import Random
from time import perf_counter

from solvers.csp import CspSolver
from solvers.csp.problem import CSP
from solvers.errors import UsageError
from solvers.lab.puzzles import quick
from solvers.lab.puzzles.digging import dig, proved_unique, search
from solvers.lab.puzzles.portfolio import LOADING, Portfolio, ready
from solvers.lab.puzzles.rate import LEVELS, rate
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules import Cage, Jigsaw, NoBoxes, Rule
from solvers.sudoku.rules.kinds import whole_grid
from solvers.sudoku.shapes import box_shapes, cell_name, in_words

DRAWN = ("jigsaw", "killer")  # made afresh for each puzzle
TRIES = 200
PROOF_NODES = 1000
PROOF_SECONDS = 20.0
# Larger cages say less about each cell.
CAGE_SIZES = {"easy": (2, 2, 3), "medium": (3, 3, 4, 4), "hard": (3, 4, 4, 5)}


def ruled_puzzle(size: int, level: str, names: Sequence[str | Rule], random: Random) -> Grid:
    if level not in CAGE_SIZES:
        raise UsageError(f"--rules goes with the levels {', '.join(CAGE_SIZES)}, not {level}")

    start = perf_counter()

    def allowed(grid: Grid) -> bool:
        if perf_counter() - start > LOADING / 2:  # it changes no answer, but gives them sooner
            ready("fast-csp")
        if level != "hard":
            return rate(grid) in ("easy", level)
        if engine := quick.engine_for(grid):
            return quick.proved_unique(engine, grid, PROOF_NODES)
        return proved_unique(CspSolver(inference="singles"), grid, PROOF_NODES)

    def dug(full: Grid) -> Grid:
        bare = full.with_cells([0] * size**2)
        return bare if "killer" in names and allowed(bare) else dig(full, allowed, random)

    puzzles = map(dug, ruled_solutions(size, names, random, level))
    return next(puzzle for puzzle in puzzles if rate(puzzle) == level)


def ruled_solutions(
    size: int, names: Sequence[str | Rule], random: Random, level: str = ""
) -> Iterator[Grid]:
    """Full grids, each with regions and cages of its own. An error when the tries run out."""
    fixed = whole_grid([name for name in names if name not in DRAWN], also=DRAWN)
    _refuse_if_impossible(size, fixed, is_jigsaw="jigsaw" in names)
    for _ in range(TRIES):
        rules = (*([_jigsaw(size, random)] if "jigsaw" in names else []), *fixed)
        if full := _full_grid(Grid([0] * size**2, rules=rules), random):
            cages = _cages(full, CAGE_SIZES[level or "medium"], random) if "killer" in names else ()
            yield Grid(full.cells, rules=(*rules, *cages))
    kinds, wanted = ",".join(map(str, names)), level and f" for the level {level} ({LEVELS[level]})"
    raise UsageError(f"no {size}x{size} {kinds} puzzle was found in {TRIES} tries{wanted}")


@lru_cache(maxsize=1)  # each puzzle of a set would ask the same
def _refuse_if_impossible(size: int, fixed: tuple[Rule, ...], *, is_jigsaw: bool) -> None:
    """This only ends a search that must fail, so its time limit changes no seed's puzzles."""
    # What is impossible with no regions at all is so with any.
    rules = (
        [NoBoxes(), *(rule for rule in fixed if not rule.replaces_boxes)] if is_jigsaw else fixed
    )
    with suppress(TimeoutError):
        if not Portfolio().ask(Grid([0] * size**2, rules=rules), list, 1, PROOF_SECONDS):
            kinds = in_words([rule.kind for rule in fixed])
            raise UsageError(f"no {size}x{size} grid at all can keep the rules {kinds}")


def _full_grid(empty: Grid, random: Random) -> Grid | None:
    def any_order(csp: CSP, cell: int) -> list[int]:
        return random.sample(sorted(csp.legal_values(cell)), len(csp.legal_values(cell)))

    solver = CspSolver(values=any_order, inference="singles")
    found, _ = search(solver, empty, wanted=1, nodes=5 * len(empty.cells))
    return found[0] if found else None


def _sides(cell: int, size: int) -> list[int]:
    row, column = divmod(cell, size)
    places = ((row - 1, column), (row, column - 1), (row, column + 1), (row + 1, column))
    return [r * size + c for r, c in places if 0 <= r < size and 0 <= c < size]


def _names(cells: Sequence[int], size: int) -> tuple[str, ...]:
    return tuple(cell_name(cell, size) for cell in sorted(cells))


def _cages(full: Grid, sizes: Sequence[int], random: Random) -> list[Rule]:
    """Grow each from a random cell, into free neighbours with digits that it lacks."""
    size, free, cages = full.size, set(range(len(full.cells))), []
    for start in random.sample(sorted(free), len(free)):
        cage, wanted = list[int](), random.choice(sizes)
        options = [start] if start in free else []
        while options and len(cage) < wanted:
            cage.append(random.choice(options))
            free.remove(cage[-1])
            held = {full.cells[cell] for cell in cage}
            options = [
                c
                for cell in cage
                for c in _sides(cell, size)
                if c in free and full.cells[c] not in held
            ]
        cages += [sorted(cage)] if cage else []
    return [Cage(_names(cage, size), sum(full.cells[c] for c in cage)) for cage in sorted(cages)]


def _jigsaw(size: int, random: Random) -> Rule:
    """From boxes, or rows, let neighbouring regions trade cells while both stay in one piece."""
    empty = Grid([0] * size**2, rules=() if box_shapes(size) else [NoBoxes()])
    regions = [set(region) for region in empty.regions or empty.units[:size]]
    for _ in range(12 * size**2):
        one, other = random.sample(regions, 2)
        borders = [
            [c for c in sorted(a) if b.intersection(_sides(c, size))]
            for a, b in ((one, other), (other, one))
        ]
        if borders[0]:
            traded = set(map(random.choice, borders))
            if _is_one_piece(one ^ traded, size) and _is_one_piece(other ^ traded, size):
                one ^= traded
                other ^= traded
    return Jigsaw(tuple(_names(region, size) for region in sorted(map(sorted, regions))))


def _is_one_piece(cells: set[int], size: int) -> bool:
    reached = [min(cells)]
    for cell in reached:
        reached += [side for side in _sides(cell, size) if side in cells and side not in reached]
    return len(reached) == len(cells)
