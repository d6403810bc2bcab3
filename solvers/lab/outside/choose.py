"""Step 2: find out how to call an outside solver, by trying likely ways on puzzles of our own.

Nothing here is timed or stored as a run. A false `wrong` would be a false grade, so a way that
gives no right answer is used only on evidence that the solver understood the puzzle.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import IntEnum
from textwrap import indent
from time import monotonic
from typing import NamedTuple

from solvers.lab.harness.run import Verdict
from solvers.lab.harness.workers.spec import Claim, SolverSpec, failure_to_load
from solvers.lab.harness.workers.supervisor import Supervisor
from solvers.lab.harness.workers.warm_up import blanked, warm_up_puzzle
from solvers.lab.outside.find.starts import Start
from solvers.lab.outside.run.answers import solves
from solvers.lab.outside.run.models import CONTRACTS
from solvers.lab.outside.run.modules import NotASolver
from solvers.lab.outside.several import calls, runs_several, separate_solvers
from solvers.lab.outside.ways import FILE, Way
from solvers.sudoku.grid import Grid, grid_of
from solvers.sudoku.shapes import Box

BUDGET = 11.0  # seconds for all the ways of one solver
PATIENCE = 3.0  # for one call, which may compile; halved whenever one runs out of it
LEAST_PATIENCE = 0.25
QUICK_LOAD = 2.0  # after which the top level is taken for a slow demonstration
USUAL_START = 0.25  # the longest that a worker takes to start on a machine that suits these limits
RACE_SECONDS = 2.0  # for each of the solvers in one file
MOST_LISTED = 6
NOT_CONNECTED = "not connected"

_ANSWERS = (Verdict.SOLVED, Verdict.UNSOLVABLE, Verdict.WRONG)

# Small work for any search, but singles alone cannot finish it, and a first guess is wrong.
NEEDS_SEARCH = "96.5.42377543...1623....54.629.45.83875..34..14389.6.53164....2.82936....972.136."
# Plain backtracking needs 30,000 nodes for this one and best cell 200, as is usual on `hard`.
NEEDS_A_GOOD_SEARCH = (
    "...47.8...9.....16.....5..253....4.186......9..4.........8....5.8.9..16.1...5...."
)

WRAPPER = """\
def solve(board):  # nine lists of nine numbers; 0 is a blank
    answer = your_solver(board)  # add any other arguments, and convert the board if need be
    return answer  # nine lists of nine numbers, or None if there is no solution"""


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


class Trial:
    def __init__(
        self,
        starts: Sequence[Start],
        called: Callable[[Way], SolverSpec],
        box: Box,
        supervisor: Supervisor,
    ) -> None:
        self.starts, self.called, self.supervisor = starts, called, supervisor
        self.easy, self.full = blanked(box, box[0] * box[1], "trial"), blanked(box, 0, "probe")
        self.harder = grid_of(NEEDS_SEARCH, self.easy) if box == (3, 3) else warm_up_puzzle(box)
        self.hardest = grid_of(NEEDS_A_GOOD_SEARCH, self.easy) if box == (3, 3) else self.harder
        begun = monotonic()
        supervisor.start()
        # A slow or busy machine must not cost anyone their grade, so every limit stretches with it.
        self.slowness = max(1.0, (monotonic() - begun) / USUAL_START)
        self.deadline, self.patience = begun + BUDGET * self.slowness, PATIENCE
        self.race_limit = RACE_SECONDS * self.slowness
        self.slow_files: set[str] = set()

    def connect(self) -> Way | Claim:
        """The way to call it; or why there is none."""
        attempts: list[Attempt] = []
        for start in self.starts:
            if monotonic() < self.deadline and not any(_rules_out(f, start) for f in attempts):
                attempts.append(self._best_way(start))
                if attempts[-1].evidence is Evidence.SOLVED_BOTH:
                    return self._quickest(attempts[-1], attempts)
        blamed = [found for found in attempts if found.evidence and _is_liable(found)]
        if any(f.way.kind == "program" and f.claim.verdict in _ANSWERS for f in attempts):
            # It can run to its end, so it crashed only for being given the puzzle in a wrong way.
            blamed = [found for found in blamed if not _is_bare_crash(found)]
        if not blamed:
            apology = Claim(Verdict.CRASHED, message=self._apology(attempts), cause=NOT_CONNECTED)
            apology.was_denied = any(found.claim.was_denied for found in attempts)
            return failure_to_load(apology)
        best = max(blamed, key=_weight)
        return best.claim if best.claim.stage == "loading" else _settled(best, attempts)

    def _quickest(self, first: Attempt, earlier: list[Attempt]) -> Way:
        """Of `first`, and any other solvers in its file that work."""
        attempts = earlier + self._further_attempts(first, earlier)
        working = [found for found in attempts if found.evidence is Evidence.SOLVED_BOTH]
        starts = [found.start for found in working]
        separate = separate_solvers(starts)
        racers = [found for found in working if found.start in separate]
        if not racers[1:]:
            return _settled(first, attempts)
        seconds = [self._race(found) for found in racers]
        faulty = [found for found, time in zip(racers, seconds, strict=True) if time == math.inf]
        attempts = [
            found._replace(evidence=Evidence.SOLVED_ONE) if found in faulty else found
            for found in attempts
        ]
        # A `solve` that calls the others may need them all, as when one is a fallback.
        is_their_choice = first.start.is_usual and runs_several(first.start, starts)
        if is_their_choice and self._race(first) < min(2 * min(seconds), self.race_limit):
            return _settled(first, attempts)
        return _settled(racers[seconds.index(min(seconds))], attempts)

    def _further_attempts(self, first: Attempt, earlier: list[Attempt]) -> list[Attempt]:
        self.deadline = monotonic() + BUDGET * self.slowness
        attempts = earlier.copy()
        for start in self.starts:
            is_tried = any(
                found.start is start
                or (found.evidence > Evidence.REACTED and _is_same(found, start))
                for found in attempts
            )
            failed = (found for found in attempts if found.evidence < Evidence.SOLVED_BOTH)
            if is_tried or not _is_beside(first, start) or monotonic() > self.deadline:
                continue
            if not any(_rules_out(found, start) for found in failed):
                # One author's solvers mostly take the puzzle in one form.
                ways = sorted(start.ways(), key=lambda way: way.form != first.way.form)
                found = self._tried(start, ways[0])
                if start.is_whole and found.evidence in (Evidence.NONE, Evidence.REACTED):
                    found = self._best_way(start)
                attempts.append(found)
        return attempts[len(earlier) :]

    def _race(self, found: Attempt) -> float:
        """Its seconds on two puzzles. The easier decides among those too slow for the other."""
        self.supervisor.switch(self.called(found.way))
        self.supervisor.claim(self.easy, self.race_limit, 1)  # a first call may compile
        seconds = 0.0
        for puzzle in (self.harder, self.hardest):
            claim = self.supervisor.claim(puzzle, self.race_limit, 1)
            if claim.verdict is Verdict.TIMEOUT:
                seconds += self.race_limit
            else:
                seconds += claim.seconds if _solved(claim, puzzle) else math.inf
        return seconds

    def _best_way(self, start: Start) -> Attempt:
        attempts: list[Attempt] = []
        halfway = (monotonic() + self.deadline) / 2  # the other starts must get their turn
        end = self.deadline if start is self.starts[-1] else halfway
        is_deaf = False
        for way in start.ways():
            attempts.append(found := self._tried(start, way))
            if found.evidence >= Evidence.SOLVED_ONE or found.claim.cause == NotASolver.__name__:
                return found
            if len(attempts) == 1 and found.claim.verdict not in _ANSWERS:
                is_deaf = self._is_deaf(found)  # asked early, since each hang is costly
            if is_deaf or found.claim.stage == "loading" or monotonic() > end:
                break
        best = max(attempts, key=_weight)
        endings = {(f.claim.verdict, f.claim.message, f.claim.output[-200:]) for f in attempts}
        always_fails = len(endings) == 1 and best.claim.verdict not in _ANSWERS
        if best.way.is_model and best.claim.stage == "solving":
            return best
        if best.evidence < Evidence.REACTED and (always_fails or self._is_deaf(best)):
            return best._replace(evidence=Evidence.REACTED)
        return best

    def _is_deaf(self, found: Attempt) -> bool:
        """Whether it never looks at its argument, so that the form cannot be to blame."""
        way, has_loaded = found.way, found.claim.stage == "solving"
        is_suspect = has_loaded and _can_be_blamed(found.start, found.claim)
        if not (is_suspect and way.call.endswith("(puzzle)")):
            return False
        probe = replace(way, via="argument", layout="tripwire")
        return _reaction(self._call(probe, self.easy)[1]) == _reaction(found.claim)

    def _tried(self, start: Start, way: Way) -> Attempt:
        way, claim = self._call(way, self.easy)
        if claim.stage == "loading":
            return Attempt(Evidence.NONE, start, way, claim)
        if way.kind == "class":  # it is a Solver, which needs no trial
            return Attempt(Evidence.SOLVED_BOTH, start, way, claim)
        evidence, places = Evidence.NONE, claim.places
        if _solved(claim, self.easy):
            evidence, (_, second) = Evidence.SOLVED_ONE, self._call(way, self.harder)
            if _solved(second, self.harder):
                evidence = Evidence.SOLVED_BOTH
                places = [place for place in second.places if place in places] or [""]
        elif claim.verdict is Verdict.TIMEOUT:
            evidence = Evidence.HUNG
        elif way.is_model:
            evidence = Evidence.FILLED if self._is_in_contract(way, claim) else Evidence.NONE
        elif places and (places != ["returned"] or not start.is_liable):
            evidence = Evidence.FILLED
        elif _can_be_blamed(start, claim) and (
            claim.is_own_fault or _reaction(claim) != _reaction(self._call(way, self.full)[1])
        ):
            evidence = Evidence.REACTED
        return Attempt(evidence, start, replace(way, out=places[0] if places else ""), claim)

    def _is_in_contract(self, way: Way, claim: Claim) -> bool:
        """A model that accepts a full grid but cannot fill a blank must write blanks otherwise."""
        if claim.verdict is Verdict.UNSOLVABLE:
            return not _solved(self._call(way, self.full)[1], self.full)
        return claim.verdict in (Verdict.SOLVED, Verdict.WRONG, Verdict.UNSUPPORTED)

    def _call(self, way: Way, puzzle: Grid) -> tuple[Way, Claim]:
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
            return self._call(way, puzzle)
        return way, claim

    def _apology(self, attempts: list[Attempt]) -> str:
        lines = ["it could not be connected: no way of calling it solved a nearly full puzzle."]
        for _, start, way, claim in attempts[:MOST_LISTED]:
            forms = f"{len(start.forms)} forms, such as " if len(start.forms) > 1 else ""
            given = "" if way.is_model else f" with {forms}{way.intake}"
            lines.append(f"Tried {way.start}{given}: {_gist(claim)}")
        if left_out := len(self.starts) - len(attempts[:MOST_LISTED]):
            lines.append(f"There are {left_out} more places to start, not listed here.")
        if not attempts:
            lines = ["it could not be connected: it has no evident entry point."]
        if models := {start.way.kind for start in self.starts if start.way.is_model}:
            lines += [CONTRACTS[kind] for kind in sorted(models)]
        elif any(start.way.file or start.way.entry for start in self.starts) or not attempts:
            lines += ["Add a function like this to a Python file:", indent(WRAPPER, "  ")]
        else:
            lines.append("It should take the puzzle as one line, and print the solution.")
        return "\n".join(lines)


def _can_be_blamed(start: Start, claim: Claim) -> bool:
    """A False from something like `is_valid` does not say that the puzzle has no solution.

    Nor does a program's silence.
    """
    is_bare_denial = claim.verdict in _ANSWERS and not claim.places
    return start.is_liable and (start.is_whole or not is_bare_denial)


def _solved(claim: Claim, puzzle: Grid) -> bool:
    return claim.verdict is Verdict.SOLVED and any(solves(line, puzzle) for line in claim.solutions)


def _reaction(claim: Claim) -> str:
    """Of an error, its kind and place; not its text, which may quote the puzzle."""
    return claim.reaction if claim.verdict in _ANSWERS else f"{claim.verdict} {claim.cause}"


def _weight(found: Attempt) -> Evidence:
    """A wrong form can bring about a crash as well as a hang, so neither outweighs the other."""
    is_weak = found.evidence is Evidence.REACTED and found.claim.verdict not in _ANSWERS
    return Evidence.HUNG if is_weak else found.evidence


def _gist(claim: Claim) -> str:
    if claim.verdict is Verdict.SOLVED and not claim.message:
        return "it gave a grid that has nothing to do with the puzzle"
    said = claim.message.splitlines()[:2]
    said += claim.output.splitlines()[-1:] if claim.exit_status else []
    silent = "it did not end" if claim.verdict is Verdict.TIMEOUT else "it gave no answer"
    return "; ".join(line.strip()[:160] for line in said) or silent


def _is_liable(found: Attempt) -> bool:
    """A program has no name to go by, so it must at least have read the puzzle."""
    is_script = found.way.kind == "program" and found.way.file
    return found.start.is_liable and not (is_script and _weight(found) is Evidence.HUNG)


def _is_bare_crash(found: Attempt) -> bool:
    return found.way.kind == "program" and bool(found.claim.exit_status) and not found.claim.places


def _rules_out(found: Attempt, start: Start) -> bool:
    """A faulty solver is not excused by a sound helper. Code that calls it may still mend it."""
    suspect = found.start
    if (
        _is_same(found, start) and found.evidence is Evidence.SOLVED_ONE
    ):  # it is known how this takes a puzzle
        return True
    is_as_likely = start.rank.merit <= suspect.rank.merit  # so it may well be the real solver
    if is_as_likely or not _is_liable(found) or suspect.name in start.reaches:
        return False
    if start.name in suspect.reaches:
        return found.evidence >= (Evidence.REACTED if suspect.is_usual else Evidence.FILLED)
    if _is_beside(found, start) and start.is_named_as_a_solver:
        return False
    # Beside a function with the usual name, one that has nothing to do with it is a leftover.
    is_leftover = start.name and not suspect.way.make and start.way.file == suspect.way.file
    is_faulty = found.evidence >= Evidence.REACTED or bool(is_leftover)
    return suspect.is_usual and is_faulty and found.evidence < Evidence.SOLVED_ONE


def _is_same(found: Attempt, start: Start) -> bool:
    return (start.way.file, start.way.entry) == (found.way.file, found.way.entry)


def _is_beside(found: Attempt, start: Start) -> bool:
    """Whether both are functions, or both are `Solver`s, of one file."""
    is_alike = (start.way.file, start.way.kind) == (found.way.file, found.way.kind)
    return is_alike and bool(start.way.entry and found.way.entry)


def _with_others(chosen: Attempt, attempts: list[Attempt]) -> Way:
    """Its way, naming the others in its file that work, or that evidently try to."""
    beside = [found for found in attempts if _is_beside(chosen, found.start)]
    working = [found.start for found in beside if found.evidence is Evidence.SOLVED_BOTH]
    tried = [found.start for found in beside if found.evidence and found.start.is_whole]
    # One that fails around a working solver is most likely its window or its menu.
    failing = [start for start in tried if not any(calls(start, other) for other in working)]
    starts = separate_solvers(working + [start for start in failing if start not in working])
    starts += [
        found.start for found in beside if found.start.is_usual and found.start not in working
    ]
    works = {start.way.entry for start in working}
    others = tuple(dict.fromkeys(s.way.entry for s in starts if not _is_same(chosen, s)))
    return replace(chosen.way, others=others, failing=tuple(n for n in others if n not in works))


def _settled(chosen: Attempt, attempts: list[Attempt]) -> Way:
    """A command runs in the user's folder, unless it answers with a file that it leaves there."""
    way = _with_others(chosen, attempts)
    is_command = way.kind == "program" and not way.file
    return replace(way, apart=way.apart and way.out.startswith(FILE)) if is_command else way
