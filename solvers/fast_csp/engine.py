"""Compile the search, give it memory to work in, and run it a few milliseconds at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

import numpy as np
from numba import types

from solvers.core.compiling import compiled
from solvers.core.monitor import Monitor
from solvers.fast_csp import layout, search
from solvers.fast_csp.building import Program
from solvers.model.numbered import NumberedModel

_advance = compiled(search.advance, types.int64(types.int64[::1]), "fast-csp")


class Engine:
    """One model, which can be searched again and again from narrower domains."""

    def __init__(self, model: NumberedModel, check: Callable[[], None]) -> None:
        self.model, self.program = model, (program := Program(model, check))
        words, count = program.words, len(model.domains)
        ring = 1 << max(count, len(program.constraints)).bit_length()
        words[layout.VARIABLES], words[layout.RING] = count, ring - 1
        words[layout.CONSTRAINTS] = program.put_list(program.constraints)
        words[layout.GROUPS] = program.put_list(program.groups)
        sizes = {
            "rivals": count * layout.SMALL // layout.WORD * (count <= layout.SMALL),
            "trail": 2 * sum(map(len, model.domains)),
            "choices": 3 * count,
            "queue": ring * layout.TURNS,
            "heads": layout.TURNS,
            "tails": layout.TURNS,
            "scratch": program.widest + 1,
            "marks": program.marks,
        }
        *starts, end = accumulate([sizes.get(n, count) for n in layout.PARTS], initial=len(words))
        words[layout.FIELDS : layout.PROGRAM], words[layout.FREE] = starts, end
        self.domains = slice(starts[1], starts[2])
        self.size = end + 2 * (count + program.places_in_lists)
        self.words = np.array(words + program.values, np.int64)
        self.values = self.words[starts[0] :]

    def solutions(
        self, monitor: Monitor, domains: Sequence[tuple[int, ...]] | None = None
    ) -> Iterator[list[int]]:
        memory = self._fresh(domains or self.model.domains, layout.FULL, may_guess=True)
        try:
            while _run(memory, monitor) == layout.SOLVED:
                bits = np.frexp(memory[self.domains])[1] - 1  # the exponent of a power of two
                yield memory[self.values + bits].tolist()
        finally:
            nodes, backtracks, dead_ends = memory[layout.NODES : layout.DEAD_ENDS + 1].tolist()
            monitor.report(nodes=nodes, backtracks=backtracks, dead_ends=dead_ends)

    def inferred(self, domains: Sequence[tuple[int, ...]], level: int) -> list[tuple[int, ...]]:
        """The domains after inference alone; an empty list at a dead end."""
        memory = self._fresh(domains, level, may_guess=False)
        if _run(memory, Monitor()) == layout.EXHAUSTED:
            return []
        return list(map(_values_in, memory[self.domains].tolist(), self.program.numberings))

    def _fresh(self, domains: Sequence[tuple[int, ...]], level: int, *, may_guess: bool) -> Any:
        memory = np.zeros(self.size, np.int64)
        memory[: len(self.words)], memory[self.domains] = self.words, self.program.masks(domains)
        memory[layout.LEVEL], memory[layout.MAY_GUESS] = level, may_guess
        return memory


def _run(memory: Any, monitor: Monitor) -> int:
    while (outcome := int(_advance(memory))) == layout.PAUSED:
        monitor.check()
    return outcome


@lru_cache(maxsize=4096)
def _values_in(mask: int, numbering: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(value for bit, value in enumerate(numbering) if mask >> bit & 1)
