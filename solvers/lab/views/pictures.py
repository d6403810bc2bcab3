"""Choose how a replay draws a model: on a chessboard, as a board or a graph, or not at all."""

import cmath
import re
from collections.abc import Hashable
from typing import Any

from solvers.model.model import Model

MOST_LINES = 64  # rows or columns
MOST_VERTICES = 200
ROUNDS = 60  # of moving the vertices


def picture_of(problem: Model) -> dict[str, Any] | None:
    model, count = problem.numbered(), len(problem.domains)
    is_square = {len(domain) for domain in model.domains} == {count} and count <= MOST_LINES
    if "queens" in problem.name.lower() and is_square:
        return {"kind": "chess"}
    squares = list(filter(None, map(_row_and_column, model.names)))
    if squares and len(set(squares)) == count:
        rows, columns = (sorted(set(each)) for each in zip(*squares, strict=True))
        if max(len(rows), len(columns)) <= MOST_LINES:
            spots = [(rows.index(row), columns.index(column)) for row, column in squares]
            return {"kind": "board", "rows": rows, "columns": columns, "spots": spots}
    # A variable that counts the colours, as the objective, is no vertex.
    neighbours, goal = model.neighbours(), model.objective.cells if model.objective else ()
    vertices = {x for x in range(count) if goal != (x,) or neighbours[x]}
    edges = [each for each in model.constraints if vertices.issuperset(each.cells)]
    are_edges = (each.all_differ and len(each.cells) == 2 for each in edges)
    if edges and all(are_edges) and count <= MOST_VERTICES:
        order = sorted(vertices)
        joined = [list(map(order.index, neighbours[x])) for x in order]
        return {"kind": "graph", "vertices": order, "spots": _laid_out(joined)}
    return None


def _row_and_column(name: Hashable) -> tuple[int, int] | None:
    """From a name such as "r2c3" or (2, 3)."""
    found = re.fullmatch(r"r(\d{1,9})c(\d{1,9})|\((\d{1,9}), (\d{1,9})\)", str(name))
    return found and (int(found[1] or found[3]), int(found[2] or found[4]))


def _laid_out(neighbours: list[list[int]]) -> list[tuple[float, float]]:
    """Place the vertices about as far apart as they are along the edges (stress majorisation).

    A place is a complex number.
    """
    vertices, apart = range(len(neighbours)), _distances(neighbours)
    # So that the drawing is not folded, start from two far vertices, and one far from both.
    west = max(vertices, key=lambda x: sum(apart[x]) if neighbours[x] else 0)
    east = max(vertices, key=apart[west].__getitem__)
    pole = max(vertices, key=lambda x: apart[west][x] * apart[east][x] if neighbours[x] else 0)
    spots = [complex(apart[west][x] - apart[east][x], apart[pole][x]) + 1j**x / 9 for x in vertices]
    for x in [*vertices] * ROUNDS:
        wanted, weights = 0j, 0.0
        for spot, distance in zip(spots, apart[x], strict=True):
            if arrow := spots[x] - spot:
                wanted += (spot + arrow * distance / abs(arrow)) / distance**2
                weights += 1 / distance**2
        spots[x] = wanted / (weights or 1)
    return _upright(spots, [x for x in vertices if neighbours[x]])


def _distances(neighbours: list[list[int]]) -> list[list[float]]:
    found: list[dict[int, float]] = [{x: 0} for x in range(len(neighbours))]
    for steps in found:
        for x in (queue := list(steps)):  # breadth first
            for y in neighbours[x]:
                if y not in steps:
                    steps[y] = steps[x] + 1
                    queue.append(y)
    island = max(2, 0.6 * max(max(steps.values()) for steps in found))  # it lies close by
    return [[steps.get(y, island) for y in range(len(found))] for steps in found]


def _upright(spots: list[complex], joined: list[int]) -> list[tuple[float, float]]:
    """Turn the longest side level. Any mirror image would do; this one suits our two maps."""
    middle = sum(spots[x] for x in joined) / len(joined)
    slant = cmath.sqrt(sum((spots[x] - middle) ** 2 for x in joined))
    spots = [(spot - middle) * cmath.rect(1, -cmath.phase(slant)) for spot in spots]
    first, second = spots[joined[0]], spots[joined[1]]
    xs = [-spots[x].real if second.real > 0 else spots[x].real for x in joined]
    ys = [-spots[x].imag if first.imag < second.imag else spots[x].imag for x in joined]
    places = {x: (xs[n] - min(xs), ys[n] - min(ys)) for n, x in enumerate(joined)}
    # Vertices with no edge stand in rows below, from the right.
    right, bottom = max(xs) - min(xs), max(ys) - min(ys)
    for number, x in enumerate(sorted(set(range(len(spots))) - set(joined))):
        row, column = divmod(number, int(right) + 1)
        places[x] = right - column, bottom + row + 0.7
    return [(round(across, 2), round(down, 2)) for _, (across, down) in sorted(places.items())]
