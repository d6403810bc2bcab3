"""Extra rules as setters draw them, in SVG. A cell is a unit square."""

from collections.abc import Iterator, Sequence
from html import escape
from math import hypot
from typing import NamedTuple

from solvers.sudoku import rules
from solvers.sudoku.grid import SYMBOLS, Grid, GridRule
from solvers.sudoku.rules.base import BuiltInRule

Point = tuple[float, float]

LINES = {  # the usual colour and width of each
    "thermo": ("#cfcfcf", 0.28),
    "palindrome": ("#c4c4c4", 0.2),
    "whispers": ("#8fe08f", 0.22),
    "renban": ("#e6a8f0", 0.3),
    "region-sum-line": ("#9cd0f5", 0.18),
    "between": ("#aaaaaa", 0.07),
}
SHADES = {"extra-region": "#dde8f7", "windoku": "#dde8f7", "clone": "#fbe9c8"}
GREY, ORANGE = "#999999", "#b34700"


class Drawing(NamedTuple):
    shading: str  # to be multiplied with the grid, so that digits show through
    marks: str  # to lie on top of it
    has_margin: bool  # for clues outside the grid
    caption: str  # the kinds of rule, since some have nothing to draw
    labelled: set[int]  # the cells that have text along their top edge


def drawing_of(grid: Grid) -> Drawing:
    pen = Pen(grid)
    for rule in grid.rules:
        pen.draw(rule)
    outside = any(isinstance(rule, rules.LittleKiller | rules.Sandwich) for rule in grid.rules)
    kinds = ", ".join(dict.fromkeys(rule.kind for rule in grid.rules))
    return Drawing("".join(pen.shading), "".join(pen.marks), outside, kinds, pen.labelled)


class Pen:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.shading: list[str] = []
        self.marks: list[str] = []
        self.labelled: set[int] = set()

    def draw(self, rule: GridRule) -> None:
        names, size = getattr(rule, "cells", ()), self.grid.size
        points = self.centres(names) if isinstance(rule, BuiltInRule) else []
        if rule.kind in LINES and points:
            self.line(points, *LINES[rule.kind])
        match rule:
            case rules.Diagonal(which):
                ends = {"falling": [(0, 0), (size, size)], "rising": [(0, size), (size, 0)]}
                for name in ends if which == "both" else [which]:
                    self.line(ends[name], "#6fb4e6", 0.05)
            case rules.Windoku() | rules.ExtraRegion():
                for group in rule.constraints(self.grid):
                    self.shade(group.cells, SHADES[rule.kind])
            case rules.Clone(cells, copy):
                self.shade(self.grid.locate(cells + copy), SHADES[rule.kind])
                self.labelled.update(self.grid.locate(cells + copy))
                for number, pair in enumerate(zip(cells, copy, strict=True), 1):
                    for x, y in self.centres(pair):
                        self.text((x + 0.32, y - 0.32), chr(ord("a") + (number - 1) % 26), 0.24)
            case rules.Jigsaw():
                border = 'stroke="#222" stroke-width=".07" stroke-linecap="square"'
                for region in self.grid.regions:
                    self.outline(region, 0, border)
            case rules.LittleKiller(_, total):
                self.outside(points, str(total))
            case rules.Sum(weights=weights) if weights:
                self.labelled.update(self.grid.locate(names))
                for (x, y), weight in zip(points, weights, strict=True):
                    self.text((x + 0.28, y - 0.32), f"{weight:+}", 0.24, colour=ORANGE)
            case rules.Cage(cells, total) | rules.Sum(cells, total):
                colour = "#222" if isinstance(rule, rules.Cage) else ORANGE
                dashes = f'stroke="{colour}" stroke-width=".03" stroke-dasharray=".09 .06"'
                self.outline(self.grid.locate(cells), 0.09, dashes)
                if total is not None:
                    self.labelled.add(min(self.grid.locate(cells)))
                    y, x = min((y, x) for x, y in points)
                    top_left = x - 0.46 + 0.085 * len(str(total)), y - 0.33
                    self.text(top_left, str(total), 0.28, halo=True)
            case rules.Sandwich(_, total):
                (x, y), (last_x, _) = min(points), max(points)
                self.text((x, -0.4) if x == last_x else (-0.45, y), str(total), 0.5)
            case rules.Thermo():
                self.line(points[:1] * 2, LINES["thermo"][0], 0.8)
            case rules.Between():
                self.pill(points[:1])
                self.pill(points[-1:])
            case rules.Arrow(bulb):
                start = min(self.centres(bulb), key=lambda point: hypot(*_minus(point, points[0])))
                self.arrow([start, *points], GREY, self.shading)
                self.pill(self.centres(bulb))
            case rules.Kropki(_, colour, value):
                middle, is_black = _middle(points), colour == "black"
                self.dot(middle, 0.16 if value else 0.12, "#222" if is_black else "#fff")
                self.text(middle, str(value or ""), 0.24, colour="#fff" if is_black else "#222")
            case rules.XV(_, total):
                self.text(_middle(points), "X" if total == 10 else "V", 0.38, halo=True)
            case rules.GreaterThan():
                (x, y), (dx, dy) = _middle(points), _unit(_minus(points[1], points[0]))
                left, right = _barbs((x, y), (dx, dy), 0.08, 0.15)
                self.marks.append(_path([left, (x + 0.1 * dx, y + 0.1 * dy), right], "#222", 0.05))
            case rules.Quadruple(_, digits):
                (x, y), text = _middle(points), "".join(SYMBOLS[digit] for digit in digits)
                self.dot((x, y), 0.3, "#fff")
                self.text((x, y - (0.12 if len(text) > 2 else 0)), text[:2], 0.25)
                self.text((x, y + 0.12), text[2:], 0.25)
            case rules.OddEven(_, parity):
                for x, y in points:
                    corner = 0.38 if parity == "odd" else 0
                    self.shading.append(
                        f'<rect x="{x - 0.38:g}" y="{y - 0.38:g}" '
                        f'width=".76" height=".76" rx="{corner}" fill="#d4d4d4"/>'
                    )
            case rules.Candidates(_, digits):
                text = "".join(SYMBOLS[digit] for digit in digits)
                height = min(0.24, 1.4 / (len(text) or 1))
                for x, y in points:
                    self.text((x, y + 0.36), text, height, colour=ORANGE, halo=True)

    def centres(self, names: Sequence[str]) -> list[Point]:
        size = self.grid.size
        return [(cell % size + 0.5, cell // size + 0.5) for cell in self.grid.locate(names)]

    def line(self, points: Sequence[Point], colour: str, width: float) -> None:
        self.shading.append(_path(points, colour, width))

    def pill(self, points: list[Point]) -> None:
        self.line(points[:1] + points, GREY, 0.86)
        self.line(points[:1] + points, "#fff", 0.76)

    def arrow(self, points: Sequence[Point], colour: str, layer: list[str]) -> None:
        tip = points[-1]
        left, right = _barbs(tip, _unit(_minus(tip, points[-2])), 0.18, 0.13)
        layer += [_path(points, colour, 0.05), _path([left, tip, right], colour, 0.05)]

    def outside(self, points: list[Point], text: str) -> None:
        """A little killer's clue stands one step before its first cell."""
        (x, y), half = points[0], self.grid.size / 2
        corner = (1 if x < half else -1, -1 if y < half else 1)  # for a diagonal of one cell
        dx, dy = _minus(points[1], points[0]) if points[1:] else corner
        self.text((x - 1.08 * dx, y - 1.08 * dy), text, 0.42)
        shaft = [(x - 0.8 * dx, y - 0.8 * dy), (x - 0.56 * dx, y - 0.56 * dy)]
        self.arrow(shaft, "#222", self.marks)

    def shade(self, cells: Sequence[int], colour: str) -> None:
        places = (divmod(cell, self.grid.size) for cell in cells)
        squares = "".join(f"M{column} {row}h1v1h-1z" for row, column in places)
        self.shading.append(f'<path d="{squares}" fill="{colour}"/>')

    def outline(self, cells: Sequence[int], inset: float, style: str) -> None:
        inside = {(cell % self.grid.size, cell // self.grid.size) for cell in cells}
        edges = "".join(f"M{a:g} {b:g}L{c:g} {d:g}" for (a, b), (c, d) in _edges(inside, inset))
        self.marks.append(f'<path d="{edges}" fill="none" {style}/>')

    def dot(self, at: Point, radius: float, fill: str) -> None:
        self.marks.append(
            f'<circle cx="{at[0]:g}" cy="{at[1]:g}" r="{radius}" fill="{fill}" '
            'stroke="#222" stroke-width=".03"/>'
        )

    def text(
        self, at: Point, text: str, height: float, *, colour: str = "#222", halo: bool = False
    ) -> None:
        if text:
            # Browsers round the size of tiny fonts, so it is set large and scaled down.
            place = f'transform="translate({at[0]:g} {at[1]:g}) scale({height / 20:g})"'
            edge = ' stroke="#fff" stroke-width="6" paint-order="stroke"' * halo
            self.marks.append(f'<text {place} fill="{colour}"{edge}>{escape(text)}</text>')


def _edges(inside: set[tuple[int, int]], inset: float) -> Iterator[list[Point]]:
    """The sides that face outwards, each shortened at an outer corner and longer at an inner."""
    for x, y in sorted(inside):
        for dx, dy in ((0, -1), (1, 0), (0, 1), (-1, 0)):
            if (x + dx, y + dy) not in inside:
                ends = []
                for ax, ay in ((dy, dx), (-dy, -dx)):
                    goes_on = (x + ax, y + ay) in inside
                    turns = (x + ax + dx, y + ay + dy) in inside
                    out, reach = 0.5 - inset, 0.5 + (inset * turns if goes_on else -inset)
                    ends.append((x + 0.5 + dx * out + ax * reach, y + 0.5 + dy * out + ay * reach))
                yield ends


def _path(points: Sequence[Point], colour: str, width: float) -> str:
    steps = "L".join(f"{x:g} {y:g}" for x, y in points)
    return f'<path class="line" d="M{steps}" stroke="{colour}" stroke-width="{width}"/>'


def _barbs(at: Point, direction: Point, back: float, aside: float) -> list[Point]:
    """The two ends of an arrowhead."""
    (x, y), (dx, dy) = at, direction
    return [(x - back * dx + side * dy, y - back * dy - side * dx) for side in (aside, -aside)]


def _middle(points: Sequence[Point]) -> Point:
    return sum(x for x, _ in points) / len(points), sum(y for _, y in points) / len(points)


def _minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1]


def _unit(vector: Point) -> Point:
    length = hypot(*vector) or 1
    return vector[0] / length, vector[1] / length
