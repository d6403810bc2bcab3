"""Choose how a replay draws a model: on a chessboard, as a board or a graph, or not at all."""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np

from solvers.model.model import Model

MOST_LINES = 64  # rows or columns
MOST_VERTICES = 200
ROUNDS = 300  # of moving the vertices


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
    are_edges = (each.all_differ and len(each.cells) == 2 for each in model.constraints)
    if model.constraints and all(are_edges) and count <= MOST_VERTICES:
        return {"kind": "graph", "spots": _laid_out(model.neighbours())}
    return None


def _row_and_column(name: Hashable) -> tuple[int, int] | None:
    """From a name such as "r2c3" or (2, 3)."""
    found = re.fullmatch(r"r(\d{1,9})c(\d{1,9})|\((\d{1,9}), (\d{1,9})\)", str(name))
    return found and (int(found[1] or found[3]), int(found[2] or found[4]))


def _laid_out(neighbours: list[list[int]]) -> list[list[float]]:
    """Place the vertices about as far apart as they are along the edges (stress majorisation)."""
    count = len(neighbours)
    apart = np.full((count, count), np.inf)
    for x, others in enumerate(neighbours):
        apart[x, others], apart[x, x] = 1, 0
    for via in range(count):  # Floyd and Warshall's shortest paths
        apart = np.minimum(apart, apart[:, via, None] + apart[via])
    apart[np.isinf(apart)] = max(
        2, 0.6 * apart[np.isfinite(apart)].max()
    )  # an island lies close by
    weights = np.divide(1, apart**2, where=apart > 0, out=np.zeros_like(apart))
    # Start from the two main axes of those distances, so that the drawing is not folded.
    squared = apart**2 - (apart**2).mean(0)
    axes = np.linalg.eigh(squared.mean(1, keepdims=True) - squared)[1][:, :-3:-1]
    spots = axes + np.random.default_rng(0).normal(0, 0.01, axes.shape)
    for _ in range(ROUNDS):
        arrows = spots[:, None] - spots
        lengths = np.maximum(np.linalg.norm(arrows, axis=2), 1e-9)
        wanted = spots + arrows * (apart / lengths)[..., None]
        spots = (spots + (weights[..., None] * wanted).sum(1) / weights.sum(1, keepdims=True)) / 2
    # Any mirror image would do. This choice shows our two maps the right way round.
    first, second, *_ = (spots[x] for x in range(count) if neighbours[x])
    spots = spots * [-1 if second[0] > spots[:, 0].mean() else 1, -1 if first[1] < second[1] else 1]
    laid_out: list[list[float]] = (spots - spots.min(0)).round(2).tolist()
    return laid_out
