"""The constraint strings of Interactive Sudoku Solver: `.Cage~3~R1C1~R1C2.AntiKnight`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import combinations
from math import isqrt
from string import ascii_uppercase
from typing import Any

from solvers.errors import PuzzleError
from solvers.sudoku import rules
from solvers.sudoku.formats.setters.draft import Draft, number, parsing, place_of, side_by_side
from solvers.sudoku.formats.setters.one_line import is_layout, killer
from solvers.sudoku.formats.symbols import digits_of
from solvers.sudoku.grid import SYMBOLS, Grid
from solvers.sudoku.rules import Rule
from solvers.sudoku.shapes import box_shapes

FLAGS: dict[str, list[Rule]] = {
    "Windoku": [rules.Windoku()],
    "AntiKnight": [rules.AntiKnight()],
    "AntiKing": [rules.AntiKing()],
    "AntiConsecutive": [rules.NonConsecutive()],
    "StrictKropki": [rules.NonConsecutive(except_dots=True), rules.NegativeRatio()],
    "StrictXV": [rules.NegativeXV()],
    "DisjointSets": [rules.Disjoint()],
}
LINES: dict[str, Callable[[Any], Rule]] = {
    "Thermo": rules.Thermo,
    "Renban": rules.Renban,
    "Palindrome": rules.Palindrome,
    "Between": rules.Between,
    "RegionSumLine": rules.RegionSumLine,
    "AllDifferent": lambda cells: rules.ExtraRegion(tuple(dict.fromkeys(cells))),
}
SIDES: dict[str, Callable[[Any], Rule]] = {
    "WhiteDot": lambda pair: rules.Kropki(pair, "white"),
    "BlackDot": lambda pair: rules.Kropki(pair, "black"),
    "X": lambda pair: rules.XV(pair, 10),
    "V": lambda pair: rules.XV(pair, 5),
    "GreaterThan": rules.GreaterThan,
}
# A term with arguments, or a flag. A row of a grid in letters has no ~ and no mixed case.
START = re.compile(r"\.+(?:[A-Za-z]*~[\w-]|[A-Z][a-z]+\w*(?:~|\.[A-Z~])|[A-Z][a-z]{3}\w+\.?$)")
Term = list[str]  # a name, and its arguments
Region = tuple[str, ...]


def draft_of(text: str) -> Draft:
    """Blocks between blank lines add up to one puzzle. Each is terms, or a one-line form."""
    text = re.sub(r"(?m)^\s*#.*\n?", "", text)
    terms, parts = list[Term](), list[Draft]()
    for block in ("".join(each.split()) for each in re.split(r"\n\s*\n", text) if each.strip()):
        if START.match(block):
            terms += [term.split("~") for term in block.split(".") if term]
        elif not is_layout(block) and (part := killer(block)):
            parts.append(part)
        else:
            terms += _grid_terms(block)
    sizes = {_size(term) for term in terms if term[0] == "Shape"} | {part.size for part in parts}
    if len(sizes) > 1:
        raise PuzzleError("its parts differ in size, and all the lines are one puzzle")
    draft, regions = Draft(sizes.pop() if sizes else 9), list[Region]()
    draft.add(rule for part in parts for rule in part.rules)
    for term in {_clue_key(term) or n: term for n, term in enumerate(terms)}.values():
        with parsing("." + "~".join(term)):
            name, *arguments = term
            if name == "Jigsaw":
                regions += _regions(draft, arguments[-1])
            elif name not in ("Shape", "NoBoxes"):
                draft.add(_rules(draft, name, arguments))
    has_boxes = bool(box_shapes(draft.size)) and not any(term[0] == "NoBoxes" for term in terms)
    _add_regions(draft, list(dict.fromkeys(regions)), has_boxes)
    return draft


def _clue_key(term: Term) -> str | None:
    """Of two clues of these kinds in one place, ISS keeps the last."""
    at = {"Quad": 1, "LittleKiller": 2, "Sandwich": 2}.get(term[0])
    return f"{term[0]} {term[at].lower()}" if at and term[at:] else None


def _grid_terms(block: str) -> list[Term]:
    """Givens, a layout of regions, or the one and then the other."""
    half = len(block) // 2
    givens, layout = ("", block) if is_layout(block) else (block.removeprefix("="), "")
    if is_layout(block[-half:]) and isqrt(len(block)) ** 2 != len(block):
        givens, layout = block[:-half].rstrip(",;:|"), block[-half:]
    size = isqrt(len(layout or givens))
    if layout and all(len(set(layout[n : n + size])) == size for n in range(0, size**2, size)):
        raise PuzzleError("ISS would take this full grid for a layout of regions: start it with =")
    if size > 9 and not re.search("[1-9]", givens):  # ISS writes A for 1 there
        givens = givens.translate(str.maketrans(ascii_uppercase[:25], SYMBOLS[1:]))
    try:
        digits = enumerate(digits_of(givens) if givens else ())
        given = [f"R{SYMBOLS[n // size + 1]}C{SYMBOLS[n % size + 1]}_{d}" for n, d in digits if d]
        if size < 4 or len(givens) not in (0, size * size):
            raise ValueError
    except (ValueError, LookupError, ZeroDivisionError):
        raise PuzzleError(f"{block[:20]!r} is neither a constraint nor a grid") from None
    regions = [["NoBoxes"], ["Jigsaw", layout]] if layout else []
    return [["Shape", f"{size}x{size}"], ["Given", *given], *regions]


def _regions(draft: Draft, labels: str) -> tuple[Region, ...]:
    """One label may have too few or too many cells. It stands for no region."""
    odd = [label for label, count in Counter(labels).items() if count != draft.size]
    if odd[1:]:
        one, other = odd[:2]
        raise PuzzleError(f"the Jigsaw's labels {one!r} and {other!r} each need {draft.size} cells")
    return draft.groups([None if label in odd else label for label in labels])


def _add_regions(draft: Draft, regions: list[Region], has_boxes: bool) -> None:
    """Without boxes, the jigsaw's regions replace them, as far as they do not overlap."""
    apart: list[Region] = []
    for region in () if has_boxes else regions:
        apart += [region] if all(set(region).isdisjoint(other) for other in apart) else []
    if not has_boxes:
        if apart != regions and any(isinstance(r, rules.RegionSumLine) for r in draft.rules):
            raise PuzzleError("a RegionSumLine among regions that overlap is not supported")
        draft.set_regions(tuple(apart))
    draft.add(rules.ExtraRegion(region) for region in regions if region not in apart)
    # In ISS, two rules follow the usual boxes even when those are off. Ours follow the grid's own.
    usual = box_shapes(draft.size)[:1]
    is_reshaped = draft.box not in (None, *usual) or not usual
    is_replaced = is_reshaped or any(rule.replaces_boxes for rule in draft.rules)
    for rule, differs in ((rules.Disjoint(), is_replaced), (rules.Windoku(), is_reshaped)):
        if differs and rule in draft.rules:
            draft.rules = [other for other in draft.rules if other != rule]
            groups = rule.constraints(Grid([0] * draft.size**2)) if usual else ()
            draft.add(rules.ExtraRegion(tuple(draft.cells[c] for c in g.cells)) for g in groups)


def _size(term: Sequence[str]) -> int:
    shape = re.fullmatch(r"Shape~([0-9]{1,2})x\1(~(1-)?\1)?", "~".join(term))
    if not shape:
        stated = "~".join(term[1:])[:20]
        raise PuzzleError(f"the Shape {stated} is not supported: it is no Sudoku's")
    return int(shape[1])


def _cells(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(map(_cell, names))


@lru_cache(maxsize=1024)
def _cell(name: str) -> str:
    """Rows and columns above 9 are letters."""
    if not (found := re.fullmatch(r"(?ai)r(\w)c(\w)", name)):
        raise ValueError(name)
    return f"r{int(found[1], 36)}c{int(found[2], 36)}"


def _rules(draft: Draft, name: str, arguments: list[str]) -> Iterable[Rule]:
    size, (first, *rest) = draft.size, arguments or [""]
    if len(arguments) > 2 * size * size:
        raise PuzzleError(f"a {name[:30]} cannot have {len(arguments):,} parts")
    match name:
        case _ if name in FLAGS and not any(arguments):
            return FLAGS[name]
        case _ if name in LINES:
            return [LINES[name](_cells(arguments))]
        case _ if name in SIDES:
            named = dict.fromkeys(_cells(arguments))
            pairs = [pair for pair in combinations(named, 2) if side_by_side(*pair)]
            if not pairs:
                raise PuzzleError(f"the cells of the {name} at {first[:9]} are not side by side")
            return map(SIDES[name], pairs)
        case "" | "Given":
            for cell, *digits in (argument.split("_") for argument in arguments if argument):
                draft.allow(_cell(cell), [number(digit) for digit in digits or [""]])
            return []
        case "Diagonal":
            which: Any = {"1": "rising", "-1": "falling"}["~".join(arguments)]
            return [rules.Diagonal(which)]
        case "Cage":
            cells, total = _cells(rest), number(first or 0)
            if len(set(cells)) == len(cells):
                return [rules.Cage(cells, total or None)]
            cage = rules.Cage(tuple(dict.fromkeys(cells)))  # a cell named twice counts twice
            return [cage, rules.Sum(cells, total)] if total else [cage]
        case "Sum":
            amount, *more = first.split("_")  # as in 0_=_1_-1, which gives each cell a weight
            weights = tuple(map(number, more[1:])) if more[:1] == ["="] else ()
            return [rules.Sum(_cells(rest), number(amount), weights)]
        case "Whisper":
            gap, names = (number(first), rest) if re.match("[0-9+-]", first) else (5, arguments)
            return [rules.Whispers(_cells(names), gap)]
        case "Arrow":
            return [rules.Arrow(_cells([first]), _cells(rest))]
        case "PillArrow":
            pill = sorted(_cells(rest[: number(first)]), key=place_of)
            return [rules.Arrow(tuple(pill), _cells(rest[number(first) :]))]
        case "Quad":
            row, column = place_of(_cell(first))
            block = tuple(f"r{row + r}c{column + c}" for r in (0, 1) for c in (0, 1))
            return [rules.Quadruple(block, tuple(map(number, rest)))]
        case "LittleKiller":
            row, column = start = place_of(*_cells(rest))
            edges = [
                (column == 1, (1, 1)),
                (row == 1, (1, -1)),
                (column == size, (-1, -1)),
                (row == size, (-1, 1)),
            ]
            step = [step for is_on, step in edges if is_on][0]  # noqa: RUF015
            return [rules.LittleKiller(draft.walk(start, step), number(first))]
        case "Sandwich":
            side, line = list("~".join(rest))
            index = int(line, 36)
            start, step = {"R": ((index, 1), (0, 1)), "C": ((1, index), (1, 0))}[side.upper()]
            return [rules.Sandwich(draft.walk(start, step), number(first))]
        case "SameValues" if first == str(len(rest)):  # with larger slices, any order would do
            same = _cells(rest)
            return [rules.Clone(same[:-1], same[1:])]
    raise PuzzleError(f"the ISS constraint {name[:40]!r} is not supported")
