"""A page for the author of each added solver. It names no other solver, so it can be handed on."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import get_args

from solvers.lab.harness.run import FAILED, RIGHT, UNANSWERED, Run, Verdict
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.quality import shortfall
from solvers.lab.outside.ways import SUFFIXES, Kind, of_kind, way_of
from solvers.lab.puzzles.stock import names_a_file
from solvers.lab.system import join_command
from solvers.lab.views import conclusions, quality, sentences
from solvers.lab.views.cautions import progress, remarks
from solvers.lab.views.commands import authors_spec, replay_of_loss
from solvers.lab.views.failures import Failure, failure_of
from solvers.lab.views.pages import render
from solvers.lab.views.text import file_name, inline, needs_box
from solvers.sudoku.grid import Grid

MOST_EARLIER = 5  # puzzles that are run first, to bring about a failure which depends on them
# From a root to the last separator. A folder's name may hold spaces, but not end with one.
_FOLDERS = re.compile(
    r"""(?<![\w.)\]/\\])(?:/|[A-Z]:[/\\]+)(?:[^\s/\\"':,]+(?: [^\s/\\"':,]+){0,4}[/\\]+)+"""
)


def feedback_paths(findings: Findings) -> dict[str, str]:
    taken = set[str]()
    solvers = of_kind(findings.manifest, *get_args(Kind))
    return {
        name: f"feedback/{file_name(_without_paths(name), '_', taken)}.html" for name in solvers
    }


def feedback_page(findings: Findings, solver: str) -> str:
    runs = [run for run in findings.runs if run.solver == solver]
    verdicts = {run.verdict for run in runs} - {Verdict.UNSUPPORTED}
    failed = [run for run in runs if run.verdict in FAILED]
    smallest = findings.simplest(failed) if failed else _plainly_late(findings, runs)
    failure = failure_of(findings, smallest) if smallest else None
    grids = _to_run(findings, failure, runs) if failure else []
    command = failure and _command(findings, failure, grids)
    return render(
        "feedback.html",
        solver=_without_paths(solver),
        unfinished=" ".join(progress(findings)),
        left_out=sentences.left_out(findings),
        scope=sentences.scope(findings),
        tally=sentences.tally(runs),
        places=list(_places(findings, solver)),
        remark=_without_paths(remarks(findings).get(solver, "")),
        way=way_of(findings.manifest, solver),
        failure=failure and _for_its_author(failure),
        has_a_file=smallest and names_a_file(findings.instances[smallest.puzzle]),
        after_others=smallest and smallest.depends_on_earlier,
        replay=_without_paths(_replay(findings, failure)) if failure and command else "",
        command=command and _without_paths(command),
        file="".join(f"{grid.json_line()}\n" for grid in grids).encode() * _need_a_file(grids),
        refusals=sorted({run.message for run in runs if run.verdict == "unsupported"}),
        was_wrong=solver in findings.wrong,
        is_right=bool(verdicts) and verdicts <= RIGHT,
    )


def _places(findings: Findings, solver: str) -> Iterator[str]:
    """Where it stands in each ranking that it is in, and how good its answers were."""
    yield from filter(None, (quality.standing(each, solver) for each in findings.qualities))
    for ranking in findings.rankings:
        if score := next((each for each in ranking.ranked if each.name == solver), None):
            yield conclusions.place(ranking, score)


def _for_its_author(failure: Failure) -> Failure:
    run = failure.run
    texts = {key: _without_paths(getattr(run, key)) for key in ("solver", "message", "output")}
    return failure._replace(run=replace(run, **texts))  # type: ignore[arg-type]


def _without_paths(text: str) -> str:
    """Of each absolute path, keep only the last name: the rest is about the grader's machine."""
    return _FOLDERS.sub("", text)


def _plainly_late(findings: Findings, runs: list[Run]) -> Run | None:
    """One that never finished; or else the poorest or slowest: a near miss may pass next time."""

    def badness(run: Run) -> tuple[int, float]:
        return shortfall(run, findings.best) or 0, run.seconds

    late = [run for run in runs if run.verdict in UNANSWERED]
    finished = {(run.puzzle, run.variant) for run in runs if run.solutions or run.verdict in RIGHT}
    never = [run for run in late if (run.puzzle, run.variant) not in finished]
    return findings.simplest(never) if never else max(late, key=badness, default=None)


def _to_run(findings: Findings, failure: Failure, runs: list[Run]) -> list[Grid]:
    earlier = runs[: runs.index(failure.run)] if failure.run.depends_on_earlier else []
    grids = [failure_of(findings, each).puzzle for each in earlier[-MOST_EARLIER:]]
    return list(filter(None, [*grids, failure.puzzle])) if failure.puzzle else []


def _need_a_file(grids: list[Grid]) -> bool:
    """No shell takes rules on a command line, and one --box would hold for all the puzzles."""
    return any(grid.rules or (grids[1:] and needs_box(grid)) for grid in grids)


def _replay(findings: Findings, failure: Failure) -> str:
    solver, manifest = failure.run.solver, findings.manifest
    spec = authors_spec(solver, manifest.solvers[solver], way_of(manifest, solver))
    return replay_of_loss(findings, failure.run, spec)


def _command(findings: Findings, failure: Failure, grids: list[Grid]) -> str | None:
    """None for a solver or a model that was passed from Python, or a folder with no solver."""
    run, settings = failure.run, findings.settings
    given = findings.manifest.solvers[run.solver]
    is_empty_folder = given.get("file", "") is None and not str(given.get("add")).endswith(SUFFIXES)
    if not isinstance(given.get("add"), str) or is_empty_folder:
        return None
    spec = authors_spec(run.solver, given, way_of(findings.manifest, run.solver))
    source = [PurePath(word).name for word in findings.instances[run.puzzle].source]
    is_classic = grids and not grids[-1].rules
    options = ["--solvers", "propagation" if is_classic else "csp", "--add", spec]
    options += ["--takes", str(given["takes"])] if given.get("takes") else []
    options += ["--timeout", f"{settings.timeout:g}", "--memory", str(settings.memory)]
    options += ["--check-unique"] if settings.check_unique else []
    options += ["--all-solutions"] if settings.all_solutions else []
    if source and settings.shuffle:  # a grid is written out as it was shuffled
        options += ["--shuffle", str(run.variant + 1), "--seed", str(settings.seed)]
    puzzles = ["puzzle.json"] if _need_a_file(grids) else list(map(inline, grids))
    if not (puzzles or source):
        return None
    return " ".join(["sudoku-solvers compare", *puzzles, join_command([*source, *options])])
