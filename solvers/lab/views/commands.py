"""How a command names a solver of a comparison again, and the replay of a lost solution."""

import os
import shutil
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from solvers.lab.harness.run import Run
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.outside.ways import SUFFIXES, Way, way_of
from solvers.lab.system import join_command, split_command
from solvers.lab.views.text import inline
from solvers.sudoku.grid import grid_of

HERE = PurePath()


def replay_of_loss(findings: Findings, run: Run, spec: str | None = None) -> str:
    """Empty unless the step is known, and a command can name the solver and the problem."""
    like, source = findings.grids.get(run.puzzle), findings.instances[run.puzzle].source
    if spec:  # for its author, who has none of our folders
        source = tuple(PurePath(word).name for word in source)
    spec = spec or (spec_from(findings, run.solver, HERE) if run.step else None)
    if not (run.step and spec and (source or like)):
        return ""
    named = ["--solvers", "", "--add", spec] if "," in spec else ["--solvers", spec]
    listing = [] if run.puzzle in findings.objectives else ["--all-solutions"]
    options = [*named, *listing, "--max-steps", str(run.step)]
    if like:  # as it was shuffled
        grid = grid_of(run.grid, like)
        problem = join_command([grid.json_line()]) if grid.rules else inline(grid)
    else:
        problem = join_command(source)
        if findings.settings.shuffle:
            options += ["--variant", str(run.variant), "--seed", str(findings.settings.seed)]
    return f"sudoku-solvers explain {problem} {join_command(options)} --out replay.html"


def spec_from(findings: Findings, solver: str, folder: PurePath) -> str | None:
    """What adds just this solver, in a command that is run in that folder."""
    given, way = findings.manifest.solvers[solver], way_of(findings.manifest, solver)
    if not (way and isinstance(spec := given.get("add"), str)):
        return None
    if way.kind == "program" and not way.file:
        return spec
    place = PurePath(spec.removesuffix(f":{way.entry}"))
    file = (place.parent if place.suffix in SUFFIXES else place) / way.file
    if way.file and not file.is_absolute():
        with suppress(ValueError):  # on Windows, the folder may be on another drive
            file = PurePath(os.path.relpath(file, folder))
    return f"{file}:{way.entry}" if way.entry else str(file)


def authors_spec(name: str, given: dict[str, Any], way: Way | None) -> str:
    """As its author would add it, in a folder that holds only their own files."""
    if given.get("kind") == "program":
        program, *rest = split_command(given["add"].removeprefix("cmd:"))
        names = [PurePath(part).name if os.path.isfile(part) else part for part in (program, *rest)]
        is_own = os.path.dirname(program) and not shutil.which(names[0])
        return "cmd:" + join_command([("./" if is_own else "") + names[0], *names[1:]])
    entry = given.get("entry") or (way and (way.others or "entry" not in given) and way.entry)
    suffix = f":{entry}" if entry else ""
    place = given["add"].removesuffix(suffix)
    file = way.file if way else given.get("file")
    # A folder such as ann/src, which is all that ann holds, was added in the place of ann.
    parts = PurePath(place).parts[::-1]
    inner = parts[: parts.index(name)] if name in parts and not place.endswith(SUFFIXES) else ()
    return PurePath(*reversed(inner), file or parts[0]).as_posix() + suffix
