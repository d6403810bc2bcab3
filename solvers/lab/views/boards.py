"""How a replay shows its problem. A grid and a model differ in this alone."""

from collections.abc import Sequence
from typing import Any, NamedTuple, cast

from solvers.errors import UsageError
from solvers.lab.replay.labels import goal_words, written_sum
from solvers.lab.views.drawings import drawing_of
from solvers.lab.views.pictures import picture_of
from solvers.lab.views.text import printable
from solvers.model.constraints import WeightedSum
from solvers.model.model import Model
from solvers.model.problem import Problem
from solvers.sudoku.grid import Grid, drawn_box
from solvers.sudoku.shapes import in_words

MOST_DRAWN = 20_000  # values, in all the domains of a model
MOST_TOLD = 4  # fixed variables, in the sentence with which a page opens
MOST_LIMITS = 3  # that are shown beside an objective

Places = list[dict[int, int]]  # for each variable, what the page calls each value; 0 is none


class GridBoard(NamedTuple):
    grid: Grid

    def as_lines(self) -> list[str]:
        return str(self.grid).splitlines()

    def listed(self, domains: Sequence[Sequence[int]]) -> list[str]:
        return []  # a line for each cell would be too many

    def in_a_line(self, values: Sequence[str]) -> str:
        size, padded = self.grid.size, [value.ljust(2) for value in values]
        return "|".join("".join(padded[n : n + size]) for n in range(0, len(values), size)).rstrip()

    def places(self) -> Places:
        return [{digit: digit for digit in range(self.grid.size + 1)}] * len(self.grid.cells)

    def data(self) -> dict[str, Any]:
        grid, drawing = self.grid, drawing_of(self.grid)
        return {
            "cells": grid.cells,
            "size": grid.size,
            "box": drawn_box(grid),
            "peers": grid.numbered(implied=False).neighbours(),
            "clashing": sorted({cell for clash in grid.clashes() for cell in clash.cells}),
            "drawing": drawing._asdict() | {"labelled": sorted(drawing.labelled)},
        }


class ModelBoard(NamedTuple):
    problem: Model

    def as_lines(self) -> list[str]:
        lines = self.listed(self.problem.numbered().domains) + self._about_fixed()
        for name, weights, limit in self._sums():
            lines.append(f"{name}: {written_sum(weights.values(), weights)} {limit}".rstrip())
        return lines

    def _sums(self) -> list[tuple[str, dict[Any, int], str]]:
        """The name, weights and limit of the objective, and of sums such as a knapsack's weight."""
        problem, goal = self.problem, self.problem.minimize or self.problem.maximize or {}
        limits = [
            (label, dict(zip(each.cells, each.weights, strict=True)), f"{each.sign} {each.total}")
            for label, each in zip(problem.labels, problem.constraints, strict=True)
            if isinstance(each, WeightedSum) and len(goal.keys() & each.cells) > 1
        ][:MOST_LIMITS]
        return [(problem.objective.sense.title(), goal, ""), *limits] if problem.objective else []

    def _about_fixed(self) -> list[str]:
        """Solvers start from what the fixed variables leave, so none of their steps tells this."""
        model, lines = self.problem.numbered(), []
        neighbours = model.neighbours()
        for x, value in model.givens.items():
            losers = [y for y in neighbours[x] if y not in model.givens]
            if names := [str(model.names[y]) for y in losers if value in model.domains[y]]:
                fixed = f"{model.names[x]} is fixed at {model.value_name(x, value)}"
                lines.append(f"{fixed}, which rules that out for {in_words(names)}")
        return lines

    def listed(self, domains: Sequence[Sequence[int]]) -> list[str]:
        model, gap = self.problem.numbered(), self._gap()
        return [
            f"{model.names[x]}: {gap.join(model.value_name(x, value) for value in domain)}"
            for x, domain in enumerate(domains)
        ]

    def in_a_line(self, values: Sequence[str]) -> str:
        return ", ".join(map("{}={}".format, self.problem.numbered().names, values))

    def _gap(self) -> str:
        """What stands between two values in a list."""
        values = (value for domain in self.problem.domains.values() for value in domain)
        return ", " if any(" " in str(value) for value in values) else " "

    def places(self) -> Places:
        domains = self.problem.numbered().domains
        return [{value: place for place, value in enumerate(each, 1)} for each in domains]

    def data(self) -> dict[str, Any]:
        model = self.problem.numbered()
        if (size := sum(map(len, model.domains))) > MOST_DRAWN:
            cause = f"a page can draw {MOST_DRAWN:,} values, and this model has {size:,}"
            raise UsageError(f"{cause}: print the replay as text")
        if len(told := self._about_fixed()) > MOST_TOLD:
            told = [f"{len(told):,} fixed variables rule out the values that are struck here"]
        return {
            "cells": [1 if x in model.givens else 0 for x in range(len(model.domains))],
            "domains": model.domains,
            "symbols": [
                ["", *(printable(model.value_name(x, value)) for value in each)]
                for x, each in enumerate(model.domains)
            ],
            "peers": model.neighbours(),
            "gap": self._gap(),
            "opening": printable(". ".join(told)),
            "picture": picture_of(self.problem),
            "subject": model.objective and printable(goal_words(model)[0]),
            "sums": [
                [printable(name), [str(weights.get(x, "")) for x in model.names], limit]
                for name, weights, limit in self._sums()
            ],
        }


def board_of(problem: Problem[Any]) -> GridBoard | ModelBoard:
    return GridBoard(problem) if isinstance(problem, Grid) else ModelBoard(cast(Model, problem))
