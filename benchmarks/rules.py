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
from statistics import geometric_mean
from time import perf_counter
from typing import Any

from benchmarks.measure import COMMAND, Targets
from solvers import get_solver, parse
from solvers.sudoku.rules.kinds import family_of

LIMIT = 10.0
# Seconds for each solver. A run that is cut counts at that, so its solver's mean is a lower bound.
LIMITS = {"fast-csp": LIMIT, "sat": LIMIT, "cp-sat": LIMIT, "csp": 1.0, "python-constraint": 1.0}
ISS = """
globalThis.self = globalThis;
globalThis.VERSION_PARAM = "";
const { SimpleSolver } = await import(process.argv[1]);
const { createInterface } = await import("node:readline");
for await (const line of createInterface({ input: process.stdin })) {
  const start = performance.now();
  const count = new SimpleSolver().countSolutions(JSON.parse(line), 2);
  console.log(count, (performance.now() - start) / 1000);
}"""


def theirs(node: Any, puzzle: dict[str, Any]) -> tuple[int | None, float]:
    print(json.dumps(puzzle.get("iss", puzzle["text"])), file=node.stdin, flush=True)
    count, seconds = node.stdout.readline().split()
    return int(count), float(seconds)


def ours(name: str, limit: float, puzzle: dict[str, Any]) -> tuple[int | None, float]:
    """Reading the text is on the clock, as it is for ISS."""
    (solver := get_solver(name)).prepare()
    start = perf_counter()
    try:
        return solver.count(
            parse(puzzle["text"]), max_solutions=2, timeout=limit
        ), perf_counter() - start
    except TimeoutError:
        return None, limit


def settled_by_solve(puzzles: list[dict[str, Any]]) -> int:
    lines = "".join(parse(puzzle["text"]).json_line() + "\n" for puzzle in puzzles)
    command = [*COMMAND, "solve", "--count", "--max-solutions", "1", "--timeout", str(LIMIT)]
    answers = subprocess.run(command, input=lines, capture_output=True, text=True).stdout.split()
    return sum(answer in ("0", "1", "1+") for answer in answers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "puzzles", type=Path, help="JSON Lines with text, iss, iss_ms and must_read"
    )
    parser.add_argument("iss", type=Path, help="a checkout of sigh/Interactive-Sudoku-Solver")
    parser.add_argument("--solvers", default=",".join(LIMITS), help="the first has the targets")
    options, targets = parser.parse_args(), Targets()
    logging.disable()
    listed = map(json.loads, options.puzzles.read_text(encoding="utf-8").splitlines())
    puzzles = [
        each
        for each in listed
        if each["must_read"] and (each["iss_ms"] or 0) < 1000 and each["iss_ms"] is not None
    ]
    module = (options.iss / "js/sandbox/simple_solver.js").resolve().as_uri()
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    times: dict[str, list[float]] = defaultdict(list)
    with subprocess.Popen(["node", "--input-type=module", "-e", ISS, module], **pipes) as node:
        rivals: dict[str, Callable[[Any], tuple[int | None, float]]] = {
            "ISS": partial(theirs, node)
        }
        rivals |= {name: partial(ours, name, LIMITS[name]) for name in options.solvers.split(",")}
        for puzzle in puzzles * 2:  # so that its code is compiled
            theirs(node, puzzle)
        for puzzle in puzzles:
            results = {name: rival(puzzle) for name, rival in rivals.items()}
            if len({count for count, _ in results.values()} - {None}) > 1:
                sys.exit(f"{puzzle['name']}: the counts differ: {results}")
            for name, (_, seconds) in results.items():
                times[name].append(seconds)
    means = {name: geometric_mean(each) for name, each in times.items()}
    for name, mean in means.items():
        late = times[name].count(LIMITS.get(name, LIMIT))
        print(f"{name:28}{mean * 1e3:8.1f} ms {mean / means['ISS']:7.1f}x {late:4} cut")
    best = list(means)[1]
    families = defaultdict(list)
    for puzzle, mine, other in zip(puzzles, times[best], times["ISS"], strict=True):
        families[family_of(parse(puzzle["text"]))].append(mine / other)
    for name, ratios in sorted(families.items()):
        if len(ratios) >= 5:
            targets.at_most(f"{name} ({len(ratios)})", geometric_mean(ratios), 4)
    targets.at_most(f"{best}: geometric mean over ISS's", means[best] / means["ISS"], 1.5)
    if options.solvers == ",".join(LIMITS):
        targets.at_least("% that solve settles", 100 * settled_by_solve(puzzles) / len(puzzles), 95)
    targets.finish()


if __name__ == "__main__":
    main()
