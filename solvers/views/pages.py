"""HTML from the templates. Every value is escaped unless a template says otherwise."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from solvers.grid import SYMBOLS
from solvers.views.text import plural, printable, printable_lines


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("solvers.views"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"printable": printable, "lines": printable_lines, "plural": plural}
    templates.globals["SYMBOLS"] = SYMBOLS
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(values)
