"""Failed runs, ready to draw."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from solvers.errors import PuzzleError
from solvers.lab.harness.run import UNANSWERED, Run, Verdict
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.views.text import duration
from solvers.sudoku.grid import Grid, grid_of

MOST_EXAMPLES = 3  # for each solver


class Failure(NamedTuple):
    """A failed run, ready to draw."""

    run: Run
    puzzle: Grid | None  # a model is not drawn
    answer: Grid | None
    cells: set[int]  # those that the message names
    note: str = ""  # what its author may not know

    @property
    def answer_is(self) -> str:
        return "lost solution" if self.run.lost else "answer"

    @property
    def was_reached(self) -> bool:
        """A failure to load is not the puzzle's doing."""
        return self.run.stage == "solving"


def failure_of(findings: Findings, run: Run) -> Failure:
    if not (like := findings.grids.get(run.puzzle)):
        return Failure(run, None, None, set(), _note(findings, run))

    def grid(line: str) -> Grid | None:
        try:
            return grid_of(line, like)
        except PuzzleError:
            return None

    puzzle = grid(run.grid) or like
    if run.verdict in UNANSWERED and (cause := puzzle.clash()):
        advice = f"the givens clash, which is worth checking before a search: {cause.message}"
        message = f"{advice}; {run.message}" if run.message else advice
        run = replace(run, message=message, cells=cause.cells)
    faulty = [line for line in run.solutions if puzzle.fault(puzzle.values_in(line))]
    shown = [run.lost] if run.lost else faulty or run.solutions
    answer = grid(shown[0]) if shown and run.verdict not in UNANSWERED else None
    return Failure(run, puzzle, answer, set(run.cells), _note(findings, run))


def _note(findings: Findings, run: Run) -> str:
    verdicts = {other.verdict for other in findings.runs if other.puzzle == run.puzzle}
    notes = []
    if run.stage == "solving" and verdicts & {Verdict.UNSOLVABLE, Verdict.INVALID}:
        notes.append(f"This {findings.noun} has no solution, and a solver should say so.")
    if run.objective is not None and run.verdict is not Verdict.WRONG:
        best = findings.best[run.puzzle]
        other = "no run did better" if run.objective == best else f"another run found {best:,}"
        notes.append(f"Its best value was {run.objective:,}, which it did not prove; {other}.")
    if run.verdict is Verdict.TIMEOUT:
        limit = f"the limit is {duration(findings.limit)}"
        if run.solutions:
            notes.append(f"It answered, but took {duration(run.seconds)}, and {limit}.")
        else:
            notes.append(f"It was stopped after {duration(run.seconds)} with no answer; {limit}.")
    return " ".join(notes)


def failures_by_solver(findings: Findings) -> dict[str, list[Run]]:
    """Each solver's failed runs, wrong answers first."""
    runs = defaultdict(list)
    for run in sorted(findings.failures, key=lambda run: run.verdict != "wrong"):
        runs[run.solver].append(run)
    return runs


def examples(findings: Findings) -> Iterator[tuple[str, int, list[Failure]]]:
    """Each solver that failed, how often, and the simplest run of each kind of failure."""
    for solver, runs in failures_by_solver(findings).items():
        kinds = defaultdict(list)
        for run in runs:
            kinds[run.verdict, run.cause, run.depends_on_earlier].append(run)
        simplest = [findings.simplest(alike) for alike in kinds.values()][:MOST_EXAMPLES]
        yield solver, len(runs), [failure_of(findings, run) for run in simplest]
