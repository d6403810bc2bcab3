"""Compile the search, give it memory to work in, and run it a few milliseconds at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from numba import types

from solvers._compiling import compiled
from solvers.fast_csp import layout, search
from solvers.fast_csp.building import Program
from solvers.fast_csp.layout import CSP
from solvers.model.numbered import NumberedModel
from solvers.monitor import Monitor

_ARRAYS = types.NamedUniTuple(types.int64[::1], len(CSP._fields), CSP)  # type: ignore[no-untyped-call]
_advance = compiled(search.advance, types.int64(_ARRAYS), "fast-csp")


class Engine:
    """One model, which can be searched again and again from narrower domains."""

    def __init__(self, model: NumberedModel, check: Callable[[], None]) -> None:
        self.model, self.program = model, (program := Program(model, check))
        fixed = (program.words, program.constraints, program.values)
        fixed_too = (program.neighbours, program.constraints_on)
        self.fixed = [np.array(each, np.int64) for each in (*fixed, *fixed_too)]
        count, constraints = len(model.domains), len(program.constraints)
        sizes = {"trail": 2 * sum(map(len, model.domains)), "choices": 3 * count}
        sizes |= {"queue": 1 << (count + constraints).bit_length(), "is_queued": constraints}
        sizes |= {
            "scratch": program.widest + 1,
            "marks": program.marks,
            "counters": layout.COUNTERS,
        }
        sizes["rivals"] = count * -(-count // layout.WORD) * (count <= layout.SMALL)
        self.ends = [
            0,
            *accumulate(sizes.get(name, count) for name in CSP._fields[len(self.fixed) :]),
        ]

    def solutions(
        self, monitor: Monitor, domains: Sequence[tuple[int, ...]] | None = None
    ) -> Iterator[list[int]]:
        csp = self._fresh(domains or self.model.domains, layout.FULL, may_guess=True)
        try:
            while self._run(csp, monitor) == layout.SOLVED:
                bits = np.frexp(csp.domains)[1] - 1  # of a power of two, that is its exponent
                yield csp.program[csp.values + bits].tolist()
        finally:
            self._report(csp, monitor)

    def inferred(self, domains: Sequence[tuple[int, ...]], level: int) -> list[tuple[int, ...]]:
        """The domains after inference alone; an empty list at a dead end."""
        csp = self._fresh(domains, level, may_guess=False)
        if self._run(csp, Monitor()) == layout.EXHAUSTED:
            return []
        return list(map(_values_in, csp.domains.tolist(), self.program.numberings))

    def _fresh(self, domains: Sequence[tuple[int, ...]], level: int, *, may_guess: bool) -> CSP:
        memory = np.zeros(self.ends[-1], np.int64)
        csp = CSP(*self.fixed, *(memory[start:end] for start, end in pairwise(self.ends)))
        csp.domains[:] = self.program.masks(domains)
        csp.counters[layout.LEVEL], csp.counters[layout.MAY_GUESS] = level, may_guess
        return csp

    @staticmethod
    def _run(csp: CSP, monitor: Monitor) -> int:
        while (outcome := int(_advance(csp))) == layout.PAUSED:
            monitor.check()
        return outcome

    @staticmethod
    def _report(csp: CSP, monitor: Monitor) -> None:
        nodes, backtracks, dead_ends = csp.counters[layout.NODES : layout.DEAD_ENDS + 1].tolist()
        monitor.report(nodes=nodes, backtracks=backtracks, dead_ends=dead_ends)


@lru_cache(maxsize=4096)
def _values_in(mask: int, numbering: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(value for bit, value in enumerate(numbering) if mask >> bit & 1)
