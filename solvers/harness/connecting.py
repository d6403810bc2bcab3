"""Before any run, settle how each outside solver is called, so that every job calls it alike."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from threading import Event

from solvers._threads import run_in_threads
from solvers.formats import Puzzle
from solvers.harness.outside.trial import Outsider, Trial
from solvers.harness.outside.ways import Way
from solvers.harness.workers.cleanup import Cleanup
from solvers.harness.workers.entrant import Claim, Entrant
from solvers.harness.workers.process import Stopped
from solvers.harness.workers.supervisor import Supervisor
from solvers.harness.workers.warm_up import warm_up_box
from solvers.shapes import Box

Connection = Way | Claim  # or why there is no way


def trial_box(puzzles: Sequence[Puzzle]) -> Box:
    """Most solvers take only 9x9 grids; but one that is given none may be made for another size."""
    boxes = Counter(warm_up_box(puzzle.grid) for puzzle in puzzles if not puzzle.grid.rules)
    return (3, 3) if (3, 3) in boxes or not boxes else boxes.most_common(1)[0][0]


def connect_all(
    outsiders: Sequence[Outsider], box: Box, memory: int, jobs: int = 1
) -> dict[str, Connection]:
    stop, waiting, connections = Event(), iter(outsiders), {}

    def work() -> None:
        with suppress(Stopped), closing(Cleanup()) as cleanup:
            for outsider in waiting:
                with closing(Supervisor(outsider, memory, cleanup, stop, warms=False)) as keeper:
                    connections[outsider.name] = Trial(outsider, box, keeper).connect()

    if outsiders:
        run_in_threads(work, min(jobs, len(outsiders)), stop)
    return connections


def connected(entrant: Entrant, connection: Connection | None) -> Entrant:
    if not isinstance(entrant, Outsider):
        return entrant
    if isinstance(connection, Way):
        return entrant.called(connection)
    return Entrant(entrant.name, b"", entrant.settings, failure=connection)
