"""Ask one solver after another, so that a puzzle gets its answer from whichever is soonest.

A plain solver starts at once, and a compiled one or a library must be loaded first. So those join
only when about as much time has been spent as loading them takes. Every kind of search has puzzles
on which it stalls, and then its turn ends.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import count
from time import perf_counter
from typing import Any, TypeVar

from solvers import registry
from solvers.core.monitor import Monitor, Stats, counters_of
from solvers.core.solver import Solver, attempt_best, limited
from solvers.errors import InDoubt, PuzzleError, Unsupported, UsageError
from solvers.model.numbered import NumberedModel
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, first_clash, geometry_of

Answer = TypeVar("Answer")
Solutions = Iterator[list[int]]
Turn = tuple[Solver, float | None, bool]  # its seconds, and whether each solution renews those

LOADING = 0.4  # seconds that Numba or OR-Tools takes to import
TURN_ENDS = (TimeoutError, Unsupported)  # a model may be too large for any solver but `cdcl`


@dataclass
class Portfolio:
    # For each compiled solver, the seconds so far on puzzles that it would have taken.
    spent: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    stats: Stats = field(default_factory=Stats)  # of the latest turn

    def ask(
        self,
        grid: Problem[Any],
        question: Callable[[Solutions], Answer],
        wanted: int,
        timeout: float | None = None,
    ) -> Answer:
        """Put a question to the first `wanted` solutions. The givens must not clash."""
        with closing(
            self._in_turn(self._turns(grid), compiled_for(grid), wanted, timeout)
        ) as turns:
            for solver, monitor in turns:
                with suppress(*TURN_ENDS):
                    return question(map(list, limited(partial(solver.search, grid), monitor)))
        raise AssertionError("the turns never run out")

    def optimise(self, model: NumberedModel, timeout: float | None) -> Iterator[Sequence[int]]:
        """Each starts afresh. A bound from the one before can make CP-SAT far slower."""
        with closing(self._in_turn(_turns_to_optimise(), "fast-csp", None, timeout)) as turns:
            for solver, monitor in turns:
                with suppress(*TURN_ENDS):
                    yield from limited(partial(solver.optimise, model), monitor)
                    return

    def _in_turn(
        self, turns: Iterator[Turn], compiled: str, wanted: int | None, timeout: float | None
    ) -> Generator[tuple[Solver, Monitor], None, None]:
        """Each solver, with the monitor that ends its turn."""
        limit = Monitor(timeout=timeout).remaining  # only the turns count, and not the loading
        for solver, patience, renews in turns:
            start = perf_counter()
            if limit is not None and patience is not None:  # leave the others half of the time
                patience = min(patience, limit / 2)
            monitor = _Turn(wanted, limit, patience, renews=renews)
            try:
                yield solver, monitor
            finally:
                self.stats = monitor.stats
                self.spent[compiled] += perf_counter() - start
            if limit is not None and (limit := limit - (perf_counter() - start)) <= 0:
                raise TimeoutError("the time limit was reached")

    def _turns(self, grid: Problem[Any]) -> Iterator[Turn]:
        has_only_units = isinstance(grid, Grid) and not geometry_of(grid).beyond_units
        first = "propagation" if has_only_units else "csp:wdeg:singles"
        # Matching sees at once that some cells have too few digits between them; singles never do.
        others = [("csp", LOADING / 4)]
        if is_classic_9x9(grid):
            others.append(("exact-cover", LOADING / 2))
        compiled = compiled_for(grid)
        is_large = isinstance(grid, Grid) and has_only_units and grid.size > 16
        longest = (compiled, LOADING if is_classic_9x9(grid) or is_large else 8 * LOADING)
        is_due = self.spent[compiled] >= LOADING or (
            not is_classic_9x9(grid) and is_loaded(compiled)
        )
        turns = [(first, LOADING / 2), *others, longest]
        if is_due and ready(compiled):
            turns = [longest, *others]
        for doubled in count():  # more than once only if CP-SAT is missing, or refuses
            for name, seconds in turns:
                if solver := ready(name):
                    yield solver, seconds * 2**doubled, name == compiled
            if solver := (is_large and ready("fast-cdcl")) or ready("cp-sat"):
                yield solver, None, False
            yield registry.get_solver("cdcl"), LOADING * 2**doubled, True


def _turns_to_optimise() -> Iterator[Turn]:
    """CP-SAT comes early, since on a knapsack it proves at once what a plain search never does."""
    turns = [("csp:wdeg:singles", LOADING / 2), ("cp-sat", 2 * LOADING), ("fast-csp", 8 * LOADING)]
    for doubled in count():
        for name, seconds in turns:
            if solver := ready(name):
                yield solver, seconds * 2**doubled, False
        if solver := ready("cp-sat"):
            yield solver, None, False
        yield registry.get_solver("cdcl"), LOADING * 2**doubled, True


class Soonest(Solver):
    """The portfolio as one solver. Its counters are those of the solver that answered."""

    name, takes_rules, takes_models = "solve", "all", True

    def search(self, problem: Problem[Any], monitor: Monitor) -> list[list[int]]:
        portfolio = Portfolio()
        found = portfolio.ask(problem, list, monitor.max_solutions or 1, monitor.remaining)
        monitor.report(**counters_of(portfolio.stats))
        return found

    def optimise(self, model: NumberedModel, monitor: Monitor) -> Iterator[Sequence[int]]:
        portfolio = Portfolio()
        try:
            yield from portfolio.optimise(model, monitor.remaining)
        finally:
            monitor.report(**counters_of(portfolio.stats))


def better_than(value: int, problem: Problem[Any], timeout: float) -> list[int] | None:
    """The best solution that turns up in that time, if it beats a value that is said to be best."""
    assert problem.objective
    best = attempt_best(Soonest(), problem, Monitor(timeout=timeout), list)
    is_better = best.objective is not None and problem.objective.is_better(best.objective, value)
    return best.solution if is_better else None


def how_many(solutions: Solutions) -> int:
    return sum(1 for _ in solutions)


def compiled_for(grid: Problem[Any]) -> str:
    return "bitboard" if is_classic_9x9(grid) else "fast-csp"


def is_loaded(name: str) -> bool:
    """Whether a compiled solver could start at once."""
    return f"{registry.module_of(name)}.engine" in sys.modules


def is_classic_9x9(grid: Problem[Any]) -> bool:
    """Whether `bitboard` takes it."""
    return isinstance(grid, Grid) and grid.box == (3, 3) and not grid.rules


def check_words(grid: Problem[Any], timeout: float | None = None) -> None:
    """Raise InDoubt if a setter's words seem to hold a rule that was not read."""
    if not (isinstance(grid, Grid) and grid.words):
        return
    try:
        found = [] if first_clash(grid) else Portfolio().ask(grid, list, 2, timeout)
    except TimeoutError:
        cause = "The time ran out before the rules that were read were shown to be enough."
        raise InDoubt(f"{cause} To go by those, give --ignore-words.", str(grid.words)) from None
    grid.words.check(found)


def some_solutions(grid: Grid, wanted: int) -> list[Grid]:
    """At least one, or else an error that says why there is none."""
    check_words(grid)
    if clash := first_clash(grid):
        raise PuzzleError(f"the digits clash: {clash.message}")
    if not (found := Portfolio().ask(grid, list, wanted)):
        raise PuzzleError("the grid has no solution, though no two digits clash")
    return list(map(grid.with_cells, found))


@cache
def ready(name: str) -> Solver | None:
    """None if its library is not installed."""
    try:
        (solver := registry.get_solver(name)).prepare()
    except UsageError:
        return None
    return solver


class _Turn(Monitor):
    """Ends at the time limit, or after `patience`. If it `renews`, each solution restarts that."""

    def __init__(
        self, wanted: int | None, limit: float | None, patience: float | None, *, renews: bool
    ) -> None:
        super().__init__(timeout=limit, max_solutions=wanted)
        self.end, self.patience, self.renews = self._deadline, patience, renews
        self._renew()

    def solved(self) -> None:
        if self.renews:
            self._renew()

    def _renew(self) -> None:
        if self.patience is not None:
            self._deadline = min(self.end, perf_counter() + self.patience)
