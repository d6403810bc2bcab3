"""`csp` against aima-python on the very same searches, and inference alone on 17 clues."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.measure import Targets, bundled, load, parser_for, side_by_side
from solvers import Grid, Solver, get_solver, problems
from solvers.sudoku.candidates import digits_in, starting_candidates

# Their order and inference for each of ours, and how many times faster ours must be.
SEARCHES = {
    "csp:first:arc": ("first_unassigned_variable", "mac", 2.0),
    "csp:mrv:arc": ("mrv", "mac", 2.0),
    "csp:mrv:forward": ("mrv", "forward_checking", 0.67),
}
QUEENS = {"csp:first:none": "no_inference", "csp:first:forward": "forward_checking"}
FINISHED = {"arc": 0, "singles": 511, "alldiff": 844, "shaving": 1229}


def their_nodes(aima: Any, order: str, inference: str, grid: Grid) -> int:
    """Our problem in their terms: the blanks in reading order, less the digits of the givens."""
    masks = starting_candidates(grid)
    domains = {cell: digits_in(masks[cell]) for cell, given in enumerate(grid.cells) if not given}
    peers = {cell: [peer for peer in grid.peers[cell] if peer in domains] for cell in domains}
    problem = aima.CSP(list(domains), domains, peers, lambda x, a, y, b: a != b)
    problem.support_pruning()
    # Of its four ways to run AC-3, the fastest here.
    ac3 = partial(aima.AC3, arc_heuristic=aima.no_arc_heuristic)

    def mac(*arguments: Any) -> bool:
        return bool(aima.mac(*arguments, ac3)[0])  # the pair that it returns is always true

    def ascending(variable: int, assignment: Any, problem: Any) -> list[int]:
        return sorted(problem.choices(variable))

    if inference == "mac":
        ac3(problem)
    infer = mac if inference == "mac" else getattr(aima, inference)
    aima.backtracking_search(problem, getattr(aima, order), ascending, infer)
    return int(problem.nassigns)


def their_queens(aima: Any, inference: str, n: int) -> int:
    columns = list(range(n))
    others = {x: [y for y in columns if y != x] for x in columns}
    problem = aima.CSP(columns, dict.fromkeys(columns, columns), others, aima.queen_constraint)

    def ascending(variable: int, assignment: Any, problem: Any) -> list[int]:
        return sorted(problem.choices(variable))

    aima.backtracking_search(
        problem, aima.first_unassigned_variable, ascending, getattr(aima, inference)
    )
    return int(problem.nassigns)


def queens(aima: Any, targets: Targets) -> None:
    """Each side states the problem anew in each run, and that counts."""
    for name, inference in QUEENS.items():
        theirs, solver = partial(their_queens, aima, inference), get_solver(name)

        def ours(n: int, solver: Solver = solver) -> int | None:
            return solver.solve(problems.queens(n)).stats.nodes

        if (nodes := theirs(16)) != ours(16):
            sys.exit(f"{name}: the node counts on 16 queens differ")
        (slow,), (fast,) = side_by_side([16], theirs, ours, rounds=5)
        detail = f"{fast * 1e3:.0f} ms against {slow * 1e3:.0f}; both {nodes:,} assignments"
        targets.at_least(f"{name} on 16 queens: times faster", slow / fast, 1, detail)


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("aima", type=Path, help="a checkout of aimacode/aima-python")
    options, targets = parser.parse_args(), Targets()
    sys.path.insert(0, str(options.aima))
    aima: Any = import_module("aima.csp")
    aima.argmin_random_tie = min  # ties to the first, as ours go
    queens(aima, targets)
    grids = bundled("hard", 30)
    for name, (order, inference, target) in SEARCHES.items():
        theirs, ours = partial(their_nodes, aima, order, inference), get_solver(name).solve
        if list(map(theirs, grids)) != [ours(grid).stats.nodes for grid in grids]:
            sys.exit(f"{name}: the node counts differ")
        slow, fast = (sum(t) / len(grids) for t in side_by_side(grids, theirs, ours, rounds=2))
        detail = f"{fast * 1e3:.1f} ms against {slow * 1e3:.1f}; same nodes"
        targets.at_least(f"{name}: times faster than aima-python", slow / fast, target, detail)
    puzzles = load(options.puzzles, "17-clue")[::10]
    for level, expected in FINISHED.items():
        solve = get_solver(f"csp:{level}:guess=no").solve
        finished = sum(solve(grid).status == "solved" for grid in puzzles)
        print(f"{level} alone finishes {finished:,} of {len(puzzles):,} puzzles with 17 clues")
        targets.missed += finished != expected
    targets.finish()


if __name__ == "__main__":
    main()
