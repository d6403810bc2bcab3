"""How a grid and a result draw themselves in Jupyter."""

from solvers.base import Result
from solvers.grid import Grid
from solvers.views.pages import render
from solvers.views.text import counters, duration


def grid_html(grid: Grid) -> str:
    return render("snippet.html", grid=grid, caption="")


def result_html(result: Result) -> str:
    parts = [
        f"{result.status} in {duration(result.seconds)}",
        result.message,
        counters(result.stats),
    ]
    return render("snippet.html", grid=result.solution, caption="; ".join(filter(None, parts)))
