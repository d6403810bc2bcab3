"""`compare`: gather puzzles and solvers, hand them to the harness, and collect the runs."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Sized
from dataclasses import replace
from typing import Any

from solvers import registry
from solvers.base import Solver
from solvers.errors import UsageError
from solvers.formats import Puzzle
from solvers.grid import Box, Grid
from solvers.harness.comparison import Comparison
from solvers.harness.entrant import Entrant, entrant_for
from solvers.harness.local import run_locally
from solvers.harness.plan import Lineup, Settings, Task
from solvers.harness.results import Manifest, Results
from solvers.harness.run import Run
from solvers.puzzles.sources import Reader, Source

SolverLike = str | Solver | type[Solver]

DEFAULT_SET = "standard"
REFERENCE = "cp-sat"  # the surest at proving that no solution exists, at every size


def compare(
    sources: Source | Iterable[Source] = DEFAULT_SET,
    *,
    solvers: SolverLike | Iterable[SolverLike] | None = None,
    timeout: float = 1.0,
    repeat: int = 1,
    check_unique: bool = False,
    box: Box | None = None,
    limit: int | None = None,
    skip_bad: bool = False,
) -> Comparison:
    """Run solvers on puzzles in worker processes, check every answer, and time each run.

    A source is a bundled set's name, a path, a puzzle as text, or a `Grid`. A solver is a name,
    a `Solver` or its class; the default is all the built-in ones. The other keywords mirror the
    options of `sudoku-solvers compare`.
    """
    settings = Settings(timeout=timeout, repeat=repeat, check_unique=check_unique)
    puzzles = gather_puzzles(sources, Reader(box, limit, skip_bad))
    contest = Contest(puzzles, enter(solvers), settings)
    contest.run()
    return Comparison(contest.results())


class Contest:
    """A comparison under way. After an interruption, `results` covers what had finished."""

    def __init__(self, puzzles: list[Puzzle], entrants: list[Entrant], settings: Settings) -> None:
        self.lineup = Lineup(entrants, entrant_for(registry.get_solver(REFERENCE)), settings)
        solvers = {entrant.name: entrant.settings for entrant in entrants}
        self.manifest = Manifest(settings, solvers, puzzles)
        self.runs: list[Run] = []

    def run(self, progress: Callable[[int], None] = lambda done: None) -> None:
        def record(run: Run) -> None:
            self.runs.append(run)
            progress(len(self.runs))

        tasks = [Task(number, puzzle) for number, puzzle in enumerate(self.manifest.puzzles)]
        run_locally(self.lineup, tasks, record)

    def results(self) -> Results:
        return Results(self.manifest, self.runs)


def gather_puzzles(sources: Source | Iterable[Source], reader: Reader) -> list[Puzzle]:
    """Read every source before any run, so that bad input costs no waiting."""
    puzzles: list[Puzzle] = []
    seen: Counter[str] = Counter()
    for source in _listed(sources):
        for puzzle in reader.read(source):
            name = puzzle.name
            while seen[name]:  # runs are filed under the name
                seen[puzzle.name] += 1
                group, _, number = puzzle.name.rpartition(":")
                copy = seen[puzzle.name]
                name = f"inline:{copy}" if group == "inline" else f"{group}~{copy}:{number}"
            seen[name] += 1
            puzzles.append(replace(puzzle, name=name))
    if not puzzles:
        raise UsageError("no puzzles to compare on")
    return puzzles


def _listed(sources: Source | Iterable[Source]) -> list[Source]:
    """Tell a list of sources from one source, which may itself be a list of rows or cells."""
    if isinstance(sources, str | Grid | Puzzle | os.PathLike):
        return [sources]
    items: list[Any] = list(sources)
    first = items[0] if items else ""
    if isinstance(first, str | Grid | Puzzle | os.PathLike):
        return items
    is_row = isinstance(first, Sized) and len(first) == len(items)
    is_grid = not isinstance(first, Sized) or (is_row and not isinstance(items[0][0], Sized))
    return [items] if is_grid else items


def enter(solvers: SolverLike | Iterable[SolverLike] | None) -> list[Entrant]:
    entrants = [entrant_for(solver) for solver in chosen_solvers(solvers)]
    for name, count in Counter(entrant.name for entrant in entrants).items():
        if count > 1:
            raise UsageError(f"two solvers are named {name!r}: drop one, or give it another name")
    if not entrants:
        raise UsageError("no solvers to compare")
    return entrants


def chosen_solvers(solvers: SolverLike | Iterable[SolverLike] | None) -> list[Solver]:
    if solvers is None:
        solvers = registry.installed()
    if isinstance(solvers, str):
        solvers = [name.strip() for name in solvers.split(",") if name.strip()]
    chosen = []
    for solver in solvers if isinstance(solvers, Iterable) else [solvers]:
        if isinstance(solver, str):
            solver = registry.get_solver(solver)
        elif isinstance(solver, type) and issubclass(solver, Solver):
            solver = solver()
        if not isinstance(solver, Solver):
            raise UsageError(f"{solver!r} is not a solver")
        chosen.append(solver)
    return chosen
