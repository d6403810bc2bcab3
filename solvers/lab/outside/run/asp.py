"""Run someone's answer set program as a solver, with clingo."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from itertools import islice, permutations
from pathlib import Path
from typing import Any

from solvers.clingo import answer_sets
from solvers.core.monitor import Monitor
from solvers.core.solver import Refusal
from solvers.errors import UsageError, optional
from solvers.lab.harness.workers.spec import Claim, unsupported
from solvers.lab.outside.run.models import OutsideContract, claim_of, text_in
from solvers.sudoku.grid import Grid, first_clash
from solvers.sudoku.shapes import SIZES

Triple = tuple[int, ...]
_FACT = re.compile(r"(\w+)\(\d+,\d+,\d+\)\.")  # as clingo prints it
PROBE_SECONDS = 1.0


class AspAdapter:
    def __init__(self, file: Path) -> None:
        optional("clingo", "clingo")
        from clingo import ast

        self.name, self.text, statements = file.name, text_in(file), list[Any]()
        if re.search(r"(?im)^\s*(subject to|s\.t\.)\s", self.text):
            raise UsageError("This seems to be a linear program, and not an answer set program.")
        with self._refusing(), chdir(file.parent):  # where its #include looks
            ast.parse_string(self.text, statements.append)
        if any(each.ast_type.name == "Script" for each in statements):
            raise OutsideContract("asp", "a #script is not run, so state its rules in ASP itself")
        # Which atoms are shown is for us to say.
        kept = [s for s in statements if not s.ast_type.name.startswith(("Show", "Comment"))]
        rules = [one for each in kept for one in each.unpool()]
        self.answer, self.given = _predicates(rules)
        own = {self.answer, self.given}
        self.rules = [r for r in rules if not ((f := _FACT.fullmatch(str(r))) and f[1] in own)]
        self.size = self._checked_size()

    def claim(self, grid: Grid, timeout: float, wanted: int) -> Claim:
        if (size := grid.size) != self.size or grid.box != Grid([0] * size**2).box:
            return unsupported(Refusal(size))
        facts = [
            f"{self.given}({n // size + 1},{n % size + 1},{d})."
            for n, d in enumerate(grid.cells)
            if d
        ]

        def answer(monitor: Monitor) -> list[list[int]] | None:
            triples = _first(self._grounded(facts), monitor)
            return None if triples is None else [_cells(triples, size)]

        return claim_of(answer, grid, timeout)

    def _checked_size(self) -> int:
        """Ask clingo which atoms can be chosen, and check that they are row, column and digit."""
        with self._refusing():
            control = self._grounded([])
        atoms = [each.symbol for each in control.symbolic_atoms.by_signature(self.answer, 3)]
        ranges = [{str(atom.arguments[place]) for atom in atoms} for place in range(3)]
        size = len(ranges[0])
        if size not in SIZES or ranges[:2] != [set(map(str, range(1, size + 1)))] * 2:
            cause = f"the rows and columns of {self.answer} do not run from 1 to the side of a grid"
            raise OutsideContract("asp", cause)
        if ranges[2] - ranges[0]:
            raise OutsideContract("asp", f"the digits of {self.answer} do not run from 1 to {size}")
        try:
            triples = _first(control, Monitor(timeout=PROBE_SECONDS, max_solutions=1)) or []
        except TimeoutError:
            return size
        readings = (
            [tuple(t[place] for place in order) for t in triples]
            for order in permutations(range(3))
        )
        ours, *others = (_is_solution(_cells(each, size)) for each in readings)
        if not ours and any(others):
            raise OutsideContract("asp", f"the digit is not the last argument of {self.answer}")
        return size

    def _grounded(self, facts: list[str]) -> Any:
        from clingo import Control, ast

        control = Control(["--warn=none"])
        with ast.ProgramBuilder(control) as builder:
            for rule in self.rules:
                builder.add(rule)
        control.add("base", [], " ".join([*facts, f"#show {self.answer}/3."]))
        control.ground()
        return control

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        """Give clingo's complaints as it prints them: its Python logger aborts on half a `≠`."""
        with tempfile.TemporaryFile() as printed:
            os.dup2(printed.fileno(), 2)
            try:
                yield
            except RuntimeError as error:
                printed.seek(0)
                text = printed.read().decode(errors="replace").strip() or str(error)
                lines = text.replace("<string>", self.name).split("\n\n")[:3]
                if at := re.match(r"<string>:(\d+)", text):
                    lines[1:1] = self.text.split("\n")[int(at[1]) - 1 :][:1]
                raise UsageError("\n".join(lines)) from None
            finally:
                os.dup2(1, 2)  # in a worker, both go to the supervisor


def _predicates(rules: list[Any]) -> tuple[str, str]:
    """Of three arguments: the one that a choice rule chooses, and the one that takes the givens."""
    chosen, derived, used, facts = set[str](), set[str](), set[str](), defaultdict[str, int](int)
    for rule in (each for each in rules if each.ast_type.name == "Rule"):
        if fact := _FACT.fullmatch(str(rule)):
            facts[fact[1]] += 1
            continue
        is_choice = rule.head.ast_type.name in ("Aggregate", "HeadAggregate", "Disjunction")
        for element in rule.head.elements if is_choice else [rule.head]:
            (chosen if is_choice else derived).update(islice(_names(element), 1))
        used.update(_names(rule))
    if len(chosen) != 1:
        raise OutsideContract("asp", "it has no one predicate of three arguments in a choice rule")
    # Facts for every cell are no puzzle, but a table such as the box of each cell.
    open_ = used - chosen - derived
    givens = {n for n in open_ if not facts[n]} or {n for n in open_ if facts[n] < 81} or chosen
    if len(givens) > 1:
        raise OutsideContract("asp", f"the givens could go into {' or '.join(sorted(givens))}")
    return min(chosen), min(givens)


def _names(node: Any) -> Iterator[str]:
    """The predicates of three arguments in a part of the program, in the order of its text."""
    if node.ast_type.name == "SymbolicAtom":
        if node.symbol.ast_type.name == "Function" and len(node.symbol.arguments) == 3:
            yield node.symbol.name
        return
    for child in (getattr(node, key) for key in node.child_keys):
        for each in [child] if hasattr(child, "ast_type") else child or ():
            yield from _names(each)


def _first(control: Any, monitor: Monitor) -> list[Triple] | None:
    atoms = next(answer_sets(control, monitor, monitor.check), None)
    return None if atoms is None else [tuple(each.number for each in a.arguments) for a in atoms]


def _cells(triples: list[Triple], size: int) -> list[int]:
    """A cell that has no digit, or several, is left blank."""
    held = defaultdict(list)
    for row, column, digit in triples:
        held[(row - 1) * size + column - 1].append(digit)
    return [held[cell][0] if len(held[cell]) == 1 else 0 for cell in range(size * size)]


def _is_solution(cells: list[int]) -> bool:
    return all(cells) and not first_clash(Grid(cells))
