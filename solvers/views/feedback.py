"""A page for the author of each added solver. It names no other solver, so it can be handed on."""

import os
import re
import shutil
from pathlib import PurePath
from typing import Any, get_args

from solvers._platform import join_command, split_command
from solvers.harness.run import FAILED, UNANSWERED, Run, complexity
from solvers.harness.scoring.findings import Findings
from solvers.outside.ways import Kind, Way, of_kind, way_of
from solvers.views import words
from solvers.views.cautions import remarks
from solvers.views.failures import Failure, failure_of
from solvers.views.pages import render
from solvers.views.text import duration, inline, needs_box

MOST_EARLIER = 5  # puzzles that are run first, to bring about a failure which depends on them


def feedback_paths(findings: Findings) -> dict[str, str]:
    """File names that are safe, and distinct even where case is ignored."""
    paths: dict[str, str] = {}
    for solver in of_kind(findings.manifest, *get_args(Kind)):
        stem = re.sub(r"[^\w-]", "_", solver)[:60]
        while f"feedback/{stem}.html".casefold() in map(str.casefold, paths.values()):
            stem += "_"
        paths[solver] = f"feedback/{stem}.html"
    return paths


def feedback_page(findings: Findings, solver: str) -> str:
    runs = [run for run in findings.runs if run.solver == solver]
    failed = [run for run in runs if run.verdict in FAILED]
    late = [run for run in runs if run.verdict in UNANSWERED]
    smallest = min(failed or late, key=complexity, default=None)
    failure = failure_of(findings, smallest) if smallest else None
    return render(
        "feedback.html",
        solver=solver,
        scope=words.scope(findings),
        tally=words.tally(runs),
        places=[
            (ranking.title, score.rank, len(ranking.scores), duration(score.par2))
            for ranking in findings.rankings
            for score in ranking.scores
            if score.name == solver and score.par2 is not None
        ],
        remark=remarks(findings).get(solver),
        way=way_of(findings.manifest, solver),
        failure=failure,
        after_others=smallest and smallest.depends_on_earlier,
        command=failure and _command(findings, failure, runs),
    )


def _command(findings: Findings, failure: Failure, runs: list[Run]) -> str | None:
    """None for a solver that was passed from Python."""
    run, settings = failure.run, findings.settings
    given = findings.manifest.solvers[run.solver]
    if not isinstance(given.get("add"), str):
        return None
    spec = _own_spec(given, way_of(findings.manifest, run.solver))
    options = ["--solvers", "csp" if failure.puzzle.rules else "propagation", "--add", spec]
    options += ["--takes", str(given["takes"])] if given.get("takes") else []
    options += ["--timeout", f"{settings.timeout:g}", "--memory", str(settings.memory)]
    options += ["--check-unique"] * settings.check_unique
    earlier = runs[: runs.index(run)] if run.depends_on_earlier else []
    grids = [failure_of(findings, each).puzzle for each in earlier[-MOST_EARLIER:]]
    # One --box would hold for all the puzzles.
    puzzles = [inline(each) for each in grids if not (needs_box(each) or needs_box(failure.puzzle))]
    return " ".join(
        ["sudoku-solvers compare", *puzzles, inline(failure.puzzle), join_command(options)]
    )


def _own_spec(given: dict[str, Any], way: Way | None) -> str:
    """As its author would add it, in a folder that holds only their own files."""
    if given.get("kind") == "program":
        program, *rest = split_command(given["add"].removeprefix("cmd:"))
        names = [PurePath(part).name if os.path.isfile(part) else part for part in (program, *rest)]
        is_own = os.path.dirname(program) and not shutil.which(names[0])
        return "cmd:" + join_command(["./" * bool(is_own) + names[0], *names[1:]])
    entry = given.get("entry") or ("entry" not in given and way and way.entry)
    suffix = f":{entry}" if entry else ""
    place = given["add"].removesuffix(suffix)
    file = way.file if way else given.get("file")
    return f"{file or PurePath(place).name}{suffix}"
