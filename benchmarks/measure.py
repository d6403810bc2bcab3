"""What the benchmarks share: interleaved timing, and a line for each target."""

import argparse
import compileall
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from time import perf_counter
from typing import TypeVar

import psutil

from solvers import Grid, read_puzzles
from solvers.lab.harness import PACKAGE
from solvers.lab.puzzles.sources import bundled_sets

Item = TypeVar("Item")

COMMAND = [sys.executable, "-m", "solvers"]


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "puzzles", type=Path, help="folder with top-95.txt, forum-hardest.txt and the like"
    )
    return parser


def load(folder: Path, name: str) -> list[Grid]:
    return [puzzle.grid for puzzle in read_puzzles(folder / f"{name}.txt")]


def bundled(name: str, limit: int | None = None) -> list[Grid]:
    return [puzzle.grid for puzzle in read_puzzles(bundled_sets()[name])][:limit]


def side_by_side(
    items: Sequence[Item], *functions: Callable[[Item], object], rounds: int = 1
) -> list[list[float]]:
    """For each function, its best seconds on each item. Taking turns evens out the noise."""
    times = [[float("inf")] * len(items) for _ in functions]
    for turn in range(rounds):
        for index, item in enumerate(items):
            for offset in range(len(functions)):
                which = (turn + index + offset) % len(functions)
                start = perf_counter()
                functions[which](item)
                times[which][index] = min(times[which][index], perf_counter() - start)
    return times


def whole_process(command: Sequence[object], stdin: Path | None = None) -> tuple[float, float]:
    """The seconds that a command takes, and the peak resident megabytes of its main process."""
    with open(stdin or __file__, "rb") as feed:
        start, peak = perf_counter(), 0
        process = psutil.Popen(list(map(str, command)), stdin=feed, stdout=subprocess.DEVNULL)
        while True:
            try:
                peak = max(peak, process.memory_info().rss)
                status = process.wait(0.01)
                break
            except psutil.TimeoutExpired:
                continue
    if status:
        sys.exit(f"{command} exited with {status}")
    return perf_counter() - start, peak / 1e6


def memory_growth(program: str, amount: int) -> float:
    """How a program's peak memory grows when ten times the amount stands for its {}."""
    less, more = (
        whole_process([sys.executable, "-c", program.format(n)])[1] for n in (amount, 10 * amount)
    )
    return more / less


class Targets:
    """Prints each figure beside its target, and exits with 1 if any was missed."""

    def __init__(self) -> None:
        self.missed = 0
        # As pip does on installing. Without bytecode, each new process would compile the source.
        compileall.compile_dir(PACKAGE, quiet=1)

    def at_least(self, what: str, value: float, target: float, detail: str = "") -> None:
        self._show(what, value, f">= {target:g}", value >= target, detail)

    def at_most(self, what: str, value: float, target: float, detail: str = "") -> None:
        self._show(what, value, f"<= {target:g}", value <= target, detail)

    def _show(self, what: str, value: float, target: str, met: bool, detail: str) -> None:
        self.missed += not met
        verdict = "ok" if met else "MISSED"
        print(f"{what:58}{value:8.3g}  {target:9}{verdict:7}{detail}", flush=True)

    def finish(self) -> None:
        sys.exit(1 if self.missed else 0)
