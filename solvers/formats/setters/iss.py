"""The constraint strings of Interactive Sudoku Solver: `.Cage~3~R1C1~R1C2.AntiKnight`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import Any

from solvers import rules
from solvers.errors import PuzzleError
from solvers.formats.setters import one_line
from solvers.formats.setters.draft import Draft, place_of, reading, side_by_side
from solvers.formats.symbols import BadSymbol, digits_of
from solvers.grid import Grid
from solvers.rules import Rule
from solvers.shapes import box_shapes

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
# An item with arguments, or a flag. A row of a grid in letters has no ~ and no mixed case.
START = re.compile(r"\.+(?:[A-Za-z]*~[\w-]|[A-Z][a-z]+\w*\.[A-Z~]|[A-Z][a-z]{3}\w+\.?$)")


def draft_of(text: str) -> Draft:
    """Blocks between blank lines add up to one puzzle. Each is items, or a one-line form."""
    text = re.sub(r"(?m)^\s*#.*\n?", "", text)
    blocks = ["".join(block.split()) for block in re.split(r"\n\s*\n", text) if block.strip()]
    items = [item.split("~") for b in blocks if START.match(b) for item in b.split(".") if item]
    others = [block for block in blocks if not START.match(block)]
    parts = [_one_line(block) for block in others]
    sizes = {_size(item) for item in items if item[0] == "Shape"} | {part.size for part in parts}
    if len(sizes) > 1:
        raise PuzzleError("its parts differ in size, and all the lines are one puzzle")
    draft = Draft(sizes.pop() if sizes else 9)
    for part in parts:
        draft.add(part.rules)
        draft.box = draft.box or part.box
        for cell, digits in part.allowed.items():
            draft.allow(cell, digits)
    regions = []
    for name, *arguments in items:
        with reading("." + "~".join([name, *arguments])):
            if name == "Jigsaw":  # a label with too few or too many cells stands for no region
                odd = [label for label, n in Counter(arguments[-1]).items() if n != draft.size]
                regions.append(
                    draft.groups([None if [label] == odd else label for label in arguments[-1]])
                )
            elif name not in ("Shape", "NoBoxes"):
                draft.add(_rules(draft, name, arguments))
    if not any(rule.replaces_boxes for rule in draft.rules) and (
        ["NoBoxes"] in items or not box_shapes(draft.size)
    ):
        draft.set_regions(regions.pop(0) if regions else ())
    draft.add(rules.ExtraRegion(region) for layout in regions for region in layout)
    if rules.Disjoint() in draft.rules and any(rule.replaces_boxes for rule in draft.rules):
        # Here it means the boxes even when they are off, and ours would mean the regions.
        draft.rules = [rule for rule in draft.rules if rule != rules.Disjoint()]
        boxes = Grid([0] * draft.size**2).regions
        draft.add(
            rules.ExtraRegion(tuple(draft.cells[c] for c in g)) for g in zip(*boxes, strict=True)
        )
    return draft


def _one_line(block: str) -> Draft:
    if draft := one_line.draft_of(block):
        return draft
    draft = Draft(max(4, round(len(block) ** 0.5)))
    try:
        draft.give(digits_of(block))
    except (BadSymbol, ValueError, ZeroDivisionError):
        raise PuzzleError(f"{block[:20]!r} is neither a constraint nor a grid") from None
    return draft


def _size(item: Sequence[str]) -> int:
    shape = re.fullmatch(r"Shape~([0-9]{1,2})x\1(~(1-)?\1)?", "~".join(item))
    if not shape:
        raise PuzzleError(
            f"the Shape {'~'.join(item[1:])[:20]} is not supported: it is no Sudoku's"
        )
    return int(shape[1])


def _cells(names: Iterable[str]) -> tuple[str, ...]:
    """Rows and columns above 9 are letters."""
    found = [re.fullmatch(r"(?ai)r(\w)c(\w)", name) for name in names]
    return tuple(f"r{int(cell[1], 36)}c{int(cell[2], 36)}" for cell in found)  # type: ignore[index]


def _rules(draft: Draft, name: str, arguments: list[str]) -> Iterable[Rule]:
    size, (first, *rest) = draft.size, arguments or [""]
    if len(arguments) > 2 * size * size:
        raise PuzzleError(f"a {name[:30]} cannot have {len(arguments):,} parts")
    match name:
        case _ if name in FLAGS and not arguments:
            return FLAGS[name]
        case _ if name in LINES:
            return [LINES[name](_cells(arguments))]
        case _ if name in SIDES:
            pairs = [
                pair
                for pair in combinations(dict.fromkeys(_cells(arguments)), 2)
                if side_by_side(*pair)
            ]
            if not pairs:
                raise PuzzleError(f"the cells of the {name} at {first[:9]} are not side by side")
            return map(SIDES[name], pairs)
        case "" | "Given":
            for cell, *digits in (argument.split("_") for argument in arguments):
                draft.allow(_cells([cell])[0], [int(digit) for digit in digits or [""]])
            return []
        case "Diagonal":
            which: Any = {"1": "rising", "-1": "falling"}["~".join(arguments)]
            return [rules.Diagonal(which)]
        case "Cage" if len(set(_cells(rest))) < len(rest):  # a cell named twice counts twice
            cage = rules.Cage(tuple(dict.fromkeys(_cells(rest))))
            return [cage, rules.Sum(_cells(rest), int(first))] if int(first) else [cage]
        case "Cage":
            return [rules.Cage(_cells(rest), int(first) or None)]
        case "Sum":
            return [rules.Sum(_cells(rest), int(first))]
        case "Whisper":
            gap, cells = (int(first), rest) if first.isdecimal() else (5, arguments)
            return [rules.Whispers(_cells(cells), gap)]
        case "Arrow":
            return [rules.Arrow(_cells([first]), _cells(rest))]
        case "PillArrow":
            pill = sorted(_cells(rest[: int(first)]), key=place_of)
            return [rules.Arrow(tuple(pill), _cells(rest[int(first) :]))]
        case "Quad":
            row, column = place_of(*_cells([first]))
            block = tuple(f"r{row + r}c{column + c}" for r in (0, 1) for c in (0, 1))
            return [rules.Quadruple(block, tuple(map(int, rest)))]
        case "LittleKiller":
            row, column = start = place_of(*_cells(rest))
            edges = [
                (column == 1, (1, 1)),
                (row == 1, (1, -1)),
                (column == size, (-1, -1)),
                (row == size, (-1, 1)),
            ]
            step = [step for is_on, step in edges if is_on][0]  # noqa: RUF015
            return [rules.LittleKiller(draft.walk(start, step), int(first))]
        case "Sandwich":
            side, number = list("~".join(rest))
            start, step = {
                "R": ((int(number, 36), 1), (0, 1)),
                "C": ((1, int(number, 36)), (1, 0)),
            }[side.upper()]
            return [rules.Sandwich(draft.walk(start, step), int(first))]
        case "SameValues" if first == str(len(rest)):  # with larger slices, any order would do
            same = _cells(rest)
            return [rules.Clone(same[:-1], same[1:])]
    raise PuzzleError(f"the ISS constraint {name[:40]!r} is not supported")
