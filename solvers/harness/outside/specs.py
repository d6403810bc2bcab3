"""From what a user names with `--add` to entrants. None of their code is run to do so."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from solvers.base import Solver
from solvers.errors import UsageError, choices
from solvers.harness import PACKAGE
from solvers.harness.outside.fingerprints import (
    fingerprint,
    fingerprint_of,
    fingerprint_of_behaviour,
)
from solvers.harness.outside.forms import ARGUMENTS
from solvers.harness.outside.functions import FunctionPlayer
from solvers.harness.outside.modules import ModuleRecipe
from solvers.harness.outside.names import Added
from solvers.harness.outside.programs import ProgramPlayer
from solvers.harness.outside.source import EntryPoint, entry_points, tree_of, with_helpers
from solvers.harness.workers.entrant import Entrant, entrant_for, pickled
from solvers.options import options_of

Spec = str | os.PathLike[str] | Callable[..., Any]

LOAD_LIMIT = 10.0  # seconds for an import, which may run a demonstration at top level
_ENTRY = re.compile(r"(.+):([^\W\d][\w.]*)")


def is_spec(text: str) -> bool:
    return bool(re.search(r"[:/\\]|\.py$", text)) or os.path.isdir(text)


def is_defined(spec: str) -> bool:
    """Whether a spec leads to something that could be added."""
    try:
        return bool(added_by(spec, None))
    except UsageError:
        return False


def added_by(spec: Spec, takes: str | None) -> list[Added]:
    if takes is not None and takes not in ARGUMENTS:
        raise UsageError(f"unknown form {takes!r} for --takes: {choices(takes, ARGUMENTS)}")
    form = takes or "rows"
    if callable(spec):
        return [_callable(spec, form)]
    text = os.fspath(spec)
    if text.startswith("cmd:"):
        return [_program(text, takes)]
    named = None if os.path.exists(text) else _ENTRY.fullmatch(text)
    place, entry = named.groups() if named else (text, "")
    if os.path.isdir(place):
        return list(_class_folder(Path(place), entry, form))
    if os.path.isfile(place):
        return [_file(Path(place), entry, form)]
    return [_module(place, entry, form)]


def own_solver(solver: Solver) -> Entrant:
    """A `Solver` of the caller's own, or one of ours with a function of theirs as an option."""
    entrant = entrant_for(solver)
    settings = {**entrant.settings, "kind": "class", "source": fingerprint_of(type(solver))}
    for key, value in options_of(solver).items():
        if callable(value):
            settings[key] = f"function {fingerprint_of_behaviour(value)}"
    return replace(entrant, settings=settings, contained=True)


def _callable(function: Callable[..., Any], takes: str) -> Added:
    name = getattr(getattr(function, "func", function), "__name__", type(function).__name__)
    settings = {"kind": "function", "takes": takes, "source": fingerprint_of(function)}
    recipe = pickled(partial(FunctionPlayer, function, takes), name, [function])
    return Added(Entrant(name, recipe, settings, contained=True, load_limit=LOAD_LIMIT))


def _program(spec: str, takes: str | None) -> Added:
    try:
        arguments = shlex.split(spec.removeprefix("cmd:"), posix=sys.platform != "win32")
    except ValueError as error:
        raise UsageError(f"--add {spec}: {error}") from None
    arguments = [part.strip('"') if sys.platform == "win32" else part for part in arguments]
    if not arguments or not (program := shutil.which(arguments[0])):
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
    recipe = partial(ProgramPlayer, [os.path.abspath(program), *arguments[1:]], takes, os.getcwd())
    entrant = Entrant(
        name, pickled(recipe, name), settings, contained=True, apart=True, stays_loaded=False
    )
    return Added(entrant, [f"cmd:{name}"])


def _file(file: Path, entry: str, takes: str) -> Added:
    if file.suffix != ".py":
        raise UsageError(f"--add {file}: not a Python file; a program is added as cmd:PROGRAM")
    recipe = _recipe([file], entry, takes)
    if recipe.problem:
        raise UsageError(f"--add {file}: {recipe.problem}")
    return _added(file.stem, file, recipe, with_helpers(file))


def _module(name: str, entry: str, takes: str) -> Added:
    origin, folders = None, [os.getcwd(), *sys.path, str(PACKAGE.parent)]
    for part in name.split(".") if re.fullmatch(r"\w+(\.\w+)*", name) else ():
        found = PathFinder.find_spec(part, folders)  # unlike an import, this runs nothing
        origin, folders = (
            found and found.origin,
            list((found and found.submodule_search_locations) or ()),
        )
    if not origin:
        raise UsageError(f"--add {name}: no such file, folder or module")
    recipe = _recipe([Path(origin)], entry, takes)
    if recipe.problem:
        raise UsageError(f"--add {name}: {recipe.problem}")
    recipe = replace(recipe, module=name, folder=Path.cwd())
    return _added(name.rpartition(".")[2], name, recipe, [Path(origin)])


def _class_folder(folder: Path, entry: str, takes: str) -> Iterator[Added]:
    """A submission that cannot be used still enters, so that its author is told why."""
    members = [path for path in _visible(folder) if path.is_dir() or path.suffix == ".py"]
    if not members:
        raise UsageError(f"--add {folder}: it holds no .py file and no subfolder")
    for member in members:
        if member.is_file():
            recipe = replace(_recipe([member], entry, takes), shared=True)
            yield _added(member.stem, member, recipe, with_helpers(member))
            continue
        inner = member
        while not (files := sorted(inner.glob("*.py"))) and len(_visible(inner)) == 1:
            inner = _visible(inner)[0]  # an archive that unpacked into a folder of its own
        files = [file for file in files if not file.name.startswith(".")]
        recipe = _recipe(files, entry, takes)
        place = member if recipe.problem else inner / Path(recipe.module).name
        yield _added(member.name, place, recipe, inner.glob("**/*.py"))


def _visible(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if not path.name.startswith((".", "__")))


def _recipe(files: list[Path], entry: str, takes: str) -> ModuleRecipe:
    found = entry_points(files, entry)
    # Where the source cannot tell, importing will: a syntax error, or a name from `import *`.
    unclear = [f for f in files if not tree_of(f) or (entry and b"import *" in f.read_bytes())]
    if unclear and not (len(found) == 1 and (entry or "solv" in found[0].entry.lower())):
        found = [EntryPoint(unclear[0], entry or "solve")]
    if len(found) == 1:
        file = found[0].file.absolute()
        return ModuleRecipe(file, found[0].entry, takes, file.parent, is_class=found[0].is_class)
    names = [f"{each.file.name}:{each.entry}" for each in found or entry_points(files)]
    problem = f"it does not define {entry}" if entry and not found else "no evident entry point"
    advice = f"name one of {', '.join(names)}" if names else "define solve(board)"
    return ModuleRecipe("", entry, takes, Path(), problem=f"{problem}; {advice}")


def _added(name: str, place: Path | str, recipe: ModuleRecipe, sources: Iterable[Path]) -> Added:
    suffix = f":{recipe.entry}" if recipe.entry else ""
    settings = {
        "kind": "class" if recipe.is_class else "function",
        "add": f"{place}{suffix}",
        "takes": recipe.takes,
        "source": fingerprint(sorted(sources)),
    }
    sent = pickled(recipe, name)
    apart = isinstance(place, Path)  # a module's name means something only on our import path
    entrant = Entrant(name, sent, settings, contained=True, apart=apart, load_limit=LOAD_LIMIT)
    return Added(entrant, [f"{name}{suffix}", f"{str(place).removesuffix('.py')}{suffix}"])
