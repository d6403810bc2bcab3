"""Matplotlib, kept apart from the user's own settings for it."""

import os
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

# Importing fails if this names a backend that is gone. We need none, but the user's plots may.
_backend = os.environ.pop("MPLBACKEND", "")
try:
    _is_first = "matplotlib" not in sys.modules
    import matplotlib
    import matplotlib.style
    from matplotlib import font_manager
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from matplotlib.lines import Line2D
    from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter
finally:
    if _backend:
        os.environ["MPLBACKEND"] = _backend
if _backend and _is_first:
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend

__all__ = ["Axes", "Figure", "FuncFormatter", "Line2D", "MaxNLocator", "NullFormatter"]

STYLE: Any = {
    "text.parse_math": False,  # a $ in a name is a $
    "svg.fonttype": "none",
    "svg.hashsalt": "sudoku-solvers",
    "font.size": 11,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
}


@contextmanager
def new_figure(width: float, height: float, fonts: Sequence[str] = ()) -> Iterator[Figure]:
    """Draw and save it inside the block, where only our style holds."""
    style: Any = {**STYLE, "font.family": ["sans-serif", *fonts]}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(figsize=(width, height), layout="constrained")


@cache
def fonts_for(text: frozenset[str]) -> tuple[list[str], set[str]]:
    """The installed fonts that have these characters, and the characters that none has."""
    fonts, missing = [], {char for char in text if not char.isascii()}
    for font in sorted(font_manager.fontManager.ttflist, key=lambda f: f.name != "DejaVu Sans"):
        is_plain = font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
        if missing and is_plain:
            with suppress(OSError, RuntimeError):  # a font that is gone or damaged
                glyph = font_manager.get_font(font.fname).get_char_index
                if found := {char for char in missing if glyph(ord(char))}:
                    fonts.append(font.name)
                    missing -= found
    return fonts, missing
