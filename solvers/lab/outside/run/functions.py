"""Call a function or method as a solver, and gather what it leaves behind."""

import inspect
import re
import traceback
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from time import perf_counter
from types import ModuleType
from typing import Any

from solvers.lab.harness.workers.spec import Claim
from solvers.lab.harness.workers.worker import failure
from solvers.lab.outside.run import capture
from solvers.lab.outside.run.answers import Symbols, answer_in, grids_within, symbols_of
from solvers.lab.outside.run.outcome import HANDED_BACK, Outcome
from solvers.lab.outside.ways import FILE, PRINTED, TOP_LEVEL, Way
from solvers.sudoku.formats.symbols import is_full
from solvers.sudoku.grid import Grid


@dataclass
class FunctionAdapter:
    module: ModuleType
    way: Way
    rerun: Callable[[Any], None] | None = None  # the module's top level, with this as its board

    def __post_init__(self) -> None:
        self.way.form.of(Grid([0] * 16))  # imports NumPy, if that is needed
        # The clock starts when their code first sees the puzzle.
        self.starts_early = bool(self.rerun or re.search(r"\bpuzzle[,)]", self.way.make))
        # The source is ours: it comes from `starts`, and never from a stored folder.
        self.make, self.call = (
            eval(f"lambda puzzle, size, instance: {source}", vars(self.module))
            for source in (self.way.make or "None", self.way.call.replace("{}", "instance"))
        )

    def claim(self, grid: Grid, timeout: float, wanted: int) -> Claim:
        way, texts, printed = self.way, dict[str, str](), bytearray()
        capture.forget_answer(way.out)
        puzzle = way.form.of(grid)
        left = {"argument": str(capture.puzzle_file(puzzle)) if way.via == "path" else puzzle}
        with ExitStack() as watching:  # only where the answer may be, since it takes time
            if way.out.startswith(FILE) or not way.out:
                texts = watching.enter_context(capture.files_written())
            if way.out in (PRINTED, ""):
                printed = watching.enter_context(capture.printed_here())
            seconds, crash, is_exit = self._run(left, grid)
        if way.layout == "tripwire":  # not to be looked at by us either
            del left["argument"]
        texts[PRINTED] = capture.text_of(printed)
        grids = self._grids({"returned": None} | left | {"module": self.module}, texts, grid)
        outcome = Outcome(grid, seconds, grids, left.get("returned"), " ".join(texts.values()))
        if crash and way.call == TOP_LEVEL:
            # A script may fail in a check below its answer, or in printing an answer of None.
            crash = None if outcome.has_full_answer else replace(crash, exhausted=True)
        # Many a search shows its solution, and then exits or asks whether to go on.
        if crash and not (is_exit and outcome.is_solved):
            return outcome.observed(crash)
        return outcome.observed(outcome.claim([way.out, "returned", "argument"]))

    def _run(self, left: dict[str, Any], grid: Grid) -> tuple[float, Claim | None, bool]:
        puzzle, size = left["argument"], grid.size
        start = perf_counter()
        try:
            if self.rerun:
                self.rerun(puzzle)
            left["instance"] = instance = self.make(puzzle, size, None)
            if not self.starts_early:
                start = perf_counter()
            returned = self.call(puzzle, size, instance)
            seconds = perf_counter() - start
            if returned is puzzle and type(puzzle) is not str:  # no more than filling it in says
                returned = HANDED_BACK
            if inspect.isgenerator(returned):
                returned, seconds = _first_answer(returned, puzzle, grid)
            left["returned"] = returned
            return seconds, None, False
        except BaseException as error:
            seconds = perf_counter() - start
            crash = replace(failure(error, seconds), exhausted=_is_refusal(error))
            return seconds, crash, isinstance(error, SystemExit | EOFError)

    def _grids(self, left: dict[str, Any], texts: dict[str, str], grid: Grid) -> dict[str, Symbols]:
        out, grids = self.way.out, dict[str, Symbols]()
        for root, value in left.items():
            if not out or out.startswith(root) or root in ("returned", "argument"):
                grids.update(grids_within(root, value, grid, out))
        for place, text in texts.items():
            if out in (place, "") and (found := answer_in(text, grid)):
                grids[place] = found
        return grids


def _is_refusal(error: BaseException) -> bool:
    """Whether it stopped on purpose, which may be how it says that there is no solution."""
    line = (traceback.extract_tb(error.__traceback__)[-1].line or "").split()
    return isinstance(error, SystemExit) or "raise" in line


def _first_answer(steps: Any, puzzle: Any, grid: Grid) -> tuple[Any, float]:
    """A generator may yield solutions, or every step towards one. Only its own time counts."""
    seconds, end = 0.0, object()
    while True:
        start = perf_counter()
        step = next(steps, end)
        seconds += perf_counter() - start
        if step is end:
            return None, seconds
        if is_full(symbols_of(step, grid) or symbols_of(puzzle, grid) or "."):
            return step, seconds
