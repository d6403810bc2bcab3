"""A setter's questions: why there is no solution, how several differ, which givens are spare."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from math import inf
from typing import Any, Literal

from solvers.core.monitor import Monitor
from solvers.csp import CspSolver
from solvers.errors import InDoubt
from solvers.lab.puzzles.portfolio import ready
from solvers.sudoku.grid import Grid, GridRule, RuleSet, domains_of, trusted_grid

Domains = list[tuple[int, ...]]
Part = int | GridRule  # a given, by its cell, or a rule
Progress = Callable[[int, int], None]  # how many questions are settled, and of how many

LISTED = 300  # solutions: if there are no more than these, they show every candidate


@dataclass
class Diagnosis:
    """What `diagnose` returns. Each attribute that is named in `unknown` may be incomplete."""

    grid: Grid
    solutions: list[Grid] = field(default_factory=list)  # none, one or two
    candidates: list[set[int]] = field(default_factory=list)  # of each cell, in some solution
    conflict: Grid | None = None  # with no solution: givens and rules that are all to blame
    spare: list[int] = field(default_factory=list)  # with one: givens that could each be left out
    unknown: tuple[str, ...] = ("solutions", "candidates", "conflict", "spare")
    doubt: InDoubt | None = None  # why nothing is known, if a setter's words are the reason

    @property
    def status(self) -> Literal["unsolvable", "unique", "several", "unknown"]:
        if "solutions" in self.unknown:
            return "unknown"
        return "several" if self.solutions[1:] else "unique" if self.solutions else "unsolvable"


class _Effort(Monitor):
    """Measures a search by its looks at the clock, which are the same on every machine."""

    def __init__(self, clock: Monitor, most: float) -> None:
        super().__init__(timeout=clock.remaining)
        self.looks, self.most = 0, most

    def check(self) -> None:
        self.looks += 1
        if self.looks > self.most:
            raise TimeoutError
        super().check()


class Examiner:
    """Fills in a diagnosis by asking for solutions of the puzzle, or of a changed one."""

    def __init__(self, result: Diagnosis, timeout: float | None, progress: Progress) -> None:
        self.is_compiled = bool(ready("fast-csp"))  # before the clock starts
        self.result, self.grid, self.progress = result, result.grid, progress
        self.clock, self.effort = Monitor(timeout=timeout), _Effort(Monitor(), inf)
        self.rules: Sequence[GridRule] | None = None  # those of the model that was last built
        self.model: Any = None
        self.engine: Any = None

    def examine(self) -> None:
        result, grid = self.result, self.grid
        result.candidates = [set() for _ in grid.cells]
        with suppress(TimeoutError):
            solutions = self.solutions(grid, domains_of(grid))
            first = islice(solutions, 2)
            if grid.words:
                grid.words.check(listed := list(map(tuple, first)))
                first = islice(listed, 2)
            for cells in first:
                result.solutions.append(grid.with_cells(cells))
                self.note(cells)
            result.unknown = (("conflict", "spare", "candidates")[len(result.solutions)],)
            if result.solutions[1:]:
                self.find_candidates(solutions)
            elif result.solutions:
                self.find_spare()
            else:
                self.find_conflict()
            result.unknown = ()

    def solutions(
        self, ruled: Grid, domains: Domains, most: float = inf
    ) -> Iterator[Sequence[int]]:
        self.clock.check()
        if ruled.rules != self.rules:
            empty = ruled.with_cells([0] * len(ruled.cells))
            self.rules, self.model = ruled.rules, empty.numbered(True, self.clock.check)
            if self.is_compiled:
                from solvers.fast_csp.engine import Engine

                self.engine = Engine(self.model, self.clock.check)
        self.effort = _Effort(self.clock, most)
        if self.model.is_hopeless or not all(domains):
            return iter(())
        if self.engine:
            found: Iterator[Sequence[int]] = self.engine.solutions(self.effort, domains)
            return found
        narrowed = replace(self.model, domains=domains)
        return CspSolver(order="wdeg").search_model(narrowed, self.effort)

    def note(self, cells: Sequence[int]) -> None:
        for seen, digit in zip(self.result.candidates, cells, strict=True):
            seen.add(digit)

    def find_candidates(self, others: Iterator[Sequence[int]]) -> None:
        """For each cell, ask for a solution with a digit that no solution so far has there."""
        for cells in islice(others, LISTED):
            self.note(cells)
        domains, seen = domains_of(self.grid), self.result.candidates
        if not (last := next(others, None)):
            return
        self.note(last)
        for cell, domain in enumerate(domains):
            self.progress(cell, len(domains))
            while True:
                domains[cell] = tuple(digit for digit in domain if digit not in seen[cell])
                if not (found := next(self.solutions(self.grid, domains), None)):
                    break
                self.note(found)
            domains[cell] = tuple(sorted(seen[cell]))  # which shortens the later searches

    def find_spare(self) -> None:
        """A given is spare if no solution has another digit in its place."""
        givens = [(cell, digit) for cell, digit in enumerate(self.grid.cells) if digit]
        for number, (cell, digit) in enumerate(givens):
            self.progress(number, len(givens))
            domains = domains_of(self.grid)
            domains[cell] = tuple(d for d in range(1, self.grid.size + 1) if d != digit)
            if not next(self.solutions(self.grid, domains), None):
                self.result.spare.append(cell)

    def find_conflict(self) -> None:
        """Leave out each part in turn, and put it back if the rest then has a solution.

        The first round also puts back a part without which the proof would be much longer. That
        leads to a conflict which is plain to see, and the last round is then quick.
        """
        parts: list[Part] = [rule for rule in self.grid.rules if not rule.replaces_boxes]
        parts += [cell for cell, digit in enumerate(self.grid.cells) if digit]
        self.result.conflict, needed, total = self.grid, set[Part](), len(parts)
        most: float = 2 * self.effort.looks + 2
        while waiting := [part for part in parts if part not in needed]:
            for part in waiting:
                self.progress(total - len(parts) + len(needed), total)
                rest = self.only([other for other in parts if other != part])
                with suppress(TimeoutError):
                    if next(self.solutions(rest, domains_of(rest), most), None):
                        needed.add(part)
                        continue
                    parts.remove(part)
                    self.result.conflict = rest
                    if not isinstance(part, int) and any(map(_may_read_others, rest.rules)):
                        needed.clear()
                self.clock.check()
            most *= 8

    def only(self, parts: list[Part]) -> Grid:
        grid, kept = self.grid, set(parts)
        cells = tuple(digit if cell in kept else 0 for cell, digit in enumerate(grid.cells))
        rules = tuple(rule for rule in grid.rules if rule.replaces_boxes or rule in kept)
        return trusted_grid(cells, grid.box, rules and RuleSet(rules))


def _may_read_others(rule: GridRule) -> bool:
    """Under "all dots are given", to leave out a dot is to add a constraint."""
    return not (rule.named_cells() or rule.replaces_boxes)
