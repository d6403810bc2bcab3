"""What every plot shares: its data, its time axis, its legend, and being saved twice."""

import io
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from textwrap import fill
from typing import NamedTuple

from solvers.core.monitor import Stats
from solvers.lab.harness.scoring.amounts import NO_ANSWER
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.scores import Score
from solvers.lab.harness.scoring.timings import Timing
from solvers.lab.views.canvas import (
    Axes,
    Figure,
    FuncFormatter,
    Line2D,
    NullFormatter,
    fonts_for,
    new_figure,
)
from solvers.lab.views.looks import looks
from solvers.lab.views.sentences import work_measure
from solvers.lab.views.text import duration, figure, printable

WIDTH = 5.0  # inches: so narrow that a phone shows all of it, and its text can still be read
ACROSS = 54  # characters that fit that
LABEL_WIDTH = 30  # a longer name goes on to the next line, since names may differ anywhere

Notes = dict[str, str]  # for the legend, by solver


class Plot(NamedTuple):
    name: str
    caption: str
    svg: bytes
    png: bytes
    finding: str = ""  # what it shows, if that is what the comparison was about


@dataclass
class Data:
    findings: Findings
    title: str
    scores: Sequence[Score]
    groups: dict[str, list[str]]  # of puzzles
    undrawable: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.looks = looks(self.findings.manifest.solvers)
        self.solvers = [score.name for score in self.scores]
        self.puzzles = [name for names in self.groups.values() for name in names]
        self.top = self.findings.limit  # the amount at which an unanswered puzzle is drawn
        if self.findings.counter:
            known = (t.amount.high for s in self.solvers for t in self.timings(s) if t.answered)
            self.top = 3 * max([*known, 3])
        self.work = str(self.findings.measure) if self.findings.counter else "dead ends"

    def timings(
        self, solver: str, puzzles: Iterable[str] = (), counter: str | None = None
    ) -> list[Timing]:
        """A solver that lacks the count which is plotted is treated as if it had not run."""
        row = self.findings.timings_by(counter or self.findings.counter)[solver]
        timings = (row[name] for name in puzzles or self.puzzles)
        blank = {"supported": False, "answered": False, "stats": Stats(), "amount": NO_ANSWER}
        return [each if each.has_amount else each._replace(**blank) for each in timings]  # type: ignore[arg-type]

    def measure(self, solver: str, notes: Notes) -> str | None:
        """The counter that stands for its work. The legend says so unless that is dead ends."""
        answered = [timing for timing in self.timings(solver) if timing.answered]
        if answered and self.findings.counter:
            return self.findings.counter
        name = work_measure(*(timing.stats for timing in answered))
        if name and not any(timing.answered for timing in self.timings(solver, counter=name)):
            name = None
        if name != "dead_ends":
            notes[solver] = f"its {name}" if name else "no count" if answered else "none answered"
        return name

    def label(self, name: str, width: int = LABEL_WIDTH) -> str:
        chars = (f"<U+{ord(c):04X}>" if c in self.undrawable else c for c in printable(name))
        return fill("".join(chars), width)


def plotted(
    name: str, caption: str, draw: Callable[[Figure, Data], Notes], data: Data, height: float = 3.2
) -> Plot:
    """A browser finds fonts for the SVG. In the PNG, a character that we have none for is named."""
    fonts, missing = fonts_for(frozenset("".join([data.title, *data.solvers, *data.groups])))
    files = {"png": io.BytesIO(), "svg": io.BytesIO()}
    drawings = [(data, ["svg"]), (replace(data, undrawable=missing), ["png"])]
    for shown, kinds in drawings if missing else [(data, list(files))]:
        with new_figure(WIDTH, height, fonts) as canvas:
            _legend(canvas, shown, draw(canvas, shown))
            for kind in kinds:
                dpi, metadata = (110, {"Date": None}) if kind == "svg" else (200, None)
                canvas.savefig(files[kind], format=kind, dpi=dpi, metadata=metadata)
                canvas.set_layout_engine(None)  # to lay it out is slow, and once will do
    png, svg = (each.getvalue() for each in files.values())
    return Plot(name, caption, svg, png)


def amount_axis(axes: Axes, data: Data, label: str) -> None:
    """Of whatever the comparison is about. The label has {} for that."""
    if data.findings.counter:
        work_axis(axes, data.top, label.format(data.work))
    else:
        time_axis(axes, data, label.format("time"))


def work_axis(axes: Axes, top: float, label: str) -> None:
    axes.set_yscale("symlog", linthresh=1, linscale=0.5)  # a count may be 0
    axes.set(ylim=(max(0, axes.dataLim.y0) * 0.5 - 0.3 if axes.lines else 0, 2 * top), ylabel=label)
    axes.yaxis.set_major_formatter(FuncFormatter(short_count))


def time_axis(axes: Axes, data: Data, label: str) -> None:
    limit = data.findings.limit
    axes.set_ylim(min(axes.dataLim.y0 * 0.6, limit / 100), limit * 2.2)
    axes.set_yscale("log")
    axes.axhline(limit, color="#555555", linewidth=0.8, linestyle="--")
    axes.text(0.01, limit, "limit", transform=axes.get_yaxis_transform(), va="bottom")
    axes.yaxis.set_major_formatter(FuncFormatter(lambda seconds, _: duration(seconds)))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_ylabel(label)


def short_count(count: float, _: object = None) -> str:
    scale, suffix = (1e6, "M") if count >= 1e6 else (1e3, "k") if count >= 1e3 else (1, "")
    return f"{figure(count / scale) or 0}{suffix}"


def _legend(canvas: Figure, data: Data, notes: Notes) -> None:
    """Every solver is listed, with the reason if it has no points. The figure grows to hold it."""
    handles, labels = [], []
    for score in data.scores:
        note = score.trouble or ("wrong elsewhere" if score.wrong else notes.get(score.name))
        handles.append(Line2D([], [], **data.looks[score.name]))
        labels.append(data.label(score.name + (f" ({note})" if note else "")))
    lines = [line for label in labels for line in label.splitlines()]
    columns = min(ACROSS // (max(map(len, lines)) + 4), 4)
    canvas.set_figheight(canvas.get_figheight() + 0.23 * (len(lines) / columns + 1))
    canvas.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        handlelength=1.5,
        columnspacing=1,
    )
