"""A page for the author of each added solver. It names no other solver, so it can be handed on."""

import re
import shlex
from collections import Counter

from solvers.harness.run import FAILED, RIGHT, UNANSWERED, Run
from solvers.harness.scoring.findings import Findings
from solvers.views import words
from solvers.views.pages import render
from solvers.views.tables import Failure, failure_of
from solvers.views.text import duration, inline


def feedback_paths(findings: Findings) -> dict[str, str]:
    """File names that are safe, and distinct even where case is ignored."""
    paths: dict[str, str] = {}
    for solver in findings.manifest.of_kind("class", "function", "program"):
        stem = re.sub(r"[^\w-]", "_", solver)[:60]
        while f"feedback/{stem}.html".casefold() in map(str.casefold, paths.values()):
            stem += "_"
        paths[solver] = f"feedback/{stem}.html"
    return paths


def feedback_page(findings: Findings, solver: str) -> str:
    runs = [run for run in findings.runs if run.solver == solver]
    failed = [run for run in runs if run.verdict in FAILED]
    late = [run for run in runs if run.verdict in UNANSWERED]
    smallest = min(failed or late, key=_size, default=None)
    failure = failure_of(findings, smallest) if smallest else None
    return render(
        "feedback.html",
        solver=solver,
        scope=words.scope(findings),
        runs=len(runs),
        right=sum(run.verdict in RIGHT for run in runs),
        verdicts=Counter(run.verdict for run in runs).most_common(),
        places=[
            (ranking.title, score.rank, len(ranking.scores), duration(score.par2))
            for ranking in findings.rankings
            for score in ranking.scores
            if score.name == solver and score.par2 is not None
        ],
        remark=words.remarks(findings).get(solver),
        failure=failure,
        command=failure and _command(findings, failure),
    )


def _size(run: Run) -> tuple[int, int]:
    return len(run.grid), run.grid.count(".")


def _command(findings: Findings, failure: Failure) -> str | None:
    """None for a solver that was passed from Python."""
    given, settings = findings.manifest.solvers[failure.run.solver], findings.settings
    if not isinstance(given.get("add"), str):
        return None
    options = ["--solvers", "csp" if failure.puzzle.rules else "propagation", "--add", given["add"]]
    options += ["--takes", str(given["takes"])] if given.get("takes") else []
    options += ["--timeout", f"{settings.timeout:g}", "--memory", str(settings.memory)]
    options += ["--check-unique"] * settings.check_unique
    return f"sudoku-solvers compare {inline(failure.puzzle)} {shlex.join(options)}"
