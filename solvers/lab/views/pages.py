"""HTML from the templates. Every value is escaped unless a template says otherwise."""

import re
from base64 import b64encode
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from solvers.core.solver import Result
from solvers.lab.puzzles.diagnosis import Diagnosis
from solvers.lab.views.diagnosis import description_of
from solvers.lab.views.drawings import drawing_of
from solvers.lab.views.text import counters, duration, plural, printable, printable_lines
from solvers.sudoku.grid import SYMBOLS, Grid, drawn_box


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("solvers.lab.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"printable": printable, "lines": printable_lines, "plural": plural}
    line_break = Markup("<wbr>")
    templates.filters["breakable"] = lambda name: line_break.join(re.split("(?<=[:_./])", name))
    templates.filters["base64"] = lambda data: b64encode(data).decode()
    templates.globals |= {"SYMBOLS": SYMBOLS, "drawing_of": drawing_of, "drawn_box": drawn_box}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)


def replay_html(data: dict[str, Any] | str, *, is_grid: bool) -> str:
    """The player with its data; or with a stand-in, which the playground later replaces."""
    return render("replay.html", data=data, is_grid=is_grid)


def grid_html(grid: Grid) -> str:
    return render("snippet.html", grid=grid, caption="")


def diagnosis_html(found: Diagnosis) -> str:
    return render("diagnosis.html", told=description_of(found), puzzle=found.grid)


def result_html(result: Result[Any]) -> str:
    value = "" if result.objective is None else f" at {result.objective:,}"
    outcome = f"{result.status}{value} in {duration(result.seconds)}"
    parts = [outcome, result.message, counters(result.stats)]
    grid = result.solution if isinstance(result.solution, Grid) else None
    parts.append("" if grid or result.solution is None else str(result.solution))
    return render("snippet.html", grid=grid, caption="; ".join(filter(None, parts)))
