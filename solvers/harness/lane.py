"""A lane: one worker for each solver, of which only one runs at a time."""

import platform
from collections.abc import Iterator
from threading import Event

from solvers.formats import Puzzle
from solvers.grid import Grid
from solvers.harness.entrant import Answer
from solvers.harness.guardian import Guardian
from solvers.harness.judge import Judge
from solvers.harness.plan import Lineup, Task
from solvers.harness.run import RIGHT, Run
from solvers.harness.supervisor import Supervisor

REFERENCE_LIMIT = 10.0


class Lane:
    def __init__(self, lineup: Lineup, stop: Event) -> None:
        self.lineup, self.settings = lineup, lineup.settings
        self.guardian = Guardian()
        shared = (self.settings.memory, self.guardian, stop)
        self.reference = Supervisor(lineup.reference, *shared)
        self.supervisors = {each.name: Supervisor(each, *shared) for each in lineup.entrants}

    def run(self, task: Task) -> Iterator[Run]:
        for variant, puzzle in enumerate(self.settings.variants(task.puzzle)):
            yield from self._run_variant(task, variant, puzzle)

    def _run_variant(self, task: Task, variant: int, puzzle: Puzzle) -> Iterator[Run]:
        timeout, wanted = self.settings.timeout, 2 if self.settings.check_unique else 1
        judge = Judge(puzzle, timeout, self._ask_reference)
        for entrant, repeat in self.lineup.turns(task, variant):
            answer = self.supervisors[entrant.name].answer(puzzle.grid, timeout, wanted)
            ruling = judge.rule(answer, wanted)
            ruling["message"] = "; ".join(filter(None, [ruling.get("message"), answer.note]))
            nodes, backtracks, conflicts = answer.counters
            yield Run(
                solver=entrant.name,
                puzzle=puzzle.name,
                variant=variant,
                repeat=repeat,
                seconds=answer.seconds,
                nodes=nodes,
                backtracks=backtracks,
                conflicts=conflicts,
                grid=judge.line,
                solutions=tuple(answer.solutions),
                machine=platform.node(),
                output="" if ruling["verdict"] in RIGHT else answer.output,
                **ruling,
            )

    def _ask_reference(self, grid: Grid, wanted: int) -> Answer:
        return self.reference.answer(grid, max(REFERENCE_LIMIT, self.settings.timeout), wanted)

    def close(self) -> None:
        for supervisor in (self.reference, *self.supervisors.values()):
            supervisor.close()
        self.guardian.close()
