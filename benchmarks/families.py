"""Every model solver on each family of stock problems, with Gecode beside ours."""

from time import perf_counter

from benchmarks.measure import Targets, bundled
from solvers import ModelSolver, compare, problems
from solvers.registry import BUILT_IN, class_of, default_names

LIMIT = 3.0
SEEDS = "seed=1/2/3/4/5"
SOURCES = [
    "usa",
    "zebra",
    "queens:25",
    "magic:4",
    "pigeons:8",
    f"latin:20:{SEEDS}",
    f"random:{SEEDS}",
]


def main() -> None:
    targets, start = Targets(), perf_counter()
    problems.queens(60)
    targets.at_most("seconds to state 60 queens", perf_counter() - start, 1)
    general = [name for name in BUILT_IN if issubclass(class_of(name), ModelSolver)]
    solvers = list(dict.fromkeys(default_names(for_models=True) + general))
    scores = compare([*bundled("hard", 10), *SOURCES], solvers=solvers, timeout=LIMIT).ranking
    families = dict.fromkeys(score.rules or "Sudoku" for score in scores)
    print("| solver |", " | ".join(families), "|\n| --- |" + " --: |" * len(families))
    for name in solvers:
        medians = [score.median for score in scores if score.name == name]
        cells = ["cut" if each is None else f"{float(f'{each * 1e3:.2g}'):,g}" for each in medians]
        print(f"| `{name}` |", " | ".join(cells), "|")
    for family in ("usa", "queens", "latin", "random"):
        times = {s.name: s.median or LIMIT for s in scores if (s.rules or "").startswith(family)}
        ratio = times["fast-csp"] / min(times["minizinc"], times["cp-sat"])
        targets.at_most(f"{family}: fast-csp over the better of Gecode and cp-sat", ratio, 1)
    targets.finish()


if __name__ == "__main__":
    main()
