"""`compare`: gather puzzles and solvers, hand them to the harness, and collect the runs."""

import os
from collections import Counter
from collections.abc import Iterable, Sized
from dataclasses import replace
from pathlib import Path
from typing import Any

from solvers.errors import UsageError
from solvers.formats import Puzzle
from solvers.grid import Box, Grid
from solvers.harness.comparison import Comparison
from solvers.harness.contest import Contest
from solvers.harness.plan import Settings
from solvers.lineup import Contender, lineup
from solvers.puzzles.sources import Reader, Source

DEFAULT_SET = "standard"


def compare(
    sources: Source | Iterable[Source] = DEFAULT_SET,
    *,
    solvers: Contender | Iterable[Contender] | None = None,
    add: Contender | Iterable[Contender] = (),
    takes: str | None = None,
    memory: int = Settings.memory,
    timeout: float = Settings.timeout,
    repeat: int = 1,
    check_unique: bool = False,
    shuffle: int = 0,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    box: Box | None = None,
    limit: int | None = None,
    skip_bad: bool = False,
) -> Comparison:
    """Run solvers on puzzles in worker processes, check every answer, and time each run.

    A source is a bundled set's name, a path, a puzzle as text, or a `Grid`. A solver is a name,
    a `Solver` or its class, a plain function, or anything that `--add` takes; the default is all
    the built-in ones, which `add` joins. The keywords mirror the options of the command.
    """
    settings = Settings(
        timeout=timeout,
        repeat=repeat,
        check_unique=check_unique,
        shuffle=shuffle,
        seed=seed,
        memory=memory,
    )
    puzzles = gather_puzzles(sources, Reader(box, limit, skip_bad))
    contest = Contest(
        puzzles, lineup(solvers, add, takes, settings), jobs=jobs, cluster=cluster, out=out
    )
    contest.run()
    results = contest.results()
    if out is not None:
        from solvers.views.files import write_all

        write_all(results, Path(out))
    return Comparison(results)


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
