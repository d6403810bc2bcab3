"""Load an added solver into this very process, which a replay must do to watch it."""

import os
import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from solvers.base import Solver
from solvers.errors import UsageError
from solvers.harness.workers.entrant import Entrant, SolverPlayer
from solvers.harness.workers.worker import failure


@contextmanager
def loaded_here(entrant: Entrant) -> Iterator[Solver]:
    """Afterwards its own modules are forgotten: the next solver's may have the same names."""
    path, modules, others = sys.path[:], sys.modules.copy(), (sys.argv, sys.dont_write_bytecode)
    try:
        player = pickle.loads(entrant.recipe)()
        if not isinstance(player, SolverPlayer):
            raise UsageError("it cannot be watched: only a subclass of Solver tells its steps")
        player.solver.name = entrant.name
        yield player.solver
    except (Exception, SystemExit) as error:
        cause = " ".join(failure(error, 0.0).message.split())
        raise UsageError(f"{entrant.name}: {cause}") from error
    finally:
        folders = {folder for folder in sys.path if folder not in path}
        new = {name: sys.modules[name] for name in sys.modules.keys() - modules.keys()}
        theirs = {name for name, module in new.items() if _folder_of(module) in folders}
        for name in new:
            if name.partition(".")[0] in theirs:
                del sys.modules[name]
        sys.modules.update(modules)
        sys.path[:], (sys.argv, sys.dont_write_bytecode) = path, others


def _folder_of(module: object) -> str:
    """The folder on the import path that a module or package would be found in."""
    folder, file = os.path.split(getattr(module, "__file__", None) or "")
    return os.path.dirname(folder) if file == "__init__.py" else folder
