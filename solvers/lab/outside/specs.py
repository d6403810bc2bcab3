"""From what a user names with `--add` to solvers. None of their code is run to do so."""

import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib.machinery import PathFinder
from itertools import product
from pathlib import Path
from typing import Any

from solvers.core.options import options_of
from solvers.core.solver import Solver
from solvers.errors import UsageError, choices, warn
from solvers.lab.harness import PACKAGE
from solvers.lab.harness.run import Verdict
from solvers.lab.harness.store.fingerprints import (
    fingerprint,
    fingerprint_of,
    fingerprint_of_behaviour,
)
from solvers.lab.harness.workers.confinement import Confinement
from solvers.lab.harness.workers.spec import (
    Adapter,
    Claim,
    SolverSpec,
    failure_to_load,
    pickled,
    spec_for,
)
from solvers.lab.outside.added import AddedSpec
from solvers.lab.outside.find.files import file_in_class, lone_file, subfolder, visible
from solvers.lab.outside.find.starts import Rank, Start, forms_for, starts_in
from solvers.lab.outside.forms import RARE_BLANKS, TAKES
from solvers.lab.outside.run.modules import FUNCTION, function_adapter, module_adapter
from solvers.lab.outside.run.programs import ProgramAdapter
from solvers.lab.outside.ways import MODELS, SUFFIXES, Via, Way
from solvers.lab.system import program_named, split_command

Addable = str | os.PathLike[str] | Callable[..., Any]

_ENTRY = re.compile(r"(.+):([^\W\d][\w.]*)")


def is_spec(text: str) -> bool:
    return bool(re.search(r"[:/\\]", text)) or text.endswith(SUFFIXES) or os.path.isdir(text)


def is_defined(spec: str) -> bool:
    """Whether a spec leads to something that could be added."""
    try:
        return bool(added_by(spec, None))
    except UsageError:
        return False


def added_by(spec: Addable, takes: str | None, *, trust: bool = False) -> list[AddedSpec]:
    if takes is not None and takes not in TAKES:
        raise UsageError(f"unknown form {takes!r} for --takes: {choices(takes, TAKES)}")
    if callable(spec):
        return [_callable(spec, takes)]
    text = os.fspath(spec)
    if text.startswith("cmd:"):
        return [_program(text, takes)]
    named = None if os.path.exists(text) else _ENTRY.fullmatch(text)
    place, entry = named.groups() if named else (text, "")
    if os.path.isdir(place):
        return list(_class_folder(Path(place), entry, takes, trust))
    if os.path.isfile(place):
        return [_file(Path(place), entry, takes, trust)]
    return [_module(place, entry, takes)]


def own_solver(solver: Solver, *, is_built_in: bool) -> SolverSpec:
    """A `Solver` of the caller's own, or one of ours with a function of theirs as an option."""
    spec = spec_for(solver)
    settings = {**spec.settings, "kind": "class", "source": fingerprint_of(type(solver))}
    for key, value in options_of(solver).items():
        if callable(value):
            settings[key] = f"function {fingerprint_of_behaviour(value)}"
    # The source of our own class changes with each release, which must not keep a folder shut.
    unchecked = ("source",) if is_built_in else ()
    return replace(spec, settings=settings, contained=True, unchecked=unchecked)


def _callable(function: Callable[..., Any], takes: str | None) -> AddedSpec:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    settings = {"kind": "function", "takes": takes, "source": fingerprint_of(function)}
    way = Way(kind="function", call=f"{FUNCTION}(puzzle)")
    start = Start(way, forms_for(way, takes, list(RARE_BLANKS)), is_usual=True)
    # Pickled at once: a way may be tried on another machine, and the function may change later.
    load = partial(function_adapter, pickled(function, name, [function]))
    return AddedSpec(name, b"", settings, starts=[start], load=load, apart=False)


def _program(spec: str, takes: str | None) -> AddedSpec:
    try:
        arguments = split_command(spec.removeprefix("cmd:"))
    except ValueError as error:
        raise UsageError(f"--add {spec}: {error}") from None
    if not arguments or not (program := program_named(arguments[0])):
        raise UsageError(f"--add {spec}: no such program, or it is not executable")
    files = [Path(part) for part in arguments[1:] if os.path.isfile(part)]
    scripts = [file for file in files if file.suffix not in (".txt", ".csv", ".json", "")]
    name = (scripts or [Path(program)])[0].stem  # `python mine.py` is mine, not python
    settings = {
        "kind": "program",
        "add": spec,
        "takes": takes,
        "source": fingerprint([Path(program), *files]),
    }
    named: list[Via] = ["argument"] if "{puzzle}" in spec else ["path"] if "{input}" in spec else []
    vias: list[Via] = named or ["stdin", "argument", "path"]
    # First in its scratch folder, in case it writes a file; then in the user's, which it may need.
    starts = [
        Start(
            way,
            forms_for(way, takes, []),
            reaches=frozenset([""]),
            rank=Rank(is_second_hand=not apart),
        )
        for apart, via in product((True, False), vias)
        for way in [Way(kind="program", via=via, apart=apart)]
    ]
    load = partial(ProgramAdapter, [os.path.abspath(program), *arguments[1:]], folder=os.getcwd())
    return AddedSpec(name, b"", settings, starts=starts, load=load, other_names=[f"cmd:{name}"])


def _file(file: Path, entry: str, takes: str | None, trust: bool) -> AddedSpec:
    if file.suffix not in SUFFIXES:
        raise UsageError(
            f"--add {file}: not a {' or '.join(SUFFIXES)} file; a program is added as cmd:PROGRAM"
        )
    return _unless_unreadable(partial(_named_alone, file, entry, takes, trust), file.stem, file)


def _named_alone(file: Path, entry: str, takes: str | None, trust: bool) -> AddedSpec:
    submission = replace(lone_file(file), in_place=trust)
    starts = starts_in(file.parent, [Path(file.name)], entry, takes)
    if not (
        entry
        or any(start.is_usual or start.way.kind in ("class", *MODELS.values()) for start in starts)
    ):
        starts = starts_in(file.parent, submission.sources, entry, takes)  # it may be in a helper
    _check(file, starts, entry, file)
    sources = [file.parent / each for each in submission.sources]
    added = _added(file.stem, file, entry, takes, sources, starts, submission.adapter)
    confinement = None if trust else Confinement(submission.readable)
    return replace(added, confinement=confinement)


def _unless_unreadable(read: Callable[[], AddedSpec], name: str, place: Path) -> AddedSpec:
    """Whatever goes wrong in reading one submission is its own failure, and stops no other."""
    try:
        return read()
    except UsageError:
        raise
    except Exception as error:
        cause = type(error).__name__
        claim = Claim(
            Verdict.CRASHED, message=f"it could not be read: {cause}: {error}", cause=cause
        )
        added = _added(name, place, "", None, [place], [], file_in_class(place).adapter)
        return replace(added, failure=failure_to_load(claim))


def _module(name: str, entry: str, takes: str | None) -> AddedSpec:
    origin, folders = None, [os.getcwd(), *sys.path, str(PACKAGE.parent)]
    if re.fullmatch(r"\w+(\.\w+)*", name):
        for part in name.split("."):
            found = PathFinder.find_spec(part, folders)  # unlike an import, this runs nothing
            origin = found and found.origin
            folders = list((found and found.submodule_search_locations) or ())
    if not origin:
        raise UsageError(f"--add {name}: no such file, folder or module")
    file = Path(origin)
    starts = [
        replace(start, way=replace(start.way, file=""))
        for start in starts_in(file.parent, [Path(file.name)], entry, takes)
        if start.way.kind != "program" and start.way.via != "board"
    ]
    _check(name, starts, entry, file)
    load = partial(module_adapter, name, Path.cwd())
    added = _added(name.rpartition(".")[2], name, entry, takes, [file], starts, load)
    if file.is_relative_to(PACKAGE):  # as for our own classes: it may change with each release
        added = replace(added, unchecked=("source",))
    return added


def _check(place: Path | str, starts: list[Start], entry: str, file: Path) -> None:
    if starts:
        return
    others = starts_in(file.parent, [Path(file.name)], "", None)
    names = dict.fromkeys(f"{file.name}:{each.way.entry}" for each in others if each.way.entry)
    problem = f"it does not define {entry}" if entry else "no evident entry point"
    advice = f"name one of {', '.join(names)}" if names else "define solve(board) or solve(model)"
    raise UsageError(f"--add {place}: {problem}; {advice}")


def _class_folder(folder: Path, entry: str, takes: str | None, trust: bool) -> Iterator[AddedSpec]:
    """A submission that cannot be used still enters, so that its author is told why."""
    members = [path for path in visible(folder) if os.path.isdir(path) or path.suffix in SUFFIXES]
    if not members:
        raise UsageError(f"--add {folder}: it holds no solver's file and no subfolder")
    for member in members:
        name = member.name if os.path.isdir(member) else member.stem
        read = partial(_member, name, member, entry, takes, trust)
        yield replace(_unless_unreadable(read, name, member), is_of_a_class=True)
    if left := [path.name for path in visible(folder) if path not in members]:
        warn(
            f"Warning: not added from {folder}, as --add takes no such files: {', '.join(left)}. "
            "Data belongs in its author's subfolder, and a program in another language is added "
            "as cmd:PROGRAM."
        )


def _member(name: str, member: Path, entry: str, takes: str | None, trust: bool) -> AddedSpec:
    if os.path.isfile(member):
        submission, sources, place = file_in_class(member), [member], member
    else:
        submission = subfolder(member)
        sources = [path for path in submission.folder.glob("**/*") if path.suffix in SUFFIXES]
        place = member / submission.folder.relative_to(member.absolute())
    starts = starts_in(submission.folder, submission.sources, entry, takes)
    added = _added(name, place, entry, takes, sources, starts, submission.adapter)
    confinement = None if trust else Confinement(submission.readable, member.parent.absolute())
    return replace(added, folder=submission.folder, confinement=confinement)


def _added(
    name: str,
    place: Path | str,
    entry: str,
    takes: str | None,
    sources: Iterable[Path],
    starts: list[Start],
    load: Callable[[Way], Adapter],
) -> AddedSpec:
    settings = {
        "kind": "function",  # until its way says more
        "add": f"{place}:{entry}" if entry else str(place),
        "file": next((start.way.file for start in starts), None),  # the likeliest
        "entry": entry or None,
        "takes": takes,
        "source": fingerprint(sorted(filter(os.path.isfile, sources))),
    }
    likeliest = entry or next((start.way.entry for start in starts), "")
    suffix = f":{likeliest}" if likeliest else ""
    apart = isinstance(place, Path)  # a module's name means something only on our import path
    names = [f"{name}{suffix}", f"{str(place).removesuffix('.py')}{suffix}"]
    return AddedSpec(name, b"", settings, apart=apart, starts=starts, load=load, other_names=names)
