"""What is on the clock, and what runs before it. Speeds themselves belong in benchmarks/."""

import os
import time
from collections import Counter

import pytest

from solvers import Grid, PropagationSolver, compare
from solvers.core import solver as base
from tests.helpers import WORKED, grids


class Diarist(PropagationSolver):
    def __init__(self, diary, pause=0):
        super().__init__(name=f"pause {pause}")
        self.diary, self.pause, self.now = str(diary), pause, 0.0

    def prepare(self):
        # In its worker only the pauses take time, so it is quick or slow on any machine.
        base.perf_counter = lambda: self.now

    def search(self, grid, monitor):
        with open(self.diary, "a") as diary:
            print(self.pause, grid.line(), file=diary)
        print(grid.line())
        self.now += self.pause
        return iter(()) if grid == WORKED else super().search(grid, monitor)


@pytest.mark.parametrize("size", [9, 4])
def test_a_quick_solver_is_warmed_before_each_run_and_a_slow_one_is_not(
    tmp_path, monkeypatch, size
):
    # A run during which the machine stalls is done again, and would be in the diary twice.
    monkeypatch.setattr("solvers.lab.harness.workers.supervisor.TRIES", 1)
    puzzles = grids("hard" if size == 9 else "sizes", 6)
    lines, diary = [grid.line() for grid in puzzles], tmp_path / "diary"
    compare(puzzles, solvers=[Diarist(diary), Diarist(diary, 0.03)])
    calls = [tuple(line.split()) for line in diary.read_text().splitlines()]
    timed = [number for number, (_, line) in enumerate(calls) if line in lines]
    assert Counter(calls[number][1] for number in timed) == dict.fromkeys(lines, 2)
    assert [calls[number][0] for number in timed] == ["0", "0.03", "0.03", "0"] * 3
    for number in timed:
        if calls[number][0] == "0":
            pause, line = calls[number - 1]
            assert (pause, line in lines, len(line)) == ("0", False, size * size)
    assert [pause for pause, _ in calls].count("0.03") <= len(lines) + 3


def test_a_run_has_what_it_printed_and_no_more(tmp_path, monkeypatch):
    def read_late(*arguments, read=os.read):
        chunk = read(*arguments)
        time.sleep(0.05)
        return chunk

    monkeypatch.setattr(os, "read", read_late)
    run = compare([*grids("hard", 1), WORKED], solvers=Diarist(tmp_path / "diary")).runs[1]
    assert (run.verdict, set(run.output.split())) == ("wrong", {WORKED.line()})


def test_our_own_checks_are_off_the_clock(monkeypatch):
    now = [0.0]

    def slowed(function):
        def call(*arguments, **options):
            now[0] += 100
            return function(*arguments, **options)

        return call

    class Takes3(PropagationSolver):
        def search(self, grid, monitor):
            now[0] += 3
            return super().search(grid, monitor)

    for module in ("solver", "monitor"):
        monkeypatch.setattr(f"solvers.core.{module}.perf_counter", lambda: now[0], raising=False)
    for owner, name in ((base, "first_clash"), (Grid, "answer")):
        monkeypatch.setattr(owner, name, slowed(getattr(owner, name)))
    assert (Takes3().solve(WORKED).seconds, now) == (3, [203])
