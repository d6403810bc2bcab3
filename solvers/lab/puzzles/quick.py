"""What `csp` would find on a puzzle with rules, worked out by the compiled engine.

The answers are exactly the same, so a seed gives the same puzzle with or without Numba.
"""

from functools import lru_cache
from typing import TYPE_CHECKING

from solvers.lab.puzzles.portfolio import is_loaded
from solvers.model.constraints import Linear
from solvers.sudoku.grid import Grid, domains_of

if TYPE_CHECKING:
    from solvers.fast_csp.engine import Engine

LARGEST_SIZE = 12  # above this, whether the model lists a cage's sets depends on the givens
WIDEST_SUM = 125  # between its least and its most; the engine sees only the bounds of a wider one


def engine_for(grid: Grid) -> "Engine | None":
    """None if it is not loaded, or might infer something else than `csp` does."""
    is_usable = is_loaded("fast-csp") and grid.size <= LARGEST_SIZE
    return _engine(grid.with_cells([0] * len(grid.cells))) if is_usable else None


@lru_cache(maxsize=1)  # digging asks about the same rules again and again
def _engine(empty: Grid) -> "Engine | None":
    from solvers.fast_csp.engine import Engine

    model = empty.numbered(is_named=False)
    sums = (each for each in model.constraints if isinstance(each, Linear))
    is_exact = all(sum(map(abs, each.weights)) * (empty.size - 1) <= WIDEST_SUM for each in sums)
    return Engine(model, lambda: None, mirrors_csp=True) if is_exact else None


def proved_unique(engine: "Engine", grid: Grid, most_nodes: int) -> bool:
    """As `csp:mrv:singles`, for which each forced digit is a node too."""
    nodes = found = 0

    def search(domains: list[tuple[int, ...]], assigned: int) -> None:
        nonlocal nodes, found
        if not (domains := engine.inferred(domains, "singles")):
            return
        undecided = [x for x, domain in enumerate(domains) if len(domain) > 1]
        decided = len(domains) - len(undecided)
        nodes, found = nodes + decided - assigned, found + (not undecided)
        x = min(undecided, key=lambda x: len(domains[x]), default=0)
        if undecided:
            for value in domains[x]:
                if (nodes := nodes + 1) <= most_nodes and found < 2:
                    search([*domains[:x], (value,), *domains[x + 1 :]], decided + 1)

    search(domains_of(grid), sum(map(bool, grid.cells)))
    return found == 1 and nodes <= most_nodes
