"""Read a graph in the DIMACS format: `p edge N M`, and then `e A B` for each of the M edges."""

from collections.abc import Iterable

from solvers.errors import PuzzleError, warn

MOST_VERTICES, MOST_EDGES = 10_000, 200_000
_ASIDES = ("s", "o", "n", "d", "v", "x")  # weights, positions and the like: no colouring needs them
_FORMAT = "a graph must be in the DIMACS format: one line `p edge N M`, then lines `e A B`"
_LIMIT = f"a graph may have {MOST_VERTICES:,} vertices and {MOST_EDGES:,} edges"


def read_graph(lines: Iterable[tuple[int, str]], place: str) -> tuple[range, list[list[int]]]:
    """The vertices, and each edge once, from numbered lines. Messages call the file `place`."""
    vertices, promised, listed = range(0), None, 0
    edges: dict[frozenset[int], list[int]] = {}
    loops: dict[int, int] = {}  # the line on which a vertex is first joined to itself
    for number, line in lines:
        try:
            match line.split():
                case ["p", "edge" | "edges" | "col", *sizes] if promised is None:
                    count, promised = _two_numbers(sizes)
                    vertices = range(1, count + 1)
                case ["e", *words] if promised is not None:
                    ends, listed = _edge(words, vertices), listed + 1
                    if ends[0] == ends[1]:
                        loops.setdefault(ends[0], number)
                    else:
                        edges.setdefault(frozenset(ends), ends)
                case [word, *_] if word[0] not in "c#" and word not in _ASIDES:
                    raise ValueError(_FORMAT)
            if MOST_VERTICES + 1 in vertices or len(edges) > MOST_EDGES:
                raise ValueError(_LIMIT)
        except ValueError as cause:
            raise PuzzleError(f"{place}, line {number}: {cause}") from None
    if promised is None:
        raise PuzzleError(f"{place}: {_FORMAT}")
    # Files count their lines, or else each edge once or twice, with or without the loops.
    real, distinct = len(edges), len(edges) + len(loops)
    if promised not in (listed, real, 2 * real, distinct, 2 * distinct):
        raise PuzzleError(f"{place}: the p line promises {promised:,} edges, not {distinct:,}")
    if loops:
        vertex, number = next(iter(loops.items()))
        loop = f"vertex {vertex} is joined to itself, which no colouring allows"
        warn(f"{place}, line {number}: {loop}, so loops are left out ({len(loops):,} in all)")
    return vertices, list(edges.values())


def _edge(words: list[str], vertices: range) -> list[int]:
    ends = _two_numbers(words)
    if not all(end in vertices for end in ends):
        raise ValueError(f"the vertices run from 1 to {len(vertices):,}")
    return ends


def _two_numbers(words: list[str]) -> list[int]:
    if len(words) != 2 or not all(word.isdecimal() and len(word) < 20 for word in words):
        raise ValueError(f"two whole numbers are due, not {' '.join(words)[:40]!r}")
    return list(map(int, words))
