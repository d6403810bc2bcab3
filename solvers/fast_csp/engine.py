"""Compile the search, give it memory to work in, and run it a few milliseconds at a time."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from struct import pack, pack_into
from typing import Any

import numpy as np

from solvers.core.compiling import compiled
from solvers.core.monitor import Monitor
from solvers.fast_csp import layout, search
from solvers.fast_csp.building import Program
from solvers.fast_csp.layout import CSP, SMALL, WORD, Counters
from solvers.model.numbered import MOST_SETS, NumberedModel
from solvers.model.pacing import Check

_advance = compiled(search.advance, "int64(int64[::1])", "fast-csp")
LEVELS = {"arc": layout.ARC, "singles": layout.SINGLES, "full": layout.FULL}
COUNTERS = list(Counters.__annotations__)


class Engine:
    """One model, which can be searched again and again from narrower domains.

    If it `mirrors_csp`, it takes only the constraints that `csp` does. It can then infer exactly
    as that solver's levels do, but searches less well.
    """

    def __init__(self, model: NumberedModel, check: Check, *, mirrors_csp: bool = False) -> None:
        if objective := model.objective:  # so the last `AtMost` is its bound
            model = model.under(objective.loosest(model.domains))
        self.model, self.program = model, (program := Program(model, check, mirrors_csp))
        count, values = len(model.domains), sum(map(len, model.domains))
        constraints = list(chain(*program.constraints))
        bound = constraints.index(program.constraints[layout.AT_MOST][-1]) if objective else -1
        room = 6 * count if count <= SMALL else 30 * count  # for nogoods
        fields = {
            "variables": count,
            "level": layout.FULL,
            "may_guess": True,
            "room_for_guesses": room,
            "queue_words": len(constraints) // WORD + 1,
            "bound": bound,
            "constraints": program.put([len(constraints), *constraints]),
            "groups": program.put([len(program.groups), *program.groups]),
            "program": 0,
            "values": program.put(program.values),
        }
        sizes = {
            "domains": count + 2 * len(constraints),
            **dict.fromkeys(["groups_on", "watchers", "weights", "best_phase", "solution"], count),
            "counters": len(COUNTERS),
            "lists": 2 * count + 3 * program.cells_in_all,
            "neighbours": count * layout.NEIGHBOUR_WORDS if count <= SMALL else 0,
            "singles": count + 1,
            "queue": len(constraints) // WORD + 1,
            "scratch": program.cells_in_all + 1,
            "more_scratch": max(WORD, MOST_SETS + 1),
            "marks": program.marks,
            "trail": 2 * values + 4 * program.cells_in_all + 2,
            "branches": room + 2,
            "guesses": search.GUESS_WORDS * (room + values),
        }
        *starts, self.size = accumulate(sizes.values(), initial=len(program.words))
        self.csp = CSP(**fields, **dict(zip(sizes, starts, strict=True)))  # type: ignore[arg-type]
        self.words = pack(f"{len(program.words)}q", *program.words)

    def solutions(
        self, monitor: Monitor, domains: Sequence[tuple[int, ...]] | None = None
    ) -> Iterator[list[int]]:
        memory = self._fresh(domains or self.model.domains, self.csp)
        try:
            while _run(memory, monitor) == layout.SOLVED:
                yield (values := _read(memory, self.csp.solution, self.csp.variables))
                if objective := self.model.objective:  # go on in this tree, under a tighter bound
                    bound = objective.better_than(objective.value(values))
                    memory[self.program.last_limit] = bound.total
        finally:
            counted = Counters(*_read(memory, self.csp.counters, len(COUNTERS)))
            monitor.report(
                nodes=counted.nodes, backtracks=counted.backtracks, dead_ends=counted.dead_ends
            )

    def inferred(self, domains: Sequence[tuple[int, ...]], level: str) -> list[tuple[int, ...]]:
        """The domains after inference alone; an empty list at a dead end."""
        memory = self._fresh(domains, self.csp._replace(level=LEVELS[level], may_guess=False))
        if _run(memory, Monitor()) == layout.EXHAUSTED:
            return []
        masks = _read(memory, self.csp.domains, self.csp.variables)
        return list(map(_values_in, masks, self.program.numberings))

    def _fresh(self, domains: Sequence[tuple[int, ...]], csp: CSP) -> Any:
        memory = bytearray(8 * self.size)
        memory[: len(self.words)] = self.words
        pack_into(f"{len(csp)}q", memory, 0, *csp)
        pack_into(f"{csp.variables}q", memory, 8 * csp.domains, *self.program.masks(domains))
        return np.frombuffer(memory, np.int64)


def _run(memory: Any, monitor: Monitor) -> int:
    while (outcome := int(_advance(memory))) == layout.PAUSED:
        monitor.check()
    return outcome


def _read(memory: Any, start: Any, length: int) -> list[int]:
    words: list[int] = memory[start : start + length].tolist()
    return words


@lru_cache(maxsize=4096)
def _values_in(mask: int, numbering: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(value for bit, value in enumerate(numbering) if mask >> bit & 1)
