"""Load someone's code in a worker, as if it were run from its own folder."""

import importlib.util
import inspect
import os
import pickle
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import partial, reduce
from importlib import import_module, machinery
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from solvers.core.solver import Solver
from solvers.errors import UsageError
from solvers.lab.harness import MARK
from solvers.lab.harness.workers.spec import Adapter, SolverAdapter
from solvers.lab.harness.workers.worker import LOAD_ERRORS, rule_kinds
from solvers.lab.outside.run.demos import Demos, execute
from solvers.lab.outside.run.functions import FunctionAdapter
from solvers.lab.outside.run.general import GeneralAdapter
from solvers.lab.outside.run.programs import ProgramAdapter
from solvers.lab.outside.source import imports, is_this_package, source_of, tree_of
from solvers.lab.outside.ways import MODELS, THE_MODEL, TOP_LEVEL, Way

PACKAGE_ALIAS = "_submission"
FUNCTION = "function"  # what a way calls a function that came as an object


class NotASolver(UsageError):
    """What looked like a `Solver` in the source turns out to be none."""


@dataclass(frozen=True)
class Submission:
    """Python files, and the data that go with them. Paths are relative to `folder`."""

    folder: Path
    sources: tuple[Path, ...]  # those that may hold its solver
    data: tuple[Path, ...]
    in_place: bool = False  # import it where it is, with all that lies around it
    shared: bool = False  # the folder holds other people's files, which must shadow nothing

    @property
    def files(self) -> tuple[Path, ...]:
        return self.sources + self.data

    @property
    def readable(self) -> tuple[Path, ...]:
        return tuple(self.folder / each for each in self.files)

    def adapter(self, way: Way) -> Adapter:
        """It works in a copy, so that it finds its data and writes nothing among the originals."""
        copy = self._copied(Path(os.environ[MARK]), way.file)
        if way.kind == "program":
            return ProgramAdapter([sys.executable, "-B", str(copy / way.file)], way)
        if way.is_model:
            return _model_adapter(way.kind, (self.folder if self.in_place else copy) / way.file)
        root = self.folder if self.in_place else copy
        file = root / way.file
        sys.dont_write_bytecode, sys.argv = True, [str(file)]
        sources = tuple(root / each for each in self.sources if each.suffix not in MODELS)
        demos = Demos(way.entry, tuple(map(source_of, sources)), way.tail)
        # A notebook may write a module into its working folder, and then import it.
        written = [Path.cwd()] if file.suffix == ".ipynb" else []
        folders = dict.fromkeys([*written, file.parent, root])
        for folder in folders:
            sys.path_importer_cache[str(folder)] = _finder(folder, demos)
        if self.shared:
            sys.path += map(str, folders)
        else:
            sys.path[:0] = map(str, folders)
            _offer_as_package(file.parent, sources)
            _step_aside(file.parent)
        module = self._module(file, demos)
        if way.via != "board":
            return _adapter_for(module, way)
        code = demos.code_of(str(file), way.name)
        rerun = _run_as_script if way.call == TOP_LEVEL else _rerun
        return FunctionAdapter(module, way, partial(rerun, module, code, way.name))

    def _copied(self, scratch: Path, start: str) -> Path:
        for file in self.files:
            if not (scratch / file).exists():
                with suppress(OSError):  # it may never need a file that cannot be read
                    (scratch / file).parent.mkdir(parents=True, exist_ok=True)
                    # With its mode from the start, since a confined process cannot change one.
                    (scratch / file).touch((self.folder / file).stat().st_mode & 0o700 | 0o600)
                    shutil.copyfile(self.folder / file, scratch / file)
        os.chdir((scratch / start).parent)
        return scratch

    def _module(self, file: Path, demos: Demos) -> ModuleType:
        package = file.with_name("__init__.py")
        if not self.shared and file.suffix == ".py" and package.exists():
            root = _execute(PACKAGE_ALIAS, package, demos)  # relative imports need it
            return root if file == package else import_module(f"{PACKAGE_ALIAS}.{file.stem}")
        taken = file.stem in sys.modules or file.stem in sys.stdlib_module_names
        return _execute(PACKAGE_ALIAS if taken else file.stem, file, demos)


def _model_adapter(kind: str, file: Path) -> Adapter:
    """Imported only here, so that a worker for Python code starts sooner."""
    from solvers.lab.outside.run.asp import AspAdapter
    from solvers.lab.outside.run.minizinc import MiniZincAdapter

    return AspAdapter(file) if kind == "asp" else MiniZincAdapter(file)


def module_adapter(name: str, folder: Path, way: Way) -> Adapter:
    sys.dont_write_bytecode, sys.argv = True, [name]
    sys.path.insert(0, str(folder))
    return _adapter_for(import_module(name), way)


def function_adapter(pickled: bytes, way: Way) -> Adapter:
    module = ModuleType(FUNCTION)
    setattr(module, FUNCTION, pickle.loads(pickled))
    return _caller(module, way)


def _caller(module: ModuleType, way: Way) -> Adapter:
    return GeneralAdapter(module, way) if way.layout == THE_MODEL else FunctionAdapter(module, way)


def _adapter_for(module: ModuleType, way: Way) -> Adapter:
    try:
        target = reduce(getattr, way.entry.split(".")[: None if way.kind == "class" else 1], module)
    except AttributeError:
        if LOAD_ERRORS:  # most likely, that is why
            raise LOAD_ERRORS[0] from None
        raise UsageError(f"it does not define {way.entry}") from None
    if way.kind != "class":
        return _caller(module, way)
    if inspect.isclass(target) and issubclass(target, Solver):
        target = target()
    if not isinstance(target, Solver):
        raise NotASolver("it is not a subclass of solvers.Solver")
    return SolverAdapter(target)


def _rerun(module: ModuleType, code: list[CodeType], name: str, board: Any) -> None:
    """Not only the board is new then, but also whatever the top level derives from it."""
    setattr(module, name, board)
    execute(code, module)


def _run_as_script(module: ModuleType, code: list[CodeType], name: str, board: Any) -> None:
    """From a clean slate, or its answer to an earlier puzzle could pass for this one's."""
    for variable in [each for each in vars(module) if not each.startswith("__")]:
        delattr(module, variable)
    module.__name__ = "__main__"
    LOAD_ERRORS.clear()
    _rerun(module, code, name, board)
    if LOAD_ERRORS:  # a notebook goes on after a cell has failed
        raise LOAD_ERRORS[0]


class _Loader(machinery.SourceFileLoader):
    def __init__(self, demos: Demos, name: str, path: str) -> None:
        super().__init__(name, path)
        self.demos = demos

    def exec_module(self, module: ModuleType) -> None:
        execute(self.demos.code_of(self.path), module)


def _finder(folder: Path, demos: Demos) -> machinery.FileFinder:
    loaders: list[Any] = [
        (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
        (partial(_Loader, demos), machinery.SOURCE_SUFFIXES),
        (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
    ]
    return machinery.FileFinder(str(folder), *loaders)


def _execute(name: str, file: Path, demos: Demos) -> ModuleType:
    loader = _Loader(demos, name, str(file))
    spec = importlib.util.spec_from_file_location(name, file, loader=loader)
    assert spec
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def _offer_as_package(folder: Path, sources: tuple[Path, ...]) -> None:
    """`from sudoku.board import Board` means its own board.py, whatever the folder is called."""
    for dotted in (name for tree in filter(None, map(tree_of, sources)) for name in imports(tree)):
        package, _, rest = dotted.partition(".")
        inner = folder / rest.partition(".")[0]
        is_own = rest and (inner.with_suffix(".py").exists() or inner.is_dir())
        if is_own and package not in sys.modules and not importlib.util.find_spec(package):
            spec = machinery.ModuleSpec(package, None, is_package=True)
            spec.submodule_search_locations = [str(folder)]
            sys.modules[package] = importlib.util.module_from_spec(spec)


def _step_aside(folder: Path) -> None:
    """Let a folder's own `solvers` be imported instead of ours, which is already loaded."""
    package = folder / "solvers"
    is_theirs = (package / "__init__.py").exists() and not is_this_package(package)
    if (folder / "solvers.py").exists() or is_theirs:
        rule_kinds()  # while ours can still be imported
        for name in [name for name in sys.modules if name.partition(".")[0] == "solvers"]:
            del sys.modules[name]
