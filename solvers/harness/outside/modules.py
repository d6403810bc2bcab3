"""Import someone's module in a worker, as if it were run from its own folder."""

import importlib.util
import inspect
import sys
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from solvers.base import Solver
from solvers.errors import UsageError
from solvers.harness.outside.functions import FunctionPlayer
from solvers.harness.workers.entrant import Player, SolverPlayer

PACKAGE_ALIAS = "_submission"


@dataclass
class ModuleRecipe:
    module: Path | str  # a file, or an importable name
    entry: str
    takes: str
    folder: Path  # its helpers
    shared: bool = False  # the folder holds other people's files, which must shadow nothing
    is_class: bool = False
    problem: str = ""  # why there is no entry

    def __call__(self) -> Player:
        if self.problem:
            raise UsageError(self.problem)
        sys.dont_write_bytecode = True  # leave their folder as it was
        sys.argv = [str(self.module)]
        if self.shared:
            sys.path.append(str(self.folder))
        else:
            sys.path.insert(0, str(self.folder))
        module = (
            import_module(self.module) if isinstance(self.module, str) else self._run(self.module)
        )
        return player_for(_looked_up(module, self.entry), self.takes)

    def _run(self, file: Path) -> ModuleType:
        if not self.shared:
            _step_aside(self.folder)
            if (package := self.folder / "__init__.py").exists():  # relative imports need it
                root = _execute(PACKAGE_ALIAS, package)
                return root if file == package else import_module(f"{PACKAGE_ALIAS}.{file.stem}")
        taken = file.stem in sys.modules or file.stem in sys.stdlib_module_names
        return _execute(PACKAGE_ALIAS if taken else file.stem, file)


def player_for(target: Any, takes: str) -> Player:
    if inspect.isclass(target) and issubclass(target, Solver):
        target = target()
    if isinstance(target, Solver):
        return SolverPlayer(target)
    if inspect.isclass(target) or not callable(target):
        raise UsageError(f"{target!r} is neither a function nor a Solver; a method is Class.method")
    return FunctionPlayer(target, takes)


def _looked_up(module: ModuleType, entry: str) -> Any:
    target: Any = module
    for name in entry.split("."):
        target = target() if inspect.isclass(target) else target  # as in Solution.solveSudoku
        if not hasattr(target, name):
            raise UsageError(f"it does not define {entry}")
        target = getattr(target, name)
    return target


def _execute(name: str, file: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(name, file)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _step_aside(folder: Path) -> None:
    """Let a folder's own `solvers` be imported instead of ours, which is already loaded."""
    package = folder / "solvers"
    is_ours = (package / "harness").is_dir() and (package / "monitor.py").exists()
    if (folder / "solvers.py").exists() or ((package / "__init__.py").exists() and not is_ours):
        for name in [name for name in sys.modules if name.partition(".")[0] == "solvers"]:
            del sys.modules[name]
