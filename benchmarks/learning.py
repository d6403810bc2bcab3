"""What clause learning is worth, and what share of puzzles each kind of inference finishes."""

from statistics import mean

from benchmarks.measure import Targets, bundled, load, parser_for, side_by_side
from solvers import get_solver

UNAIDED = ["csp:arc", "cdcl:minimal", "csp:singles", "cdcl:extended", "csp:alldiff", "mip"]
UNAIDED += ["csp:shaving"]


def main() -> None:
    folder, targets = parser_for(__doc__).parse_args().puzzles, Targets()
    hardest = load(folder, "forum-hardest")[::20]
    conflicts = {
        name: mean(get_solver(name).solve(grid).stats.conflicts or 0 for grid in hardest)
        for name in ("cdcl", "cdcl:learn=no", "sat:minisat22")
    }
    for name, most in (("cdcl:learn=no", 1), ("sat:minisat22", 1.5)):
        detail = f"{conflicts['cdcl']:.0f} against {conflicts[name]:.0f}"
        targets.at_most(
            f"conflicts over {name}'s", conflicts["cdcl"] / conflicts[name], most, detail
        )
    ours, theirs = side_by_side(
        hardest, *(get_solver(n).solve for n in ("cdcl", "csp:mrv:alldiff"))
    )
    targets.at_most("time over csp:mrv:alldiff's", sum(ours) / sum(theirs), 1)
    sets = load(folder, "17-clue")[::41], bundled("hard")
    for solver in (get_solver(f"{name}:guess=no") for name in UNAIDED):
        shares = (mean(solver.solve(grid).status == "solved" for grid in each) for each in sets)
        print(f"{solver.name:28}", *(f"{share:5.0%}" for share in shares))
    targets.finish()


if __name__ == "__main__":
    main()
