"""Call an outside solver on puzzles of our own, and see how far each way of calling it gets.

Nothing here is stored as a run.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import IntEnum
from time import monotonic
from typing import Any, NamedTuple

from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.spec import Claim, SolverSpec
from solvers.lab.harness.workers.supervisor import Supervisor
from solvers.lab.harness.workers.warm_up import blanked, warm_up_puzzle
from solvers.lab.outside.find.starts import Start
from solvers.lab.outside.run.answers import solves
from solvers.lab.outside.run.modules import NotASolver
from solvers.lab.outside.ways import Way
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, grid_of
from solvers.sudoku.shapes import Box

BUDGET = 11.0  # seconds for all the ways of one solver
PATIENCE = 3.0  # for one call, which may compile; halved whenever one runs out of it
LEAST_PATIENCE = 0.25
QUICK_LOAD = 2.0  # after which the top level is taken for a slow demonstration
USUAL_START = 0.25  # the longest that a worker takes to start on a machine that suits these limits
RACE_SECONDS = 2.0  # on each puzzle, for each of the solvers in one file

# Small work for any search, but singles alone cannot finish it, and a first guess is wrong.
NEEDS_SEARCH = "96.5.42377543...1623....54.629.45.83875..34..14389.6.53164....2.82936....972.136."
# Plain backtracking needs 30,000 nodes for this one and best cell 200, as is usual on `hard`.
HARD = "...47.8...9.....16.....5..253....4.186......9..4.........8....5.8.9..16.1...5...."

_ANSWERS = (Verdict.SOLVED, Verdict.UNSOLVABLE, Verdict.WRONG)


class Evidence(IntEnum):
    """That a way reached the solver."""

    NONE = 0
    HUNG = 1
    REACTED = 2  # it tells a puzzle from a full grid, or fails whatever it is given
    FILLED = 3
    SOLVED_ONE = 4
    SOLVED_BOTH = 5


class Attempt(NamedTuple):
    evidence: Evidence
    start: Start
    way: Way
    claim: Claim

    @property
    def works(self) -> bool:
        return self.evidence is Evidence.SOLVED_BOTH

    @property
    def has_answered(self) -> bool:
        """Rightly or not. Otherwise it crashed or hung."""
        return self.claim.verdict in _ANSWERS

    @property
    def weight(self) -> Evidence:
        """A wrong form can bring about a crash as well as a hang, so those two count alike."""
        has_crashed = self.evidence is Evidence.REACTED and not self.has_answered
        return Evidence.HUNG if has_crashed else self.evidence

    @property
    def may_be_a_failed_search(self) -> bool:
        """A bare False from something like `is_valid` is no claim that there is no solution."""
        is_bare_no = self.has_answered and not self.claim.places
        return self.start.is_the_solver and (self.start.is_whole or not is_bare_no)


class Trial:
    def __init__(
        self, called: Callable[[Way], SolverSpec], box: Box, supervisor: Supervisor
    ) -> None:
        self.called, self.supervisor = called, supervisor
        self.easy, self.full = blanked(box, box[0] * box[1], "trial"), blanked(box, 0, "probe")
        self.harder = grid_of(NEEDS_SEARCH, self.easy) if box == (3, 3) else warm_up_puzzle(box)
        self.hardest = grid_of(HARD, self.easy) if box == (3, 3) else self.harder
        begun = monotonic()
        supervisor.start()
        # A slow or busy machine must not cost anyone their grade, so every limit stretches with it.
        self.slowness = max(1.0, (monotonic() - begun) / USUAL_START)
        self.patience, self.race_limit = PATIENCE, RACE_SECONDS * self.slowness
        self.slow_files: set[str] = set()
        self.renew_budget()

    def renew_budget(self) -> None:
        self.deadline = monotonic() + BUDGET * self.slowness

    def has_time(self) -> bool:
        return monotonic() < self.deadline

    def best_attempt(self, start: Start, *, is_last: bool = False) -> Attempt:
        """Give it the puzzle in one form after another. Half the time is left for later starts."""
        end = self.deadline if is_last else (monotonic() + self.deadline) / 2
        attempts: list[Attempt] = []
        for way in start.ways():
            attempts.append(found := self.attempt(start, way))
            if found.evidence >= Evidence.SOLVED_ONE or found.claim.cause == NotASolver.__name__:
                return found
            if found.claim.stage == "loading" or monotonic() > end:
                break
            if len(attempts) == 1 and not found.has_answered and self._ignores_its_argument(found):
                break  # every other form would crash or hang alike, and each hang is costly
        best = max(attempts, key=lambda found: found.weight)
        if best.evidence >= Evidence.REACTED or (
            best.way.is_model and best.claim.stage == "solving"
        ):
            return best
        endings = {(f.claim.verdict, f.claim.message, f.claim.output[-200:]) for f in attempts}
        if (len(endings) == 1 and not best.has_answered) or self._ignores_its_argument(best):
            return best._replace(evidence=Evidence.REACTED)  # the form is not why it fails
        return best

    def attempt(self, start: Start, way: Way) -> Attempt:
        way, claim = self.call(way, self.easy)
        found, places = Attempt(Evidence.NONE, start, way, claim), claim.places
        if claim.stage == "loading":
            return found
        if way.kind == "class":  # it is a Solver, which needs no trial
            return found._replace(evidence=Evidence.SOLVED_BOTH)
        if not _solved(claim, self.easy):
            evidence = self._evidence_in_failure(found)
        elif _solved(second := self.call(way, self.harder)[1], self.harder):
            evidence, places = Evidence.SOLVED_BOTH, [p for p in second.places if p in places]
        else:
            evidence = Evidence.SOLVED_ONE
        return Attempt(evidence, start, replace(way, out=places[0] if places else ""), claim)

    def race(self, way: Way) -> float:
        """Its seconds on two puzzles, of which the easier decides among the slow ones."""
        self.supervisor.switch(self.called(way))
        self.supervisor.claim(self.easy, self.race_limit, 1)  # a first call may compile
        seconds = 0.0
        for puzzle in (self.harder, self.hardest):
            claim = self.supervisor.claim(puzzle, self.race_limit, 1)
            if claim.verdict is Verdict.TIMEOUT:
                seconds += self.race_limit
            else:
                seconds += claim.seconds if _solved(claim, puzzle) else math.inf
        return seconds

    def _evidence_in_failure(self, found: Attempt) -> Evidence:
        _, start, way, claim = found
        if claim.verdict is Verdict.TIMEOUT:
            return Evidence.HUNG
        if way.is_model:
            return Evidence.FILLED if self._keeps_its_contract(way, claim) else Evidence.NONE
        # A grid that the solver merely returns may be a copy, in a form that it did not understand.
        if claim.places and (claim.places != ["returned"] or not start.is_the_solver):
            return Evidence.FILLED
        if found.may_be_a_failed_search and (
            claim.is_own_fault or _reaction(claim) != _reaction(self.call(way, self.full)[1])
        ):
            return Evidence.REACTED
        return Evidence.NONE

    def _keeps_its_contract(self, way: Way, claim: Claim) -> bool:
        """A model that accepts a full grid but cannot fill a blank must write blanks otherwise."""
        if claim.verdict is Verdict.UNSOLVABLE:
            return not _solved(self.call(way, self.full)[1], self.full)
        return claim.verdict in (Verdict.SOLVED, Verdict.WRONG, Verdict.UNSUPPORTED)

    def _ignores_its_argument(self, found: Attempt) -> bool:
        """Whether it does just the same with an object that ends the process when looked at."""
        has_run = found.claim.stage == "solving" and found.may_be_a_failed_search
        if not (has_run and found.way.call.endswith("(puzzle)")):
            return False
        probe = replace(found.way, via="argument", layout="tripwire")
        return _reaction(self.call(probe, self.easy)[1]) == _reaction(found.claim)

    def call(self, way: Way, puzzle: Problem[Any]) -> tuple[Way, Claim]:
        """On freshly loaded code, so that no try can spoil another."""
        way = replace(way, tail=way.file not in self.slow_files)
        spec, may_be_demo = self.called(way), way.tail and way.file and not way.is_model
        self.supervisor.switch(
            replace(spec, load_limit=QUICK_LOAD * self.slowness) if may_be_demo else spec
        )
        least = LEAST_PATIENCE * (4 if way.kind == "program" else 1)
        claim = self.supervisor.claim(puzzle, max(self.patience, least) * self.slowness, 1)
        if claim.verdict is Verdict.TIMEOUT and claim.stage == "solving":
            self.patience /= 2
        elif may_be_demo and self.supervisor.load_failure and claim.verdict is not Verdict.CRASHED:
            self.slow_files.add(way.file)
            return self.call(way, puzzle)
        return way, claim


def _solved(claim: Claim, puzzle: Grid) -> bool:
    return claim.verdict is Verdict.SOLVED and any(solves(line, puzzle) for line in claim.solutions)


def _reaction(claim: Claim) -> str:
    """Of an error, its kind and place; not its text, which may quote the puzzle."""
    return claim.reaction if claim.verdict in _ANSWERS else f"{claim.verdict} {claim.cause}"
