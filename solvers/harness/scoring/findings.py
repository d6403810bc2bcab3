"""Everything that follows from a list of runs: agreement, rankings and the JSON form."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from typing import Any

from solvers.formats import Puzzle
from solvers.harness.judging.checks import clash
from solvers.harness.judging.judge import cross_examine
from solvers.harness.run import FAILED, RIGHT, Run, Verdict, run_to_json
from solvers.harness.scoring.scores import Ranking, rank
from solvers.harness.scoring.timings import CLOCK_TICK, Timings, timings_of
from solvers.harness.store.manifest import FORMAT, Manifest
from solvers.monitor import FOREVER
from solvers.rules.kinds import family_of


class Findings:
    def __init__(self, manifest: Manifest, runs: Sequence[Run]) -> None:
        self.manifest, self.settings = manifest, manifest.settings
        self.limit = min(max(self.settings.timeout, CLOCK_TICK), FOREVER)  # safe to calculate with
        self.puzzles = {puzzle.name: puzzle for puzzle in manifest.puzzles}
        self.runs = cross_examine(runs, manifest.puzzles)
        self.failures = [run for run in self.runs if run.verdict in FAILED]
        self.wrong = {run.solver for run in self.failures if run.verdict is Verdict.WRONG}

    @cached_property
    def cross_checked(self) -> int:
        """How many puzzles at least two solvers answered."""
        answers = {(run.puzzle, run.solver) for run in self.runs if run.verdict in RIGHT}
        return sum(count >= 2 for count in Counter(puzzle for puzzle, _ in answers).values())

    @cached_property
    def timings(self) -> Timings:
        return timings_of(self.runs, self.limit)

    @cached_property
    def finished(self) -> list[Puzzle]:
        """The puzzles on which every solver has had all its turns."""
        counts = Counter(run.puzzle for run in self.runs)
        full = len(self.manifest.solvers) * self.settings.runs_per_puzzle
        return [puzzle for puzzle in self.manifest.puzzles if counts[puzzle.name] == full]

    @cached_property
    def rankings(self) -> list[Ranking]:
        """One for each size and family of rules. Clashing grids reach no search, and no score."""
        alike = defaultdict(list)
        for puzzle in self.finished:
            if not clash(puzzle.grid.line(), puzzle.grid):
                alike[puzzle.grid.size, family_of(puzzle.grid)].append(puzzle.name)
        solvers = list(self.manifest.solvers)
        return [rank(*key, alike[key], solvers, self.timings, self.wrong) for key in sorted(alike)]

    def groups(self, ranking: Ranking) -> dict[str, list[str]]:
        """A ranking's puzzles by set if there are several, or else by level."""
        sets, levels = defaultdict(list), defaultdict(list)
        for name in ranking.puzzles:
            sets[name.rpartition(":")[0] or "other"].append(name)
            levels[str(self.puzzles[name].level or "other")].append(name)
        return dict(levels if len(sets) == 1 and len(levels) > 1 else sets)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "agree": not self.wrong,
            "cross_checked": self.cross_checked,
            "complete": len(self.runs) == self.manifest.planned_runs,
            "settings": asdict(self.settings),
            "environments": self.manifest.environments,
            "virtual_best": [asdict(r.virtual_best) for r in self.rankings if r.virtual_best],
            "solvers": [score.to_json() for ranking in self.rankings for score in ranking.scores],
            "runs": [run_to_json(run) for run in self.runs],
        }
