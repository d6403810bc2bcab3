"""An author's questions: why there is no solution, how several differ, which givens are spare."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import filterfalse, islice
from math import inf
from typing import Any, Literal

from solvers.core.model_solver import ModelSolver
from solvers.core.monitor import Monitor
from solvers.errors import InDoubt, Unsupported
from solvers.lab.puzzles.digging import Budget
from solvers.lab.puzzles.portfolio import check_words, ready
from solvers.sudoku.grid import Grid, GridRule, RuleSet, domains_of, trusted_grid

Domains = list[tuple[int, ...]]
Part = int | GridRule  # a grid's given, by its cell, or rule; or the place of a model's constraint
Progress = Callable[[int, int], None]  # how many questions are settled, and of how many

LISTED = 300  # solutions: if there are no more than these, they show every candidate
# For a model that `fast-csp` does not take. `csp` limits the number of variables, and `cp-sat` the
# size of the numbers. `cdcl` has no limit, and needs no library.
FALLBACKS = ("csp:wdeg", "cp-sat", "cdcl")


@dataclass
class Diagnosis:
    """What `diagnose` returns. Each attribute that is named in `unknown` may be incomplete.

    For a `Model`, a solution is a dict, and so is `candidates`; and `conflict` is a `Model`.
    """

    grid: Any
    solutions: list[Any] = field(default_factory=list)  # none, one or two
    candidates: Any = field(default_factory=list)  # for each cell, its digits in some solution
    conflict: Any = None  # with no solution: givens and rules that cannot all hold
    spare: list[int] = field(default_factory=list)  # with one: givens that could each be left out
    unknown: tuple[str, ...] = ("solutions", "candidates", "conflict", "spare")
    doubt: InDoubt | None = None  # why nothing is known, if a setter's words are the reason

    @property
    def status(self) -> Literal["unsolvable", "unique", "several", "unknown"]:
        if "solutions" in self.unknown:
            return "unknown"
        return "several" if self.solutions[1:] else "unique" if self.solutions else "unsolvable"


class Examiner:
    """Fills in the diagnosis of a `Model` by asking for its solutions, or those of a part of it."""

    def __init__(self, result: Diagnosis, timeout: float | None, progress: Progress) -> None:
        self.is_compiled = bool(ready("fast-csp"))  # before the clock starts
        self.result, self.progress = result, progress
        self.problem = result.grid.without_objective()
        self.clock, self.effort = Monitor(timeout=timeout), Budget()
        self.patience = inf  # the looks at the clock that one search may take
        self.general, self.domains = self.split(self.problem)
        self.seen = [set[int]() for _ in self.domains]  # in some solution
        self.built: Any = None  # the problem whose model is at hand
        self.model: Any = None
        self.engine: Any = None
        self.refused = set[str]()  # of the fallbacks

    def split(self, problem: Any) -> tuple[Any, Domains]:
        """The problem without its givens, whose model many searches can share, and its domains."""
        return problem, list(problem.numbered().domains)

    def parts(self) -> list[Part]:
        """Those that may be in a conflict."""
        return list(range(len(self.problem.constraints)))

    def only(self, parts: list[Part]) -> Any:
        return self.problem.only(parts)

    def candidates(self) -> Any:
        return self.problem.named_sets(self.seen)

    def find_spare(self) -> None:
        """Only a grid has givens to leave out."""

    def frees_others(self, block: list[Part], rest: Any) -> bool:
        """Whether, with these parts gone, one that was needed may be so no longer."""
        return False

    def examine(self) -> None:
        result = self.result
        check_words(self.problem, self.clock.remaining)
        with suppress(TimeoutError):
            solutions = self.solutions(self.general, self.domains)
            for values in islice(solutions, 2):
                result.solutions.append(self.problem.answer(values))
                self.note(values)
            result.unknown = (("conflict", "spare", "candidates")[len(result.solutions)],)
            if result.solutions[1:]:
                self.find_candidates(solutions)
            elif result.solutions:
                self.find_spare()
            else:
                self.find_conflict()
            result.unknown = ()
        result.candidates = self.candidates()

    def solutions(self, general: Any, domains: Domains) -> Iterator[Sequence[int]]:
        self.clock.check()
        if general != self.built:
            self.built, self.model = general, general.numbered(True, self.clock.check)
            self.engine = None
            if self.is_compiled and not self.model.is_hopeless:
                from solvers.fast_csp.engine import Engine

                with suppress(Unsupported):
                    self.engine = Engine(self.model, self.clock.check)
        self.effort = Budget(looks=self.patience, timeout=self.clock.remaining)
        if self.model.is_hopeless or not all(domains):
            return
        if self.engine and domains:
            yield from self.engine.solutions(self.effort, domains)
            return
        narrowed = replace(self.model, domains=domains)
        for name in FALLBACKS:
            if name not in self.refused and isinstance(solver := ready(name), ModelSolver):
                with suppress(Unsupported):
                    yield from solver.search_model(narrowed, self.effort)
                    return
                self.refused.add(name)

    def note(self, values: Sequence[int]) -> None:
        for seen, value in zip(self.seen, values, strict=True):
            seen.add(value)

    def find_candidates(self, others: Iterator[Sequence[int]]) -> None:
        """For each variable, ask for a solution with a value that none so far has there."""
        for values in islice(others, LISTED):
            self.note(values)
        if not next(others, None):
            return
        domains = self.domains.copy()
        for x, domain in enumerate(domains):
            self.progress(x, len(domains))
            while True:
                domains[x] = tuple(value for value in domain if value not in self.seen[x])
                if not (found := next(self.solutions(self.general, domains), None)):
                    break
                self.note(found)
            domains[x] = tuple(sorted(self.seen[x]))  # which shortens the later searches

    def find_conflict(self) -> None:
        """Leave out a block of parts, and if the rest has a solution, try each half of the block.

        As in Junker's QuickXplain, that finds k parts among n in about 2k log(n/k) searches.

        A part without which the search would be much longer waits for the next round. That leads
        to a conflict which is easy to see, and the last round is then quick.
        """
        parts = self.parts()
        self.result.conflict, needed, total = self.problem, set[Part](), len(parts)
        self.patience = 2 * self.effort.looks + 2
        while waiting := [part for part in parts if part not in needed]:
            blocks = [waiting]
            while blocks:
                self.progress(total - len(parts) + len(needed), total)
                block = blocks.pop()
                kept = list(filterfalse(set(block).__contains__, parts))
                rest = self.only(kept)
                is_solvable = self.is_solvable(rest)
                if is_solvable is False:
                    parts, self.result.conflict = kept, rest
                    if self.frees_others(block, rest):
                        needed.clear()
                elif middle := len(block) // 2:
                    blocks += block[middle:], block[:middle]
                elif is_solvable:
                    needed.update(block)

    def is_solvable(self, problem: Any) -> bool | None:
        """None if the search is cut off. The next one is then allowed a little more."""
        with suppress(TimeoutError):
            return next(self.solutions(*self.split(problem)), None) is not None
        self.clock.check()
        self.patience *= 1.2
        return None


class GridExaminer(Examiner):
    """A grid's parts are its rules and its givens. The givens only narrow the domains."""

    problem: Grid

    def split(self, problem: Grid) -> tuple[Grid, Domains]:
        empty = trusted_grid((0,) * len(problem.cells), problem.box, problem.rules)
        return empty, domains_of(problem)

    def parts(self) -> list[Part]:
        rules = [rule for rule in self.problem.rules if not rule.replaces_boxes]
        return [*rules, *(cell for cell, digit in enumerate(self.problem.cells) if digit)]

    def only(self, parts: list[Part]) -> Grid:
        grid, kept = self.problem, set(parts)
        cells = tuple(digit if cell in kept else 0 for cell, digit in enumerate(grid.cells))
        rules = tuple(rule for rule in grid.rules if rule.replaces_boxes or rule in kept)
        return trusted_grid(cells, grid.box, rules and RuleSet(rules))

    def candidates(self) -> list[set[int]]:
        return self.seen

    def frees_others(self, block: list[Part], rest: Grid) -> bool:
        """Under "all dots are given", to leave out a dot is to add a constraint."""
        are_local = (rule.named_cells() or rule.replaces_boxes for rule in rest.rules)
        return not all(isinstance(part, int) for part in block) and not all(are_local)

    def find_spare(self) -> None:
        """A given is spare if no solution has another digit in its place."""
        grid = self.problem
        givens = [(cell, digit) for cell, digit in enumerate(grid.cells) if digit]
        for number, (cell, digit) in enumerate(givens):
            self.progress(number, len(givens))
            domains = self.domains.copy()
            domains[cell] = tuple(d for d in range(1, grid.size + 1) if d != digit)
            if not next(self.solutions(self.general, domains), None):
                self.result.spare.append(cell)
