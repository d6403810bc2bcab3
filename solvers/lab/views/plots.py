"""The plots of a comparison: three or four for each ranking, and one across its sizes."""

import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from solvers.lab.harness.scoring.curves import Axis, band, by_clues, by_parameter, by_size
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.scores import Ranking
from solvers.lab.views.canvas import Figure, FuncFormatter, MaxNLocator
from solvers.lab.views.charts import (
    ACROSS,
    Data,
    Notes,
    Plot,
    amount_axis,
    plotted,
    short_count,
    time_axis,
)
from solvers.lab.views.curves import CAPTION, curves
from solvers.lab.views.looks import Look
from solvers.lab.views.readings import coinciding, peak

MOST_POINTS = 400  # on a line; a larger scatter is drawn as pixels
MOST_UPRIGHT = 5  # labels of sets, beyond which they are turned
CURVES_HEIGHT = 6.0


def plots_of(findings: Findings, ranking: Ranking) -> Iterator[Plot]:
    data = Data(findings, ranking.title, ranking.scores, findings.groups(ranking))
    suffix = f"-{ranking.title}" if len(findings.rankings) > 1 else ""
    for name in ["by-set"] if ranking.is_one_model else KINDS:
        draw, caption = KINDS[name]
        remark = coinciding(data) if name == "nodes" else ""
        yield plotted(name + suffix, caption.format(findings.noun, data.work) + remark, draw, data)
    cells = ranking.family.cells
    if axis := by_clues(findings, ranking):
        name, finding = "clues", peak(data, axis, lambda n: f"{n} clues ({n / cells:.0%})")
        label = f"clues, and their share of a {data.title} grid"
    elif swept := by_parameter(findings, ranking):
        label, axis = swept
        name, finding = label, peak(data, axis, lambda n: f"{label}={n:g}")
    else:
        return
    draw = partial(curves, axis=axis, label=label, cells=cells)
    caption = f"By {name}. {CAPTION}{coinciding(data)}"
    plot = plotted(f"by-{name}{suffix}", caption, draw, data, CURVES_HEIGHT)
    yield plot._replace(finding=finding)


def size_plots(findings: Findings) -> Iterator[Plot]:
    for rules, rankings in by_size(findings):
        axis: Axis = {size: ranking.puzzles for size, ranking in rankings.items()}
        scores = [score for ranking in rankings.values() for score in ranking.scores]
        # In the legend, a solver is unsupported only if it is so at every size.
        best = {
            score.name: score
            for score in sorted(scores, key=lambda s: (bool(s.rank), bool(s.trouble)))
        }
        groups = {str(size): puzzles for size, puzzles in axis.items()}
        data = Data(findings, rules and f"({rules})", list(best.values()), groups)
        name = "by-size" + (rules and f"-{rules}")
        draw = partial(curves, axis=axis, label=f"side of the grid {data.title}")
        yield plotted(name, f"By size. {CAPTION}", draw, data, CURVES_HEIGHT)


def cactus(canvas: Figure, data: Data) -> Notes:
    axes, notes = canvas.add_subplot(), {}
    for solver in data.solvers:
        amounts = np.sort([each.amount.high for each in data.timings(solver) if each.answered])
        if not len(amounts):
            notes[solver] = "none answered"
            continue
        kept = np.unique(np.linspace(0, len(amounts) - 1, MOST_POINTS).round().astype(int))
        marks = sorted({*range(0, len(kept), max(1, len(kept) // 6)), len(kept) - 1})
        axes.plot(kept + 1, amounts[kept], markevery=marks, markersize=5, **data.looks[solver])
    axes.set_xlim(0, len(data.puzzles) * 1.02 + 0.2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(data.label(f"{data.title} {data.findings.noun}s answered", ACROSS - 8))
    amount_axis(axes, data, "{} allowed for each")
    return notes


def by_group(canvas: Figure, data: Data) -> Notes:
    axes, count = canvas.add_subplot(), len(data.groups)
    for order, solver in enumerate(data.solvers):
        look = data.looks[solver]
        for place, puzzles in enumerate(data.groups.values()):
            timings = data.timings(solver, puzzles)
            if not all(timing.supported for timing in timings):
                continue
            times = band(timing.amount.high for timing in timings)
            low, middle, high = (min(amount, data.top) for amount in times)
            x = place + 0.8 * ((order + 0.5) / len(data.solvers) - 0.5)
            fill = "white" if times.middle == math.inf else look["color"]
            axes.plot([x, x], [low, high], color=look["color"])
            axes.plot(x, middle, color=look["color"], marker=look["marker"], markerfacecolor=fill)
    if count <= MOST_UPRIGHT:
        width = ACROSS // max(3, count) - 3
        labels = [f"{data.label(group, width)}\n({len(p)})" for group, p in data.groups.items()]
        depth: float = max(label.count("\n") for label in labels)  # below the axis, in lines
    else:
        labels = [data.label(f"{group} ({len(p)})", 24) for group, p in data.groups.items()]
        depth = min(max(map(len, labels)), 24) / 2
        axes.tick_params(axis="x", labelrotation=90, labelsize=min(11, 220 / count))
    canvas.set_figheight(canvas.get_figheight() + 0.18 * depth)
    axes.set_xticks(range(count), labels)
    axes.set_xlim(-0.5, count - 0.5)
    axes.grid(False, axis="x")
    for edge in range(1, count):
        axes.axvline(edge - 0.5, color="#cccccc", linewidth=0.8)
    amount_axis(axes, data, "{}")
    return {}


def against_work(canvas: Figure, data: Data) -> Notes:
    axes, notes, most = canvas.add_subplot(), Notes(), 10.0
    for solver in data.solvers:
        if not (measure := data.measure(solver, notes)):
            continue
        timings = data.timings(solver, counter=measure)
        points = [(each.amount.high, each.seconds.high) for each in timings if each.answered]
        many, (work, seconds) = len(points) > MOST_POINTS, np.array(points).T
        dots = {"markersize": 2.5 if many else 4.5, "alpha": 0.4 if many else 0.75}
        look: Look = data.looks[solver] | dots | {"linestyle": "", "markeredgewidth": 0}
        axes.plot(work, seconds, rasterized=many, **look)
        most = max(most, work.max())
    axes.set_xscale("symlog", linthresh=1, linscale=0.5)  # many puzzles meet no dead end at all
    axes.set_xlim(-0.3, most * 2)
    axes.xaxis.set_major_formatter(FuncFormatter(short_count))
    axes.set_xlabel(data.work)
    time_axis(axes, data, "time")
    return notes


# In a caption, {0} stands for what is solved, and {1} for the work that is counted.
KINDS: dict[str, tuple[Callable[[Figure, Data], Notes], str]] = {
    "cactus": (cactus, "Each solver's {0}s, easiest first. Lower and further right is better."),
    "by-set": (
        by_group,
        "Median and quartiles by set or level. A hollow mark at the top means that at least "
        "half went unanswered.",
    ),
    "nodes": (
        against_work,
        "A point for each answered {0}. Further left is less search; lower at the same "
        "position is cheaper search. A solver that counts no {1} shows what the legend says.",
    ),
}
