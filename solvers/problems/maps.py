"""Colour a map, or any graph, so that no two neighbours are alike."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import chain, count

from solvers.errors import UsageError, whole_number
from solvers.model.model import Model
from solvers.rules import AllDifferent, AtMost

# Each state, with those of its neighbours that come later in the alphabet.
US_BORDERS = """AK, AL FL GA MS TN, AR LA MO MS OK TN TX, AZ CA NM NV UT, CA NV OR,
    CO KS NE NM OK UT WY, CT MA NY RI, DE MD NJ PA, FL GA, GA NC SC TN, HI, IA IL MN MO NE SD WI,
    ID MT NV OR UT WA WY, IL IN KY MO WI, IN KY MI OH, KS MO NE OK, KY MO OH TN VA WV, LA MS TX,
    MA NH NY RI VT, MD PA VA WV, ME NH, MI OH WI, MN ND SD WI, MO NE OK TN, MS TN, MT ND SD WY,
    NC SC TN VA, ND SD, NE SD WY, NH VT, NJ NY PA, NM OK TX, NV OR UT, NY PA VT, OH PA WV, OK TX,
    OR WA, PA WV, RI, SC, SD WY, TN VA, TX, UT WY, VA WV, VT, WA, WI, WV, WY"""


def colouring(
    edges: Iterable[Sequence[Hashable]],
    colours: int | Sequence[Hashable] | None = None,
    vertices: Iterable[Hashable] = (),
    name: str = "colouring",
) -> Model:
    """`colours` is how many, or their names; without it, the model asks for the fewest.

    `vertices` gives an order, and any with no edge.
    """
    if not isinstance(colours, Sequence | None):
        whole_number("colours", colours, least=1, most=1000)
        colours = range(1, colours + 1)
    borders: dict[frozenset[Hashable], Sequence[Hashable]] = {}  # each once, whichever way round
    for edge in edges:
        if not isinstance(edge, Iterable) or len(edge := tuple(edge)) != 2 or edge[0] == edge[1]:
            raise UsageError(f"an edge joins two different vertices, and {edge!r} does not")
        borders.setdefault(frozenset(edge), edge)
    differ = [AllDifferent([a, b], name=f"the border {a}-{b}") for a, b in borders.values()]
    neighbours: dict[Hashable, set[Hashable]] = {
        v: set() for v in chain(vertices, *borders.values())
    }
    if colours is not None:
        return Model(dict.fromkeys(neighbours, colours), differ, name)
    for a, b in borders.values():
        neighbours[a].add(b)
        neighbours[b].add(a)
    return _fewest_colours(neighbours, differ, name)


def _fewest_colours(
    neighbours: dict[Hashable, set[Hashable]], differ: list[AllDifferent], name: str
) -> Model:
    """One more variable, `colours`, is at least the number of each vertex's colour."""
    if "colours" in neighbours:
        raise UsageError("no vertex may be called 'colours', which is the number to minimize")
    # Greedily, the busiest vertex first. The colouring says how many are enough.
    greedy: dict[Hashable, int] = {}
    clique: list[Hashable] = []
    for vertex in sorted(neighbours, key=lambda vertex: -len(neighbours[vertex])):
        taken = set(map(greedy.get, neighbours[vertex]))
        greedy[vertex] = next(colour for colour in count(1) if colour not in taken)
        if neighbours[vertex].issuperset(clique):
            clique.append(vertex)
    enough = max(greedy.values(), default=0)
    domains: dict[Hashable, Sequence[int]] = dict.fromkeys(neighbours, range(1, enough + 1))
    # A clique's vertices all differ, and any order of their colours is as good as another.
    domains |= {vertex: [colour] for colour, vertex in enumerate(clique, 1)}
    domains["colours"] = range(len(clique), enough + 1)
    counted = [
        AtMost([vertex, "colours"], 0, [1, -1], name=f"'{vertex} is at most colours'")
        for vertex in neighbours
    ]
    return Model(domains, [*differ, *counted], name, minimize="colours")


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
