"""Colour a map, or any graph, so that no two neighbours are alike."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain

from solvers.errors import UsageError, whole_number
from solvers.model.model import Model
from solvers.rules import AllDifferent

# Each state, with those of its neighbours that come later in the alphabet.
US_BORDERS = """AK, AL FL GA MS TN, AR LA MO MS OK TN TX, AZ CA NM NV UT, CA NV OR,
    CO KS NE NM OK UT WY, CT MA NY RI, DE MD NJ PA, FL GA, GA NC SC TN, HI, IA IL MN MO NE SD WI,
    ID MT NV OR UT WA WY, IL IN KY MO WI, IN KY MI OH, KS MO NE OK, KY MO OH TN VA WV, LA MS TX,
    MA NH NY RI VT, MD PA VA WV, ME NH, MI OH WI, MN ND SD WI, MO NE OK TN, MS TN, MT ND SD WY,
    NC SC TN VA, ND SD, NE SD WY, NH VT, NJ NY PA, NM OK TX, NV OR UT, NY PA VT, OH PA WV, OK TX,
    OR WA, PA WV, RI, SC, SD WY, TN VA, TX, UT WY, VA WV, VT, WA, WI, WV, WY"""


def colouring(
    edges: Iterable[Sequence[Hashable]],
    colours: int | Sequence[Hashable],
    vertices: Iterable[Hashable] = (),
    name: str = "colouring",
) -> Model:
    """`colours` is how many, or their names. `vertices` gives an order, and any with no edge."""
    if not isinstance(colours, Sequence):
        whole_number("colours", colours, least=1, most=1000)
        colours = range(1, colours + 1)
    borders: dict[frozenset[Hashable], Sequence[Hashable]] = {}  # each once, whichever way round
    for edge in edges:
        if not isinstance(edge, Iterable) or len(edge := tuple(edge)) != 2 or edge[0] == edge[1]:
            raise UsageError(f"an edge joins two different vertices, and {edge!r} does not")
        borders.setdefault(frozenset(edge), edge)
    differ = [AllDifferent([a, b], name=f"the border {a}-{b}") for a, b in borders.values()]
    return Model(dict.fromkeys(chain(vertices, *borders.values()), colours), differ, name)


def australia() -> Model:
    """The map of Australia, in three colours."""
    states = ["WA", "NT", "SA", "Q", "NSW", "V", "T"]
    borders = ["WA-NT", "WA-SA", "NT-SA", "NT-Q", "SA-Q", "SA-NSW", "SA-V", "Q-NSW", "NSW-V"]
    edges = [border.split("-") for border in borders]
    return colouring(edges, ["red", "green", "blue"], states, "australia")


def usa() -> Model:
    """The map of the 50 United States, in four colours."""
    neighbours = {state: others for state, *others in map(str.split, US_BORDERS.split(","))}
    edges = [(state, other) for state, others in neighbours.items() for other in others]
    return colouring(edges, ["red", "green", "blue", "yellow"], neighbours, "usa")
