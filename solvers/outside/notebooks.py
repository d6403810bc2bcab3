"""A Jupyter notebook is its code cells, less magics and shell lines."""

import ast
import json
import re
import warnings

PYTHON_MAGICS = ("%%time", "%%capture", "%%prun")  # the rest of such a cell is still Python


def cells_in(data: bytes) -> dict[int, str]:
    """Each by its place among all the cells, from 1. ValueError if this is no notebook."""
    try:
        cells = enumerate(json.loads(data)["cells"], 1)
        texts = {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(f"this is not a readable notebook ({error})") from None
    kept = {}
    for number, text in texts.items():
        if text.lstrip().startswith("%%") and not text.lstrip().startswith(PYTHON_MAGICS):
            continue
        plain = text if _parses(text) else re.sub(r"(?m)^([ \t]*)[%!].*", r"\1pass", text)
        # In Jupyter a broken cell fails alone. That matters only if it was to define something.
        if _parses(plain) or re.search(r"(?m)^\s*(def|class)\b", plain):
            kept[number] = plain
    return kept


def _parses(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
