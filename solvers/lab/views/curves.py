"""Time, work and the share answered, against clues, a grid's size or a model's parameter."""

import math
from collections.abc import Sequence

import numpy as np

from solvers.lab.harness.scoring.curves import Axis, Band, band
from solvers.lab.views.canvas import Axes, Figure, FuncFormatter, MaxNLocator
from solvers.lab.views.charts import ACROSS, Data, Notes, time_axis, work_axis
from solvers.lab.views.looks import Look

CAPTION = (
    "Medians, with bands between the quartiles. An unanswered run counts as endless, and a hollow "
    "mark at the top means that at least half were, so the true value is unknown."
)
MOST_BANDS = 10  # more would hide the lines


def curves(canvas: Figure, data: Data, *, axis: Axis, label: str, cells: int = 0) -> Notes:
    """If the axis is of clues, the grid's `cells` are given."""
    time, work, share = canvas.subplots(3, sharex=True, height_ratios=[3, 3, 1.6])
    notes, works = Notes(), {}
    for order, solver in enumerate(data.solvers):
        timings = {x: data.timings(solver, puzzles) for x, puzzles in axis.items()}
        points = {x: row for x, row in timings.items() if all(each.supported for each in row)}
        look = data.looks[solver]
        times = {x: band(each.seconds.high for each in row) for x, row in points.items()}
        _curve(time, times, data.findings.limit, look, len(data.solvers))
        shares = [100 * np.mean([each.answered for each in row]) for row in points.values()]
        # Lines that coincide, as at 100%, stay visible by their markers' sizes.
        share.plot(list(points), shares, markersize=max(3, 8 - order), **look)
        if measure := data.measure(solver, notes):
            counted = {x: data.timings(solver, axis[x], measure) for x in points}
            works[solver] = {x: band(t.amount.high for t in row) for x, row in counted.items()}
    known = [n for bands in works.values() for each in bands.values() for n in each if n < math.inf]
    top = 3 * max([*known, 3])
    for solver, bands in works.items():
        _curve(work, bands, top, data.looks[solver], len(data.solvers))
    time_axis(time, data, "time")
    work_axis(work, top, data.work)
    share.set(ylim=(-12, 112), yticks=[0, 50, 100], ylabel="% answered")
    _mark_axis(share, list(axis), cells)
    share.set_xlabel(data.label(label, ACROSS - 8))
    return notes


def _curve(axes: Axes, bands: dict[float, Band], top: float, look: Look, solvers: int) -> None:
    if not bands:
        return
    x, values = np.array(list(bands)), np.array(list(bands.values()))
    (low, middle, high), unknown = np.minimum(values, top).T, np.isinf(values[:, 1])
    if solvers <= MOST_BANDS:
        axes.fill_between(x, low, high, color=look["color"], alpha=0.16, linewidth=0)
    axes.plot(x, middle, markersize=5, **look)
    hollow: Look = {**look, "linestyle": "", "markerfacecolor": "white", "markersize": 7}
    axes.plot(x[unknown], middle[unknown], **hollow)


def _mark_axis(axes: Axes, points: Sequence[float], cells: int) -> None:
    gaps = np.diff(points) / (points[-1] - points[0])
    if gaps.min() > (0.11 if cells else 0.08):  # there is room for a label at each
        axes.set_xticks(points)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=points[-1] > 1))
    mark = FuncFormatter(lambda n, _: f"{n:g}\n{n / cells:.0%}" if cells else f"{n:g}")
    axes.xaxis.set_major_formatter(mark)
