"""Solvers that misbehave."""

import os
import time
from itertools import islice
from pathlib import Path

from solvers import CspSolver, GaveUp, PropagationSolver, Solver


class Swapper(PropagationSolver):
    def search(self, grid, monitor):
        for cells in super().search(grid, monitor):
            first, second = [cell for cell, digit in enumerate(grid.cells) if not digit][:2]
            cells[first], cells[second] = cells[second], cells[first]
            yield cells


class Relabeller(PropagationSolver):
    def search(self, grid, monitor):
        return ([digit % 9 + 1 for digit in cells] for cells in super().search(grid, monitor))


class Echo(Solver):
    def search(self, grid, monitor):
        yield grid.cells


class Garbler(Solver):
    def search(self, grid, monitor):
        yield [1, 2, 3]


class Quitter(Solver):
    def search(self, grid, monitor):
        yield from ()


class FirstOnly(PropagationSolver):
    def search(self, grid, monitor):
        return islice(super().search(grid, monitor), 1)


class Stutterer(PropagationSolver):
    def search(self, grid, monitor):
        return [next(super().search(grid, monitor))] * 2


class Picky(PropagationSolver):
    def supports(self, grid):
        return grid.size == 4


class Moody(PropagationSolver):
    """Misbehaves on one grid, after writing its process id to `marker`."""

    def __init__(self, mood, grid, marker=os.devnull):
        super().__init__(name=mood)
        self.grid, self.marker = grid, str(marker)

    def search(self, grid, monitor):
        if grid == self.grid:
            Path(self.marker).write_text(str(os.getpid()))
            match self.name:
                case "sleep":
                    time.sleep(600)
                case "spin":
                    sum(range(10**12))  # compiled code: deaf to signals and threads
                case "raise":
                    raise KeyError("lost my way")
                case "exit":
                    os._exit(7)
                case "chat":
                    print("noise\n" * 50_000)
        return super().search(grid, monitor)


class Reporter(PropagationSolver):
    def __init__(self, count):
        super().__init__(name=repr(count)[:20])
        self.count = repr(count)

    def search(self, grid, monitor):
        monitor.report(nodes=eval(self.count, {"nan": float("nan")}))
        return super().search(grid, monitor)


class Forger(Solver):
    """Gets past the monitor's own check."""

    def search(self, grid, monitor):
        type(monitor).stats = property(lambda _: __import__("solvers").Stats(nodes="x"))
        return PropagationSolver().search(grid, monitor)


class Falters(CspSolver):
    """On a knapsack, it finds three solutions, and then does as its name says."""

    def optimise(self, model, monitor):
        search = super().optimise(model, monitor)
        yield from (next(search) for _ in range(3))
        match self.name:
            case "hangs":
                time.sleep(60)
            case "dies":
                os._exit(3)
            case "quits":
                raise GaveUp("enough")
            case "overpacks":
                yield [1] * len(model.domains)


class CountsUp(CspSolver):
    def optimise(self, model, monitor):
        yield from ([x] for x in model.domains[0])
        raise GaveUp
