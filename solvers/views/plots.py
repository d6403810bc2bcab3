"""The plots of one ranking. A solver has the same colour and marker in all of them."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from solvers.harness.scoring.findings import Findings
from solvers.harness.scoring.scores import Ranking
from solvers.harness.scoring.timings import Timing
from solvers.registry import BUILT_IN
from solvers.views.canvas import (
    Axes,
    Figure,
    FuncFormatter,
    Line2D,
    MaxNLocator,
    NullFormatter,
    new_figure,
)
from solvers.views.tables import shown_groups
from solvers.views.text import duration, figure, printable
from solvers.views.words import work_measure

# Okabe and Ito's colours, less their pale yellow; then some of Paul Tol's muted ones.
COLOURS = [
    *("#D55E00", "#E69F00", "#009E73", "#56B4E9", "#CC79A7", "#0072B2", "#999933", "#000000"),
    *("#882255", "#332288", "#44AA99", "#777777", "#AA4499"),
]
MARKERS = "osD^vPXp<>h"
DASHES = ["-", "--", ":", "-."]
MOST_POINTS = 400  # on a line; a larger scatter is drawn as pixels
LONGEST_LABEL = 28


class Plot(NamedTuple):
    name: str
    caption: str
    svg: bytes
    png: bytes


def looks(solvers: Iterable[str]) -> dict[str, dict[str, str]]:
    """Built-in solvers keep their look from one comparison to the next."""
    names = [*BUILT_IN, *(name for name in solvers if name not in BUILT_IN)]
    return {
        name: {
            "color": COLOURS[index % len(COLOURS)],
            "marker": MARKERS[index % len(MARKERS)],
            "linestyle": DASHES[index // len(COLOURS) % len(DASHES)],
        }
        for index, name in enumerate(names)
    }


def plots_of(findings: Findings, ranking: Ranking) -> Iterator[Plot]:
    data = Data(findings, ranking)
    suffix = re.sub(r"[^\w-]", "-", f"-{ranking.title}") if len(findings.rankings) > 1 else ""
    for name, (draw, caption) in KINDS.items():
        rows = len(ranking.scores) / 2  # of the legend, at worst
        with new_figure(7, 3.8 + 0.21 * rows) as canvas:
            notes = draw(canvas.add_subplot(), data)
            _legend(canvas, data, notes)
            svg, png = io.BytesIO(), io.BytesIO()
            canvas.savefig(svg, format="svg", dpi=110, metadata={"Date": None})
            canvas.savefig(png, format="png", dpi=160)
        yield Plot(name + suffix, caption, svg.getvalue(), png.getvalue())


@dataclass
class Data:
    findings: Findings
    ranking: Ranking

    def __post_init__(self) -> None:
        self.looks = looks(self.findings.manifest.solvers)
        self.limit = self.findings.limit
        self.solvers = [score.name for score in self.ranking.scores]

    def timings(self, solver: str, puzzles: Iterable[str] = ()) -> list[Timing]:
        return [self.findings.timings[solver][name] for name in puzzles or self.ranking.puzzles]


def cactus(axes: Axes, data: Data) -> dict[str, str]:
    notes = {}
    for solver in data.solvers:
        seconds = np.sort([timing.seconds for timing in data.timings(solver) if timing.answered])
        if not len(seconds):
            notes[solver] = "none answered"
            continue
        kept = np.unique(np.linspace(0, len(seconds) - 1, MOST_POINTS).round().astype(int))
        marks = sorted({*range(0, len(kept), max(1, len(kept) // 6)), len(kept) - 1})
        look: dict[str, Any] = data.looks[solver]
        axes.plot(kept + 1, seconds[kept], markevery=marks, markersize=5, **look)
    axes.set_xlim(0, len(data.ranking.puzzles) * 1.02 + 0.2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_xlabel(f"{printable(data.ranking.title)} puzzles answered")
    _time_axis(axes, data, "time allowed for each")
    return notes


def by_group(axes: Axes, data: Data) -> dict[str, str]:
    groups = shown_groups(data.findings, data.ranking)
    for order, solver in enumerate(data.solvers):
        look = data.looks[solver]
        for place, puzzles in enumerate(groups.values()):
            timings = data.timings(solver, puzzles)
            if not all(timing.supported for timing in timings):
                continue
            times = [timing.seconds if timing.answered else data.limit for timing in timings]
            low, middle, high = np.percentile(times, [25, 50, 75])
            x = place + 0.8 * ((order + 0.5) / len(data.solvers) - 0.5)
            fill = "white" if 2 * sum(t.answered for t in timings) <= len(times) else look["color"]
            axes.plot([x, x], [low, high], color=look["color"])
            axes.plot(x, middle, color=look["color"], marker=look["marker"], markerfacecolor=fill)
    labels = [
        f"{_label(group, 84 // max(3, len(groups)) - 4)}\n({len(names)})"
        for group, names in groups.items()
    ]
    axes.set_xticks(range(len(groups)), labels)
    axes.set_xlim(-0.5, len(groups) - 0.5)
    axes.grid(False, axis="x")
    for edge in range(1, len(groups)):
        axes.axvline(edge - 0.5, color="#cccccc", linewidth=0.8)
    _time_axis(axes, data, "time")
    return {}


def against_work(axes: Axes, data: Data) -> dict[str, str]:
    notes, most = {}, 10.0
    for solver in data.solvers:
        answered = [timing for timing in data.timings(solver) if timing.answered]
        measure = next(filter(None, (work_measure(timing.stats) for timing in answered)), None)
        if not measure:
            notes[solver] = "no count" if answered else "none answered"
            continue
        if measure != "dead_ends":
            notes[solver] = f"its {measure}"
        counts = ((getattr(timing.stats, measure), timing.seconds) for timing in answered)
        points = [point for point in counts if point[0] is not None]
        look, many = data.looks[solver], len(points) > MOST_POINTS
        work, seconds = np.array(points).T
        axes.plot(
            work,
            seconds,
            linestyle="",
            color=look["color"],
            marker=look["marker"],
            markersize=2.5 if many else 4.5,
            markeredgewidth=0,
            alpha=0.4 if many else 0.75,
            rasterized=many,
        )
        most = max(most, work.max())
    axes.set_xscale("symlog", linthresh=1, linscale=0.5)  # many puzzles meet no dead end at all
    axes.set_xlim(-0.3, most * 2)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda count, _: _short(count)))
    axes.set_xlabel("dead ends")
    _time_axis(axes, data, "time")
    return notes


KINDS: dict[str, tuple[Callable[[Axes, Data], dict[str, str]], str]] = {
    "cactus": (cactus, "Each solver's puzzles, fastest first. Lower and further right is better."),
    "by-set": (
        by_group,
        "Median and quartiles by set or level. Unanswered puzzles count at the limit, and a "
        "hollow mark means that at least half went unanswered.",
    ),
    "nodes": (
        against_work,
        "A point for each answered puzzle. Further left is less search; lower at the same "
        "position is cheaper search. A solver that counts no dead ends shows what the legend says.",
    ),
}


def _time_axis(axes: Axes, data: Data, label: str) -> None:
    axes.set_ylim(min(axes.dataLim.y0 * 0.6, data.limit / 100), data.limit * 2.2)
    axes.set_yscale("log")
    axes.axhline(data.limit, color="#555555", linewidth=0.8, linestyle="--")
    axes.text(0.01, data.limit, "limit", transform=axes.get_yaxis_transform(), va="bottom", size=9)
    axes.yaxis.set_major_formatter(FuncFormatter(lambda seconds, _: duration(seconds)))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel(label)


def _legend(canvas: Figure, data: Data, notes: dict[str, str]) -> None:
    """Every solver is listed, with the reason if it has no points."""
    handles, labels = [], []
    for score in data.ranking.scores:
        note = "wrong" if score.wrong else notes.get(score.name) if score.rank else "unsupported"
        look: dict[str, Any] = data.looks[score.name]
        handles.append(Line2D([], [], **look))
        labels.append(_label(score.name, LONGEST_LABEL) + (f" ({note})" if note else ""))
    columns = 3 if max(map(len, labels)) <= 24 else 2
    canvas.legend(
        handles, labels, loc="outside lower center", ncols=columns, frameon=False, fontsize=9.5
    )


def _label(name: str, length: int) -> str:
    name = printable(name)
    return name if len(name) <= length else f"{name[: length - 7]}…{name[-6:]}"


def _short(count: float) -> str:
    scale, suffix = (1e6, "M") if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return f"{figure(count / scale) or 0}{suffix}"
