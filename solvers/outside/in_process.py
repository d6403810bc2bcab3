"""Load an added solver into this very process, which a replay must do to watch it."""

from collections.abc import Iterator
from contextlib import contextmanager

from solvers.base import Solver
from solvers.errors import UsageError
from solvers.harness.workers.entrant import SolverPlayer
from solvers.harness.workers.imports import forgetting_imports
from solvers.harness.workers.worker import failure
from solvers.outside.outsider import Outsider
from solvers.outside.run.modules import NotASolver


@contextmanager
def loaded_here(outsider: Outsider) -> Iterator[Solver]:
    """Loading its likeliest start tells whether that is a `Solver`, or else what is amiss."""
    try:
        with forgetting_imports():
            way = next((way for start in outsider.starts for way in start.ways()), None)
            player = outsider.load(way) if way else None
            if not isinstance(player, SolverPlayer):
                raise NotASolver
            player.solver.name = outsider.name
            yield player.solver
    except NotASolver:
        cause = "it cannot be watched: only a subclass of Solver tells its steps"
        raise UsageError(f"{outsider.name}: {cause}") from None
    except (Exception, SystemExit) as error:
        cause = " ".join(failure(error, 0.0).message.split())
        raise UsageError(f"{outsider.name}: {cause}") from error
