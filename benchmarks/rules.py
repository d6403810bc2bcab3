"""Puzzles with extra rules: our solvers beside Interactive Sudoku Solver, proving uniqueness."""

import argparse
import json
import logging
import subprocess
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median
from time import perf_counter
from typing import Any

from benchmarks.measure import Targets
from solvers import PuzzleError, Solver, get_solver, parse
from solvers.sudoku.grid import family_of

Puzzle = dict[str, Any]
Timed = Callable[[Puzzle], tuple[int | None, float]]  # its count, or None if it was cut; seconds

LIMIT = 10.0  # seconds. A run that is cut counts at that, so its solver's mean is a lower bound.
TO_SETTLE = 2.0
ROUNDS = 3
ISS = """
globalThis.self = globalThis;
globalThis.VERSION_PARAM = "";
const { SimpleSolver } = await import(process.argv[1]);
const { createInterface } = await import("node:readline");
const { runInNewContext } = await import("node:vm");
for await (const line of createInterface({ input: process.stdin })) {
  const [text, timeout] = JSON.parse(line);
  const count = () => new SimpleSolver().countSolutions(text, 2);
  const start = performance.now();
  let found = null;
  try {
    found = timeout ? runInNewContext("count()", { count }, { timeout }) : count();
  } catch (error) {
    if (error.code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
  }
  console.log(JSON.stringify([found, (performance.now() - start) / 1000]));
}"""


def theirs(node: Any, puzzle: Puzzle, limit: float = 0) -> tuple[int | None, float]:
    request = [puzzle.get("iss", puzzle["text"]), round(1000 * limit)]
    print(json.dumps(request), file=node.stdin, flush=True)
    count, seconds = json.loads(node.stdout.readline())
    return count, seconds


def ours(solver: Solver, puzzle: Puzzle, limit: float = LIMIT) -> tuple[int | None, float]:
    """Reading the text is on the clock, as it is for ISS."""
    start = perf_counter()
    try:
        count = solver.count(parse(puzzle["text"]), max_solutions=2, timeout=limit)
    except TimeoutError:
        return None, limit
    return count, perf_counter() - start


def cold(solver: Solver, puzzle: Puzzle) -> tuple[int | None, float]:
    """With nothing kept of any shape: no tables, no sets of values, not even a grid's units."""
    for name, module in list(sys.modules.items()):
        for each in vars(module).values() if name.startswith("solvers.") else ():
            if hasattr(each, "cache_info"):
                each.cache_clear()
    return ours(solver, puzzle)


def median_times(puzzles: list[Puzzle], timed: dict[str, Timed]) -> dict[str, list[float]]:
    """Each round goes through all the puzzles, so that none is repeated at once."""
    times: dict[str, list[list[float]]] = {name: [[] for _ in puzzles] for name in timed}
    for _ in range(ROUNDS):
        for number, puzzle in enumerate(puzzles):
            results = {name: run(puzzle) for name, run in timed.items()}
            if len({count for count, _ in results.values()} - {None}) > 1:
                sys.exit(f"{puzzle['name']}: the counts differ: {results}")
            for name, (_, seconds) in results.items():
                times[name][number].append(seconds)
    return {name: list(map(median, each)) for name, each in times.items()}


def is_readable(puzzle: Puzzle) -> bool:
    try:
        return bool(parse(puzzle["text"]))
    except PuzzleError:
        return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzles", type=Path, help="JSON Lines with text, iss, iss_ms, must_read")
    parser.add_argument("iss", type=Path, help="a checkout of sigh/Interactive-Sudoku-Solver")
    parser.add_argument("--solver", default="fast-csp")
    options, targets = parser.parse_args(), Targets()
    logging.disable()
    (solver := get_solver(options.solver)).prepare()
    listed = map(json.loads, options.puzzles.read_text(encoding="utf-8").splitlines())
    readable = list(filter(is_readable, listed))
    quick = [
        p for p in readable if p["must_read"] and p["iss_ms"] is not None and p["iss_ms"] < 1000
    ]
    module = (options.iss / "js/sandbox/simple_solver.js").resolve().as_uri()
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(["node", "--input-type=module", "-e", ISS, module], **pipes) as node:
        iss = partial(theirs, node)
        for puzzle in quick * 2:  # so that its code is compiled
            iss(puzzle)
        warm = median_times(quick, {"ISS": iss, "ours": partial(ours, solver)})
        ratios = [mine / other for other, mine in zip(*warm.values(), strict=True)]
        families = defaultdict(list)
        for puzzle, ratio in zip(quick, ratios, strict=True):
            families[family_of(parse(puzzle["text"]))].append(ratio)
        for name, each in sorted(families.items()):
            if len(each) >= 5 or name == "sandwich":
                most = 4 if name == "sandwich" else 1.2
                targets.at_most(f"{name} ({len(each)})", geometric_mean(each), most)
        detail = f"ISS takes {geometric_mean(warm['ISS']) * 1e3:.1f} ms"
        targets.at_most(f"all ({len(quick)}), over ISS", geometric_mean(ratios), 0.8, detail)

        times = median_times(quick, {"ISS": iss, "ours": partial(cold, solver)})
        ratio = geometric_mean(times["ours"]) / geometric_mean(times["ISS"])
        print(f"with every cache emptied before each puzzle: {ratio:.2f}")

        left = sum(ours(solver, puzzle, TO_SETTLE)[0] is None for puzzle in readable)
        by_iss = sum(iss(puzzle, TO_SETTLE)[0] is None for puzzle in readable)
        targets.at_most(f"unsettled in 2 s, of {len(readable)}", left, 19, f"ISS leaves {by_iss}")
    targets.finish()


if __name__ == "__main__":
    main()
