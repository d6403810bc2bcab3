"""A colour and a marker for each solver, the same in every plot and table."""

from collections.abc import Iterable
from colorsys import hls_to_rgb
from itertools import count
from typing import Any

from solvers.registry import BUILT_IN

# Okabe and Ito's colours, less their pale yellow; then some of Paul Tol's muted ones.
COLOURS = [
    *("#D55E00", "#E69F00", "#009E73", "#56B4E9", "#CC79A7", "#0072B2", "#999933", "#000000"),
    *("#882255", "#44AA99", "#332288", "#777777", "#AA4499"),
]
DASHES = ["-", "--", ":", "-."]
# Matplotlib's markers, each with its outline in a 10 by 10 square, for a table.
MARKERS = {
    "o": "M5 0a5 5 0 0 0 0 10a5 5 0 0 0 0-10",
    "s": "M1 1h8v8H1",
    "D": "M5 0l5 5l-5 5l-5-5",
    "^": "M5 0l5 10H0",
    "v": "M5 10L0 0h10",
    "P": "M3.3 0h3.4v3.3H10v3.4H6.7V10H3.3V6.7H0V3.3h3.3",
    "X": "M2.5 0L5 2.5L7.5 0L10 2.5L7.5 5L10 7.5L7.5 10L5 7.5L2.5 10L0 7.5L2.5 5L0 2.5",
    "p": "M5 0l5 3.8L8.1 10H1.9L0 3.8",
    "<": "M0 5l10-5v10",
    ">": "M10 5L0 10V0",
    "h": "M5 0l4.3 2.5v5L5 10L.7 7.5v-5",
}

Look = dict[str, Any]  # as keywords for Matplotlib


def looks(solvers: Iterable[str]) -> dict[str, Look]:
    """No two share a colour. Built-in solvers keep their look from one comparison to the next."""
    names = list(solvers)
    places = {name: place for place, name in enumerate(BUILT_IN) if name in names}
    free = (place for place in count() if place not in places.values())
    return {name: _look(places[name] if name in places else next(free)) for name in names}


def _look(place: int) -> Look:
    # Beyond the palette, steps of the golden angle keep any number of hues apart.
    mixed = hls_to_rgb(place * 0.381966 % 1, (0.3, 0.45, 0.6)[place % 3], 0.75)
    colour = "#" + bytes(round(255 * part) for part in mixed).hex()
    return {
        "color": COLOURS[place] if place < len(COLOURS) else colour,
        "marker": list(MARKERS)[place % len(MARKERS)],
        "linestyle": DASHES[place // len(COLOURS) % len(DASHES)],
    }
