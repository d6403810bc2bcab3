"""Everything that follows from a list of runs: agreement, rankings and the JSON form."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from math import inf
from typing import Any

from solvers.core.monitor import FOREVER
from solvers.errors import UsageError, choices
from solvers.lab.harness.judge import corroborate, cross_examine
from solvers.lab.harness.optimum import best_values, overturned
from solvers.lab.harness.run import FAILED, RIGHT, Run, Verdict, run_to_json
from solvers.lab.harness.scoring.better import Outcome, comparable, judge
from solvers.lab.harness.scoring.quality import Quality, quality_of
from solvers.lab.harness.scoring.ratio import Ratio, ratio_of
from solvers.lab.harness.scoring.scores import Measure, Ranking, Score, rank
from solvers.lab.harness.scoring.timings import (
    CLOCK_TICK,
    MEASURES,
    Timing,
    Timings,
    is_silent,
    timings_of,
)
from solvers.lab.harness.store.manifest import FORMAT, Manifest
from solvers.model.instance import Instance
from solvers.model.problem import Family

MOST_LONE_SETS = 30  # beyond this, files of one puzzle each are a collection, and not sets


class Findings:
    def __init__(
        self, manifest: Manifest, runs: Sequence[Run], baseline: str | None = None, by: str = "time"
    ) -> None:
        manifest.check_named(baseline)
        if by not in MEASURES:
            raise UsageError(f"a comparison cannot go by {by!r}: {choices(str(by), MEASURES)}")
        self.baseline, self.by = baseline, by
        self.counter = None if by == "time" else by.replace("-", "_")
        self.instances = {each.name: each for each in manifest.instances}
        self.grids = manifest.grids
        self.has_models = len(self.grids) < len(self.instances)
        self.noun = "problem" if self.has_models else "puzzle"
        self.manifest, self.settings = manifest, manifest.settings
        self.limit = min(max(self.settings.timeout, CLOCK_TICK), FOREVER)  # safe to calculate with
        self.measure = Measure(self.limit, self.counter, self.noun)
        self.objectives = manifest.objectives
        self.only_optimises = len(self.objectives) == len(self.instances)
        self.best = best_values(runs, self.objectives)
        self.runs = corroborate(overturned(cross_examine(runs), self.best), manifest.built_in)
        # Nobody knows who was right on these, so they count for nobody.
        self.unconfirmed = {run.puzzle for run in self.runs if run.verdict is Verdict.UNCONFIRMED}
        self.failures = [run for run in self.runs if run.verdict in FAILED]
        self.wrong: dict[str, set[Family]] = {}  # each solver that was, and where
        for run in self.failures:
            if run.verdict is Verdict.WRONG:
                self.wrong.setdefault(run.solver, set()).add(self.instances[run.puzzle].family)
        self._timings: dict[str | None, Timings] = {}

    @cached_property
    def cross_checked(self) -> int:
        """How many puzzles at least two solvers answered."""
        answers = {(run.puzzle, run.solver) for run in self.runs if run.verdict in RIGHT}
        return sum(count >= 2 for count in Counter(puzzle for puzzle, _ in answers).values())

    @property
    def timings(self) -> Timings:
        return self.timings_by(self.counter)

    def timings_by(self, counter: str | None) -> Timings:
        """In the order in which the solvers were named."""
        if counter not in self._timings:
            timings = timings_of(self.runs, self.limit, counter, self._silent)
            for name in () if counter else self.manifest.late:
                timings[name] = {key: t._replace(is_late=True) for key, t in timings[name].items()}
            self._timings[counter] = {name: timings[name] for name in self.manifest.solvers}
        return self._timings[counter]

    @cached_property
    def _silent(self) -> list[str]:
        """The users' solvers whose counts mean nothing."""
        runs = defaultdict(list)
        for run in self.runs:
            runs[run.solver].append(run)
        return [name for name in runs.keys() - self.manifest.built_in if is_silent(runs[name])]

    @cached_property
    def finished(self) -> list[Instance]:
        """The puzzles on which every solver has had all its turns."""
        counts = Counter(run.puzzle for run in self.runs)
        full = len(self.manifest.solvers) * self.settings.runs_per_puzzle
        return [each for each in self.manifest.instances if counts[each.name] == full]

    @cached_property
    def rankings(self) -> list[Ranking]:
        """One for each family. Clashing grids reach no search, and no score."""
        alike = defaultdict(list)
        for instance in self.finished:
            if not (instance.name in self.unconfirmed or instance.problem.clash()):
                alike[instance.family].append(instance.name)
        peaks: dict[str, float] = {}
        for run in self.runs:
            if run.megabytes:
                peaks[run.solver] = max(run.megabytes, peaks.get(run.solver, 0))
        # The smallest grids first; and last the models, in the order given.
        families = sorted(alike, key=lambda f: (f.side, f.name) if f.side else (inf, ""))
        return [self._ranking(family, alike[family], self.baseline, peaks) for family in families]

    def _ranking(
        self, family: Family, puzzles: list[str], baseline: str | None, peaks: dict[str, float]
    ) -> Ranking:
        measure = replace(self.measure, is_of_proofs=all(p in self.objectives for p in puzzles))
        return rank(family, measure, puzzles, self.timings, self.wrong, baseline, peaks)

    @cached_property
    def overall(self) -> Ranking | None:
        """All the families as one, if only together they are enough for a verdict."""
        if not (self.rankings[1:] and all(each.has_too_few for each in self.rankings)):
            return None
        puzzles = [name for ranking in self.rankings for name in ranking.puzzles]
        pooled = self._ranking(Family("All the families together"), puzzles, None, {})
        return None if pooled.has_too_few else pooled

    @cached_property
    def qualities(self) -> list[Quality]:
        """For each family with objectives. A value is certain even where a proof is not."""
        alike: dict[Family, dict[str, int]] = defaultdict(dict)
        for each in (each for each in self.finished if each.name in self.best):
            alike[each.family][each.name] = self.best[each.name]
        times = self.timings_by(None)
        return [quality_of(f, best, self.runs, times, self.wrong) for f, best in alike.items()]

    @property
    def scores(self) -> list[Score]:
        """Those of one ranking after another."""
        return [score for ranking in self.rankings for score in ranking.scores]

    @property
    def has_families(self) -> bool:
        """Whether several rankings, among them some of models, are to be set side by side."""
        return self.has_models and len(self.rankings) > 1

    def simplest(self, runs: Iterable[Run]) -> Run:
        """The one on the smallest problem, which is the best to learn from."""
        return min(runs, key=lambda run: self.instances[run.puzzle].problem.complexity())

    def ratio(self, slow: str, fast: str) -> Ratio | None:
        """The amount of one solver over another's, on all the puzzles that both take."""
        return ratio_of(comparable(self._in_all(slow), self._in_all(fast)))

    def better(self, a: str, b: str) -> str | None:
        """On all the puzzles that both take. To lose in any one family is to leave a doubt."""
        outcomes = [judge(self._in_all(a), self._in_all(b)).outcome]
        outcomes += [ranking.judge(a, b).outcome for ranking in self.rankings]
        if outcomes[0] is Outcome.NOT_KNOWN and self.only_optimises:
            outcomes = self._by_answers(a, b) + outcomes[1:]
        for name, other, won, lost in (
            (a, b, Outcome.BETTER, Outcome.WORSE),
            (b, a, Outcome.WORSE, Outcome.BETTER),
        ):
            if name in self.wrong:
                continue
            if other in self.wrong and any(timing.answered for timing in self._in_all(name)):
                return name
            if outcomes[0] is won and lost not in outcomes:
                return name
        return None

    def _by_answers(self, a: str, b: str) -> list[Outcome]:
        """In all and in each family. A proof that the other lacks counts as a win in one."""
        first, second = ([t for q in self.qualities for t in q.shortfalls[n]] for n in (a, b))
        outcomes = [judge(first, second).outcome, *(q.judge(a, b).outcome for q in self.qualities)]
        for x, y in zip(self._in_all(a), self._in_all(b), strict=True):
            if x.answered != y.answered:
                outcomes.append(Outcome.BETTER if x.answered else Outcome.WORSE)
        return outcomes

    def _in_all(self, solver: str) -> list[Timing]:
        self.manifest.check_named(solver)
        return [timing for ranking in self.rankings for timing in ranking.timings[solver]]

    def groups(self, ranking: Ranking) -> dict[str, list[str]]:
        """A ranking's puzzles by set if there are several, or else by level."""
        sets, levels = defaultdict(list), defaultdict(list)
        for name in ranking.puzzles:
            sets[self.instances[name].set or "other"].append(name)
            levels[str(self.instances[name].level or "other")].append(name)
        is_no_grouping = len(sets) == 1 or len(sets) == len(ranking.puzzles) > MOST_LONE_SETS
        if is_no_grouping and len(levels) > 1:
            return dict(levels)
        return {"all": ranking.puzzles} if is_no_grouping and len(sets) > 1 else dict(sets)

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "agree": not self.wrong,
            "cross_checked": self.cross_checked,
            "unconfirmed": sorted(self.unconfirmed),
            "complete": len(self.runs) == self.manifest.planned_runs,
            "baseline": self.baseline,
            "by": self.by,
            "settings": asdict(self.settings),
            "environments": self.manifest.environments,
            "virtual_best": [asdict(r.virtual_best) for r in self.rankings if r.virtual_best],
            "solvers": [score.to_json() for score in self.scores],
            "answers": [asdict(line) for each in self.qualities for line in each.lines],
            "runs": [run_to_json(run) for run in self.runs],
        }
