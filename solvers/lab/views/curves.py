"""Time, work and the share answered, against the count of clues or the size of the grid."""

import math
from collections.abc import Sequence

import numpy as np

from solvers.lab.harness.scoring.curves import Axis, Band, band
from solvers.lab.views.canvas import Axes, Figure, FuncFormatter, MaxNLocator
from solvers.lab.views.charts import ACROSS, Data, Notes, short_count, time_axis
from solvers.lab.views.looks import Look

CAPTION = (
    "Medians, with bands between the quartiles. A hollow mark at the top means that at least half "
    "went unanswered, so the true value is unknown."
)
MOST_BANDS = 10  # more would hide the lines


def curves(canvas: Figure, data: Data, *, axis: Axis, cells: int | None) -> Notes:
    """Against clues if the grid's `cells` are given, and else against size."""
    time, work, share = canvas.subplots(3, sharex=True, height_ratios=[3, 3, 1.6])
    notes, works = Notes(), {}
    for order, solver in enumerate(data.solvers):
        timings = {x: data.timings(solver, puzzles) for x, puzzles in axis.items()}
        points = {x: row for x, row in timings.items() if all(each.supported for each in row)}
        look = data.looks[solver]
        times = {x: band(each.or_never for each in row) for x, row in points.items()}
        _curve(time, times, data.limit, look, len(data.solvers))
        shares = [100 * np.mean([each.answered for each in row]) for row in points.values()]
        # Lines that coincide, as at 100%, stay visible by their markers' sizes.
        share.plot(list(points), shares, markersize=max(3, 8 - order), **look)
        if measure := data.measure(solver, notes):
            counts = {
                x: [getattr(each.stats, measure) for each in row] for x, row in points.items()
            }
            works[solver] = {
                x: band(math.inf if n is None else n for n in row) for x, row in counts.items()
            }
    known = [n for bands in works.values() for each in bands.values() for n in each if n < math.inf]
    top = 3 * max([*known, 3])
    for solver, bands in works.items():
        _curve(work, bands, top, data.looks[solver], len(data.solvers))
    time_axis(time, data, "time")
    work.set_yscale("symlog", linthresh=1, linscale=0.5)
    work.set(ylim=(-0.3, 2 * top), ylabel="dead ends")
    work.yaxis.set_major_formatter(FuncFormatter(short_count))
    share.set(ylim=(-12, 112), yticks=[0, 50, 100], ylabel="% answered")
    _label_axis(share, data, list(axis), cells)
    return notes


def _curve(axes: Axes, bands: dict[int, Band], top: float, look: Look, solvers: int) -> None:
    if not bands:
        return
    x, values = np.array(list(bands)), np.array(list(bands.values()))
    (low, middle, high), unknown = np.minimum(values, top).T, np.isinf(values[:, 1])
    if solvers <= MOST_BANDS:
        axes.fill_between(x, low, high, color=look["color"], alpha=0.16, linewidth=0)
    axes.plot(x, middle, markersize=5, **look)
    hollow: Look = {**look, "linestyle": "", "markerfacecolor": "white", "markersize": 7}
    axes.plot(x[unknown], middle[unknown], **hollow)


def _label_axis(axes: Axes, data: Data, points: Sequence[int], cells: int | None) -> None:
    if not cells:
        axes.set_xticks(points, map(str, points))
        axes.set_xlabel(data.label(f"side of the grid {data.title}", ACROSS - 8))
        return
    gaps = np.diff(points) / (points[-1] - points[0])
    if gaps.min() > 0.11:  # there is room for a label at each
        axes.set_xticks(points)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda n, _: f"{n:.0f}\n{n / cells:.0%}"))
    axes.set_xlabel(data.label(f"clues, and their share of a {data.title} grid", ACROSS - 8))
