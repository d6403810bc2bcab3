"""Before any run, settle how each added solver is called, so that every job calls it alike."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from threading import Event
from typing import NamedTuple

from solvers.core.threads import run_in_threads
from solvers.lab.harness.workers.cleanup import Cleanup
from solvers.lab.harness.workers.process import Stopped
from solvers.lab.harness.workers.spec import Claim, Record, SolverSpec
from solvers.lab.harness.workers.supervisor import Supervisor
from solvers.model.instance import Instance
from solvers.sudoku.grid import Grid
from solvers.sudoku.shapes import Box


class Needs(NamedTuple):
    """What a comparison will ask of its solvers."""

    box: Box | None  # of the grids to try; None if it has no grid
    has_models: bool = False


class Connectable(SolverSpec, ABC):
    """A solver that has yet to find out how it is called. The harness only stores that record."""

    @abstractmethod
    def connect(self, needs: Needs, supervisor: Supervisor) -> Record | Claim:
        """Find the way on problems of those kinds; or say why there is none."""

    @abstractmethod
    def recalled(self, stored: Record) -> Record | None:
        """The way that a result folder holds, if that is still open to it."""

    @abstractmethod
    def connected(self, way: Record) -> SolverSpec: ...


def needs_of(instances: Sequence[Instance]) -> Needs:
    """Most solvers take only 9x9 grids; but one that is given none may be made for another size."""
    grids = [each.problem for each in instances if isinstance(each.problem, Grid)]
    boxes = Counter(grid.warm_up_box() for grid in grids if not grid.rules)
    box = (3, 3) if (3, 3) in boxes or not boxes else boxes.most_common(1)[0][0]
    return Needs(box if grids else None, has_models=len(grids) < len(instances))


def connect_all(
    untried: Sequence[Connectable], needs: Needs, memory: int, jobs: int = 1
) -> dict[str, Record | Claim]:
    stop, waiting, connections = Event(), iter(untried), {}

    def work() -> None:
        with suppress(Stopped), closing(Cleanup()) as cleanup:
            for spec in waiting:
                with closing(Supervisor(spec, memory, cleanup, stop, warms=False)) as keeper:
                    connections[spec.name] = spec.connect(needs, keeper)

    run_in_threads(work, min(jobs, len(untried)), stop)
    return connections


def connected(spec: SolverSpec, connection: Record | Claim | None) -> SolverSpec:
    if isinstance(connection, Claim):
        return SolverSpec(spec.name, b"", spec.settings, failure=connection)
    return spec.connected(connection) if connection and isinstance(spec, Connectable) else spec
