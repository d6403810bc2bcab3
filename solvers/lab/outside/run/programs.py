"""Run a program as a solver: once for each puzzle, and never through a shell."""

import os
import re
import subprocess
from dataclasses import dataclass
from time import perf_counter

from solvers.lab.harness.run import Verdict, fate, was_killed
from solvers.lab.harness.workers.spec import Claim
from solvers.lab.outside.run import capture
from solvers.lab.outside.run.answers import answer_in
from solvers.lab.outside.run.outcome import Outcome
from solvers.lab.outside.ways import FILE, PRINTED, Way
from solvers.sudoku.formats.symbols import is_full
from solvers.sudoku.grid import Grid

PLACEHOLDER = re.compile(r"\{(puzzle|input|output)\}")
OUTPUT = "solution.txt"


@dataclass
class ProgramAdapter:
    arguments: list[str]
    way: Way
    folder: str = "."  # where the command was given, which its relative paths refer to
    is_program = True

    def __post_init__(self) -> None:
        if self.way.apart:
            self.arguments = [self._findable(part) for part in self.arguments]
        wanted = {"argument": "{puzzle}", "path": "{input}"}.get(self.way.via)
        if wanted and wanted not in " ".join(self.arguments):
            self.arguments = [*self.arguments, wanted]

    def claim(self, grid: Grid, timeout: float, wanted: int) -> Claim:
        way, text = self.way, self.way.form.of(grid)
        for place in (way.out, FILE + OUTPUT):
            capture.forget_answer(place)
        source, target = capture.puzzle_file(text, way.name), capture.scratch_folder() / OUTPUT
        values = {"puzzle": text, "input": str(source), "output": str(target)}
        command = [PLACEHOLDER.sub(lambda name: values[name[1]], part) for part in self.arguments]
        # A script may wait for Enter before it ends.
        typed = f"{text}\n" if way.via == "stdin" else "\n" if way.file else ""
        with (
            open(capture.typed(typed), "rb") as stdin,
            capture.files_written() as texts,
            capture.captured() as (pipe, printed),
        ):
            start = perf_counter()
            folder = None if way.apart else self.folder
            status = subprocess.call(command, stdin=stdin, stdout=pipe, cwd=folder)
            seconds = perf_counter() - start
        texts[PRINTED] = capture.text_of(printed)
        places = [p for p in (way.out, FILE + OUTPUT, PRINTED) if p in texts] if way.out else texts
        grids = {place: found for place in places if (found := answer_in(texts[place], grid))}
        outcome = Outcome(grid, seconds, grids, printed=" ".join(texts.values()))
        claim, ending = outcome.claim(list(grids)), f"the program {fate(status)}" if status else ""
        if was_killed(status) or (status and not any(map(is_full, grids.values()))):
            claim = Claim(Verdict.CRASHED, seconds, exit_status=status, cause=ending)
        claim.message = claim.message or ending
        return outcome.observed(claim)

    def _findable(self, part: str) -> str:
        path = os.path.join(self.folder, part)
        return os.path.abspath(path) if part and os.path.exists(path) else part
