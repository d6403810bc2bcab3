"""The plot of the best value against time."""

from solvers.lab.harness.run import Verdict
from solvers.lab.harness.scoring.findings import Findings
from solvers.lab.harness.scoring.quality import Quality
from solvers.lab.harness.scoring.scores import Score
from solvers.lab.harness.scoring.timings import CLOCK_TICK
from solvers.lab.views.canvas import Figure, FuncFormatter, MaxNLocator, NullFormatter
from solvers.lab.views.charts import ACROSS, Data, Notes, Plot, plotted
from solvers.lab.views.text import duration

MOST_PANELS = 3
CAPTION = (
    "Each solver's best value so far, on its first run of {}. A line ends in a filled mark at its "
    "proof, and in a hollow one without a proof. The dashed line is the best value known."
)


def best_against_time(findings: Findings, quality: Quality) -> Plot:
    """Values of different problems do not compare, so each has a panel of its own."""
    names = quality.puzzles
    shown, which = names, "each problem" if names[1:] else "the problem"
    if len(names) > MOST_PANELS:
        shown = [names[0], names[len(names) // 2], names[-1]]
        which = "the first, the middle and the last problem"
    scores = [
        Score(a.name, 0, len(names), a.wrong, trouble="wrong" * a.wrong) for a in quality.lines
    ]
    data = Data(findings, quality.family.name, scores, {name: [name] for name in shown})
    name = "best-value" + f"-{quality.family}" * bool(findings.qualities[1:])
    return plotted(name, CAPTION.format(which), _draw, data, 1.2 + 2 * len(shown))


def _draw(canvas: Figure, data: Data) -> Notes:
    findings, notes = data.findings, dict.fromkeys(data.solvers, "no solution")
    panels = canvas.subplots(len(data.puzzles), sharex=True, squeeze=False)[:, 0]
    for axes, name in zip(panels, data.puzzles, strict=True):
        axes.axhline(float(findings.best[name]), color="#555555", linewidth=0.8, linestyle="--")
        for run in findings.runs:
            is_shown = (run.puzzle, run.variant, run.repeat) == (name, 0, 0)
            if not (is_shown and run.improvements and run.solver in data.solvers):
                continue
            notes.pop(run.solver, None)
            end = min(run.seconds, findings.limit), run.improvements[-1][1]
            seconds, values = zip(*run.improvements, end, strict=True)
            look = data.looks[run.solver]
            fill = look["color"] if run.verdict is Verdict.OPTIMAL else "white"
            points = [max(each, CLOCK_TICK) for each in seconds], list(map(float, values))
            axes.step(*points, where="post", markevery=[-1], markerfacecolor=fill, **look)
        axes.set_title(data.label(name, ACROSS - 8), fontsize="medium")
        axes.set(xscale="log", ylabel="best value")
        axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: duration(seconds)))
        axes.xaxis.set_minor_formatter(NullFormatter())
    panels[-1].set_xlabel("time")
    return notes
