"""Run someone's MiniZinc model as a solver."""

import json
import re
import shutil
import tempfile
from itertools import chain
from pathlib import Path
from typing import Any

from solvers.core.monitor import Monitor
from solvers.core.solver import Refusal
from solvers.lab.harness.workers.spec import Claim, unsupported
from solvers.lab.outside.run.answers import solves
from solvers.lab.outside.run.models import OutsideContract, claim_of, text_in
from solvers.minizinc.program import engine_flags, library_folder, messages, solutions_of
from solvers.sudoku.grid import Grid

MOST_WARNINGS = 3
_COMMENT = re.compile(r"%.*|/\*(?s:.*?)\*/")
_LITERAL = re.compile(r"\[[\s|]*+(?:[\d_]\b[\s,|]*+){81}\]")


class MiniZincAdapter:
    is_program = True

    def __init__(self, file: Path) -> None:
        self.name, self.text = file.name, text_in(file)
        # Gecode's library may be too old to use whole, but a model can include this part of it.
        extras = tempfile.mkdtemp()
        for part in library_folder().glob("gecode/gecode.mzn"):
            shutil.copy(part, extras)
        self.flags = ["-I", str(file.parent), "-I", extras]
        question = [*engine_flags("gecode"), *self.flags, "--model-interface-only"]
        replies = list(messages(question, self.text, Monitor(), self.name))
        interface = next(each for each in replies if each["type"] == "interface")
        self.answers, self.grids = (_whole(interface[part], 2) for part in ("output", "input"))
        self.sides = _whole(interface["input"], 0)
        # Without its comments, but with every character in its place.
        bare = _COMMENT.sub(lambda found: re.sub(".", " ", found[0]), self.text)
        self.literals = [] if self.grids else list(_LITERAL.finditer(bare))
        if odd := interface["input"].keys() - {*self.grids[:1], *self.sides[:1]}:
            raise OutsideContract("minizinc", f"it needs a value for {', '.join(sorted(odd))}")
        if len(self.grids) + len(self.literals) != 1:
            raise OutsideContract("minizinc", "it has no one place for the puzzle")
        if not self.answers:
            raise OutsideContract("minizinc", "it has no two-dimensional array of variables")

    def claim(self, grid: Grid, timeout: float, wanted: int) -> Claim:
        side = grid.box[0]
        if grid.box != (3, 3) and not (self.sides and self.grids and grid.box == (side, side)):
            return unsupported(Refusal(grid.size))
        data = dict.fromkeys(self.grids, grid.rows()) | dict.fromkeys(self.sides, side)
        text, flags = self._with_puzzle(grid), self.flags
        if data:
            flags = [*flags, "--cmdline-json-data", json.dumps(data)]

        warnings: list[str] = []

        def answer(monitor: Monitor) -> list[list[int]] | None:
            solutions = solutions_of("gecode", text, monitor, flags, self.name, warnings.append)
            found = next(solutions, None)
            return [list(chain(*found[name])) for name in self.answers] if found else None

        claim = claim_of(answer, grid, timeout)
        if not any(solves(line, grid) for line in claim.solutions):  # a warning may say why
            claim.message = "\n".join(filter(None, [claim.message, *warnings[:MOST_WARNINGS]]))
        return claim

    def _with_puzzle(self, grid: Grid) -> str:
        for literal in self.literals:
            blank, digits = "_" if "_" in literal[0] else "0", iter(grid.cells)
            filled = re.sub(r"[\d_]", lambda _: str(next(digits) or blank), literal[0])  # noqa: B023
            return self.text[: literal.start()] + filled + self.text[literal.end() :]
        return self.text


def _whole(declared: dict[str, Any], dimensions: int) -> list[str]:
    """The names of the whole numbers, or of the arrays of them."""
    kind = {"type": "int"} | ({"dim": dimensions} if dimensions else {})
    return [name for name, each in declared.items() if each == kind]
