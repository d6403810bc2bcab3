"""Matplotlib, kept apart from the user's own settings for it."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

# Importing fails if this names a backend that is gone. We need none, but the user's plots may.
_backend = os.environ.pop("MPLBACKEND", "")
try:
    _is_first = "matplotlib" not in sys.modules
    import matplotlib
    import matplotlib.style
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

__all__ = [
    "Axes",
    "Figure",
    "FuncFormatter",
    "Line2D",
    "MaxNLocator",
    "NullFormatter",
    "new_figure",
]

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
def new_figure(width: float, height: float) -> Iterator[Figure]:
    """Draw and save it inside the block, where only our style holds."""
    with matplotlib.style.context(["default", STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield Figure(figsize=(width, height), layout="constrained")
