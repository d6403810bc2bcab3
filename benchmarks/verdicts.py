"""How often a winner is named by chance, and how often a real gap is missed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any

from benchmarks.measure import Targets, bundled
from solvers import compare, problems
from solvers.lab.harness.run import Run
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.playground import calls
from solvers.lab.playground.site import NEWSPAPER, families

SEARCHES = [f"csp:mrv:forward:ties=random:seed={seed}" for seed in range(1, 13)]
MEASURES = ("time", "dead-ends")


def run(sources: Any, shuffle: int = 0) -> Findings:
    return compare(sources, solvers=SEARCHES, shuffle=shuffle, timeout=60)._findings


def on(whole: Findings, runs: Sequence[Run], by: str) -> Findings:
    """The comparison that would have been made of those runs alone."""
    names = {run.puzzle for run in runs}
    instances = [each for each in whole.manifest.instances if each.name in names]
    return Findings(replace(whole.manifest, instances=instances), runs, by=by)


def parts(whole: Findings, size: int, by: str) -> Iterator[Findings]:
    """Samples of so many problems, no two of which share one."""
    names = list(whole.instances)
    for first in range(0, len(names), size):
        yield on(
            whole, [run for run in whole.runs if run.puzzle in names[first : first + size]], by
        )


def winners(samples: Sequence[Findings]) -> list[bool]:
    return [bool(each.better(*pair)) for each in samples for pair in combinations(SEARCHES, 2)]


def doubled(whole: Findings, solver: str, by: str) -> Findings:
    """As if one search did everything twice. A ratio is of each count plus 1."""
    runs = [
        replace(run, seconds=2 * run.seconds, dead_ends=2 * (run.dead_ends or 0) + 1)
        if run.solver == solver
        else run
        for run in whole.runs
    ]
    return on(whole, runs, by)


def in_the_playground(text: str) -> tuple[list[bool], list[bool]]:
    """The page's own calls, outside a browser: who won by chance, and where a gap was seen."""
    plan = calls.trials({"text": text}, families())
    claims = {name: [calls.trial(each, name) for each in plan["trials"]] for name in SEARCHES}

    def has_winner(*rows: list[Any]) -> bool:
        by_trial = [list(each) for each in zip(*rows, strict=True)]
        return bool(calls.rank(plan["trials"], by_trial, plan["what"])["hasWinner"])

    def twice(row: list[Any]) -> list[Any]:
        counts = (
            claim["stats"] | {"dead_ends": 2 * claim["stats"]["dead_ends"] + 1} for claim in row
        )
        return [claim | {"stats": stats} for claim, stats in zip(row, counts, strict=True)]

    pairs = list(combinations(claims.values(), 2))
    return [has_winner(a, b) for a, b in pairs], [has_winner(a, twice(b)) for a, b in pairs]


def main() -> None:
    targets = Targets()

    def by_chance(what: str, named: list[bool]) -> None:
        share = 100 * sum(named) / len(named)
        targets.at_most(f"% winners by chance: {what}", share, 5, f"of {len(named):,} pairs")

    def seen(what: str, named: list[bool]) -> None:
        share = 100 * sum(named) / len(named)
        targets.at_least(f"% twofold gaps named: {what}", share, 80, f"of {len(named):,} pairs")

    sets = {
        "hard": run(bundled("hard")),
        "random": run([problems.random(15, tightness=0.33, seed=seed) for seed in range(100)]),
    }
    shuffled = run(
        [*bundled("extreme", 2), "queens:8/12", "zebra", "usa", "magic:3", "random"], shuffle=20
    )
    for by in MEASURES:
        for size in (10, 20, 100):
            samples = [part for whole in sets.values() for part in parts(whole, size, by)]
            by_chance(f"{size} problems, {by}", winners(samples))
        by_chance(f"1 problem x 20, {by}", winners(list(parts(shuffled, 1, by))))
        for name, whole in sets.items():
            slowed = {solver: doubled(whole, solver, by) for solver in SEARCHES}
            seen(
                f"{name}, {by}", [slowed[b].better(a, b) == a for a, b in permutations(SEARCHES, 2)]
            )
    for name, text in (("a 9x9 puzzle", NEWSPAPER), ("queens:8", "queens:8")):
        chance, gaps = in_the_playground(text)
        by_chance(f"playground, {name}", chance)
        seen(f"playground, {name}", gaps)
    targets.finish()


if __name__ == "__main__":
    main()
