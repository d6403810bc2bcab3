"""`compare`: gather puzzles and solvers, hand them to the harness, and collect the runs."""

import os
from collections import Counter
from collections.abc import Iterable, Sized
from pathlib import Path
from typing import Any

from solvers.app.api.line_up import SolverArgument, plan_for
from solvers.errors import UsageError
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.run import Run
from solvers.lab.harness.runner import Runner
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.ratio import Ratio
from solvers.lab.harness.scoring.scores import Score
from solvers.lab.puzzles.sources import Reader, Source
from solvers.model.instance import Instance
from solvers.model.model import Model
from solvers.sudoku.formats import Puzzle
from solvers.sudoku.grid import Grid
from solvers.sudoku.rules import Rule
from solvers.sudoku.shapes import Box

DEFAULT_SET = "standard"


class Comparison:
    """What `compare` returns. Printing it gives the command's table."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings

    @property
    def agree(self) -> bool:
        """False if any run was wrong."""
        return not self._findings.wrong

    @property
    def cross_checked(self) -> int:
        """How many puzzles at least two solvers answered."""
        return self._findings.cross_checked

    @property
    def runs(self) -> list[Run]:
        return list(self._findings.runs)

    @property
    def ranking(self) -> list[Score]:
        """The rows of the table, the best first; for one size and family of rules after another."""
        return self._findings.scores

    def ratio(self, a: str, b: str) -> Ratio:
        """How many times less time, or work, `a` takes than `b`, on the puzzles that both take."""
        if not (ratio := self._findings.ratio(b, a)):
            raise UsageError(f"no puzzle has a figure for both {a} and {b}")
        return ratio

    def better(self, a: str, b: str) -> str | None:
        """The name of the one that is better beyond doubt, by the comparison's measure; or None."""
        return self._findings.better(a, b)

    def __str__(self) -> str:
        from solvers.lab.views.terminal import as_text

        return as_text(self._findings, details=False)

    def __repr__(self) -> str:
        return f"<Comparison of {len(self._findings.runs)} runs, agree={self.agree}>"

    def _repr_html_(self) -> str:
        from solvers.lab.views.report import summary_html

        return summary_html(self._findings)


def compare(
    sources: Source | Iterable[Source] = DEFAULT_SET,
    *,
    solvers: SolverArgument | Iterable[SolverArgument] | None = None,
    add: SolverArgument | Iterable[SolverArgument] = (),
    takes: str | None = None,
    memory: int = Settings.memory,
    timeout: float = Settings.timeout,
    repeat: int = 1,
    check_unique: bool = False,
    all_solutions: bool = False,
    shuffle: int = 0,
    seed: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    out: str | os.PathLike[str] | None = None,
    box: Box | None = None,
    limit: int | None = None,
    skip_bad: bool = False,
    retry: bool = False,
    rules: str | Iterable[str | Rule] = (),
    baseline: str | None = None,
    ignore_words: bool = False,
    trust: bool = False,
    colours: int | None = None,
    by: str = "time",
) -> Comparison:
    """Run solvers on puzzles in worker processes, check every answer, and time each run.

    A source is the name of a set or a problem, a path, `file.py:name`, a puzzle as text, a `Grid`
    or a `Model`. A solver is a name, a `Solver` or its class, a plain function, or anything that
    `--add` takes; `add` joins them, or the default ones. The keywords mirror the command's options.
    """
    reader = Reader(box, limit, skip_bad, rules, ignore_words, colours)
    settings = Settings(
        timeout=timeout,
        repeat=repeat,
        check_unique=check_unique,
        all_solutions=all_solutions,
        shuffle=shuffle,
        seed=seed,
        memory=memory,
    )
    instances = gather(sources, reader)
    plan = plan_for(instances, solvers, add, takes, settings, trust)
    runner = Runner(
        instances, plan, jobs=jobs, cluster=cluster, out=out, retry=retry, baseline=baseline, by=by
    )
    runner.run()
    findings = runner.findings()
    if out is not None:
        from solvers.lab.views.files import write_all

        write_all(findings, Path(out))
    return Comparison(findings)


def gather(sources: Source | Iterable[Source], reader: Reader) -> list[Instance]:
    """Read every source before any run, so that bad input costs no waiting."""
    instances: dict[str, Instance] = {}  # runs are filed under the name
    copies: Counter[str] = Counter()
    for source in _each_source(sources):
        for given in reader.read(source):
            instance = given
            while instance.name in instances:
                copies[given.name] += 1
                instance = _renamed(given, 1 + copies[given.name])
            instances[instance.name] = instance
    if not instances:
        raise UsageError("no puzzles to compare on")
    return list(instances.values())


def _renamed(instance: Instance, copy: int) -> Instance:
    if instance.series:  # its shuffles go by its name, so its source no longer gives those
        return instance._replace(name=f"{instance.name}~{copy}", source=())
    group, _, number = instance.name.rpartition(":")
    name = f"inline:{copy}" if group == "inline" else f"{group}~{copy}:{number}"
    return instance._replace(name=name)


def _each_source(sources: Source | Iterable[Source]) -> list[Source]:
    """Tell a list of sources from one source, which may itself be a list of rows or cells."""
    if isinstance(sources, str) or not isinstance(sources, Iterable):
        return [sources]
    items: list[Any] = list(sources)
    first = items[0] if items else ""
    if isinstance(first, str | Grid | Puzzle | Model | os.PathLike):
        return items
    is_row = isinstance(first, Sized) and len(first) == len(items)
    is_grid = not isinstance(first, Sized) or (is_row and not isinstance(items[0][0], Sized))
    return [items] if is_grid else items
