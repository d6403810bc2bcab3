"""Read a graph in the DIMACS format: `p edge N M`, and then `e A B` for each of the M edges."""

from collections.abc import Iterable

from solvers.errors import PuzzleError

MOST_VERTICES, MOST_EDGES = 10_000, 200_000


def read_graph(lines: Iterable[tuple[int, str]], place: str) -> tuple[range, list[list[int]]]:
    """The vertices and the edges, from numbered lines. `place` is what errors call the file."""
    vertices, promised, edges = range(0), None, list[list[int]]()
    for number, line in lines:
        try:
            match line.split():
                case ["p", "edge" | "edges" | "col", *sizes] if promised is None:
                    count, promised = _two_numbers(sizes)
                    vertices = range(1, count + 1)
                    if count > MOST_VERTICES or promised > MOST_EDGES:
                        limit = f"{MOST_VERTICES:,} vertices and {MOST_EDGES:,} edges"
                        raise ValueError(f"a graph may have {limit}")
                case ["e", *ends] if promised is not None:
                    edges.append(_edge(ends, vertices))
                    if len(edges) > 2 * promised:
                        raise ValueError(f"the p line promised only {promised:,} edges")
                case [word, *_] if word in "pe" or not (word[0] == "c" or word in ("s", "o", "n")):
                    raise ValueError("a graph has one line `p edge N M`, and then lines `e A B`")
        except ValueError as cause:
            raise PuzzleError(f"{place}, line {number}: {cause}") from None
    if promised is None:
        raise PuzzleError(f"{place}: there is no line `p edge N M`")
    # Many files list each edge both ways round, and count it either once or twice.
    distinct = len(set(map(frozenset, edges)))
    if promised not in (len(edges), distinct, 2 * distinct):
        raise PuzzleError(f"{place}: the p line promises {promised:,} edges, not {distinct:,}")
    return vertices, edges


def _edge(words: list[str], vertices: range) -> list[int]:
    ends = _two_numbers(words)
    if not all(end in vertices for end in ends):
        raise ValueError(f"the vertices run from 1 to {len(vertices):,}")
    if ends[0] == ends[1]:
        raise ValueError(f"vertex {ends[0]} is joined to itself, so no colouring could exist")
    return ends


def _two_numbers(words: list[str]) -> list[int]:
    if len(words) != 2 or not all(word.isdecimal() and len(word) < 20 for word in words):
        raise ValueError(f"two whole numbers are due, not {' '.join(words)[:40]!r}")
    return list(map(int, words))
