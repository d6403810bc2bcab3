"""One line of a drawn grid: its cells, and the borders around them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from solvers.sudoku.formats.symbols import is_cell, mostly_cells
from solvers.sudoku.shapes import SIZE_BY_CELLS

BAR = re.compile(r"[|¦│┃║]+|(?<=[\d._ -])!(?=[\d._ -])")
_HEAVY_BAR = re.compile(r"\|\||[┃║]")
_BORDER = re.compile(r"[-=+.:'*|!_~/\\ \t\u2500-\u257f]+")
_STROKE = re.compile(r"--|==|~~|__|\*\*|\+|[─━═]")
ASIDE = re.compile(r"\s(#|//|%|:=|[A-Za-z]+=).*")
_WRAPPING = str.maketrans("[](){}\"',;", " " * 10)
_DATE = re.compile(r"\d{1,2}([./-])\d{1,2}\1(19|20)\d\d|(19|20)\d\d([./-]?)[01]\d\4[0-3]\d")
_FLOAT = re.compile(r"\d\.(0|\d+[eE]\+0[01])")  # as NumPy prints and saves whole numbers
OTHER_BLANKS = frozenset("xX?")
_MARKS = "0123456789._*-"


@dataclass(slots=True)
class Row:
    line: int
    cells: Sequence[str]
    text: str = ""
    box_width: int = 0  # as drawn
    has_bars: bool = False
    may_be_title: bool = False  # it is one, unless other rows stand with it
    filler: bool = False  # no digit in it: a blank row, or else a border or padding
    after_border: bool = False
    is_coordinates: bool = False  # as in `clue(1,3,2).`, which only looks like a row


def is_border(text: str) -> bool:
    return bool(_BORDER.fullmatch(text) and _STROKE.search(text))


def row_of(line: int, text: str) -> Row | None:
    """The row that this line is, or was meant to be. None for a title or a border."""
    text = ASIDE.sub("", text).rstrip()
    body = text.translate(_WRAPPING)
    if is_border(text) and len(set(BAR.sub("", text)) - {" "}) > 1:
        return None
    segments = [segment.split() for segment in BAR.split(body)]
    tokens = [token for segment in segments for token in segment]
    has_bars = len(segments) > 1
    packed = _is_packed(tokens)
    cells = list("".join(tokens)) if packed else tokens
    # An x or a ? counts as a blank, unless there are other letters.
    odd = {cell for cell in cells if cell[0] not in _MARKS}
    own_blank = odd.pop() if len(odd) == 1 and odd <= OTHER_BLANKS else "."
    marks = sum(cell[0] in _MARKS + own_blank for cell in cells)
    if len(cells) < 4 and not (has_bars and all(map(is_cell, cells))):
        return None
    if not (_looks_packed(tokens, marks) if packed else mostly_cells(cells)):
        return None
    filler = set(cells) in ({"-"}, {"_"}, {"*"}, set()) or (set(cells) == {own_blank} != {"."})
    if is_border(text) and not filler and set(cells) != {"."}:
        return None
    blanks = sum(cell in "._*" + own_blank for cell in cells)
    solid = (len(cells) >= 8 and marks >= 0.8 * len(cells)) or blanks >= max(3, len(cells) / 4)
    may_be_title = not (solid or has_bars) or bool(_DATE.fullmatch(text.strip()))
    return Row(line, cells, text, _box_width(body, packed), has_bars, may_be_title, filler)


def _is_packed(tokens: list[str]) -> bool:
    """Whether each character is a cell, as in `003 020 600`, rather than each word."""
    lengths = set(map(len, tokens))
    if len(tokens) < 4:
        return lengths != {1} and not (lengths == {1, 2} and all(map(is_cell, tokens)))
    if len(lengths) == 1 and min(lengths) >= 3:
        return not all(_FLOAT.fullmatch(token) for token in tokens)
    return False


def _looks_packed(tokens: list[str], marks: int) -> bool:
    word, lengths = "".join(tokens), set(map(len, tokens))
    if len(tokens) > 1 and max(lengths) > 5:  # only whole rows come in groups this long
        return lengths == {len(tokens)} and len(word) in SIZE_BY_CELLS and marks >= len(tokens)
    if len(word) > 25 and len(tokens) == 1:
        return not word.strip("_*-")
    letters = [char for char in word if char not in _MARKS]
    unknown_blank = marks and len(set(letters)) == 1  # such as x: to be refused, not passed over
    if marks >= 0.6 * len(word) or unknown_blank:
        return True
    # Letters as digits: one case, and none twice.
    in_order = len(lengths) == 1 and len(word) >= 10 and (word.isupper() or word.islower())
    return (
        in_order and "".join(letters).isalpha() and (marks > 2 or len(set(letters)) == len(letters))
    )


def _box_width(body: str, packed: bool) -> int:
    """The cells between two bars. Where bars come in two weights, the heavy ones mark boxes."""
    bar = _HEAVY_BAR if _HEAVY_BAR.search(body.strip()[2:-2]) else BAR
    parts = [BAR.sub(" ", part).split() for part in bar.split(body)]
    counts = [len("".join(part) if packed else part) for part in parts if part]
    return counts[-1] if len(counts) > 1 and len(set(counts)) == 1 and counts[-1] > 1 else 0


def by_column(rows: list[Row]) -> list[Row] | None:
    """Read a boxed grid whose blanks are spaces, from where each symbol stands between bars."""
    if len({tuple(bar.start() for bar in BAR.finditer(row.text)) for row in rows}) > 1:
        return None
    read, parts = [], [BAR.split(row.text) for row in rows]
    is_framed = not any(each[0].strip() or each[-1] for each in parts)
    for row, each in zip(rows, parts, strict=True):
        segments = each[1:-1] if is_framed else _unframed(each)
        if not segments or len(rows) % len(segments):
            return None
        width, cells = len(rows) // len(segments), [""] * len(rows)
        for index, segment in enumerate(segments):
            if width < len(segment) < 2 * width - 1:  # neither packed nor spaced: not so many cells
                return None
            for token in re.finditer(r"\S" if len(segment) == width else r"\S+", segment):
                middle = (token.start() + token.end()) / 2
                column = index * width + int(middle * width / len(segment))
                if cells[column]:
                    return None
                cells[column] = token[0]
        cells = [cell or "." for cell in cells]
        read.append(replace(row, cells=cells, box_width=width if width > 1 else 0, filler=False))
    return read


def _unframed(parts: list[str]) -> list[str]:
    """The stretches between bars, with those at the ends made as wide as the middle ones."""
    first, *middle, last = parts
    width = len(middle[0]) if middle else 0
    if not width or first[:-width].strip() or len(last) > width:
        return []
    return [first[-width:].rjust(width), *middle, last.ljust(width)]
