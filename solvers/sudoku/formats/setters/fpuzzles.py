"""The JSON of f-puzzles, which SudokuPad's `fpuz` links carry too."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby, pairwise
from math import isqrt
from typing import Any

from solvers.errors import PuzzleError
from solvers.sudoku import rules
from solvers.sudoku.formats.setters.draft import Draft, number, parsing, place_of, side_by_side
from solvers.sudoku.rules import Rule
from solvers.sudoku.shapes import SIZES

Clue = dict[str, Any]

FLAGS: dict[str, Rule] = {
    "diagonal+": rules.Diagonal("rising"),
    "diagonal-": rules.Diagonal("falling"),
    "antiknight": rules.AntiKnight(),
    "antiking": rules.AntiKing(),
    "disjointgroups": rules.Disjoint(),
    "nonconsecutive": rules.NonConsecutive(except_dots=True),
}
LINES: dict[str, Callable[[Any], Rule]] = {
    "thermometer": rules.Thermo,
    "palindrome": rules.Palindrome,
    "betweenline": rules.Between,
    "renban": lambda cells: rules.Renban(tuple(dict.fromkeys(cells))),  # it may be a loop
}
DRAWINGS = ("line", "cage", "circle", "rectangle", "text")
MIRRORS_A_RULE = ("fromConstraint", "isNewConstraint", "isLLConstraint")
NO_RULES = {
    *("size", "grid", "title", "author", "ruleset", "solution", "successMessage", "disabledlogic"),
    *("truecandidatesoptions", "highlightConflicts", "fogofwar", "foglight", "triggereffect"),
}
CELL_FIELDS = {
    *("value", "given", "region", "givenPencilMarks", "centerPencilMarks", "cornerPencilMarks"),
    *("candidates", "highlight", "parity", "c", "cArray"),
}
STEPS = {"UL": (-1, -1), "UR": (-1, 1), "DL": (1, -1), "DR": (1, 1)}


def draft_of(data: Any) -> Draft:
    with parsing("the f-puzzles grid"):
        draft = Draft(data["size"], text=str(data.get("ruleset") or ""))
        _read_grid(draft, data["grid"])
    if isinstance(solution := data.get("solution"), list) and len(solution) == len(draft.cells):
        digits = {str(digit): digit for digit in range(draft.size + 1)}
        draft.solution = [digits.get(str(digit), 0) for digit in solution]
    for key, value in data.items():
        if value and key not in NO_RULES:
            with parsing(f"the f-puzzles key {key!r}"):
                draft.add(_rules(draft, data, key))
    return draft


def _read_grid(draft: Draft, rows: list[list[Clue]]) -> None:
    size = draft.size
    if [len(row) for row in rows] != [size] * size:
        raise PuzzleError(f"the f-puzzles grid is not {size} rows of {size} cells")
    cells = [cell for row in rows for cell in row]
    marked = {name: cell for name, cell in zip(draft.cells, cells, strict=True) if cell != {}}
    for name, cell in marked.items():
        if cell.get("given") and cell.get("value"):  # any other value is progress, or the answer
            draft.allow(name, [number(cell["value"])])
        elif cell.get("givenPencilMarks"):
            draft.allow(name, map(number, cell["givenPencilMarks"]))
        if not CELL_FIELDS.issuperset(cell):
            unknown = [key for key in cell if key not in CELL_FIELDS and cell[key]]
            draft.doubts += [f"cells' {key[:30]!r}" for key in unknown]
    if any(cell.get("c") or cell.get("cArray") for cell in marked.values()):
        draft.doubts.append("coloured cells")
    if size in SIZES and not any("region" in cell for cell in marked.values()):
        return  # the usual boxes
    height = max(n for n in range(1, isqrt(size) + 1) if size % n == 0)
    usual = [r // height * height + c // (size // height) for r in range(size) for c in range(size)]
    draft.set_regions(draft.groups([c.get("region", n) for c, n in zip(cells, usual, strict=True)]))


def _rules(draft: Draft, data: dict[str, Any], key: str) -> Iterator[Rule]:
    if key in FLAGS:
        yield FLAGS[key]
    elif key == "negative":
        yield from _negative(draft, data)
    elif key in DRAWINGS:
        if any(_may_be_a_rule(key, drawing) for drawing in data[key]):
            draft.doubts.append(f"a drawn {key}")
    elif key in ("minimum", "maximum"):
        marked = [clue["cell"].lower() for clue in data[key]]
        for cell in dict.fromkeys(marked):
            draft.allow(cell, range(1, draft.size + 1))  # refuses a cell that is not in the grid
            for other in draft.cells:
                if side_by_side(cell, other) and other not in marked:
                    yield rules.GreaterThan((cell, other) if key == "maximum" else (other, cell))
    elif not isinstance(data[key], list):
        raise _unknown(key)
    else:
        for clue in data[key]:
            yield from _from_clue(draft, key, clue)


def _from_clue(draft: Draft, key: str, clue: Clue) -> Iterable[Rule]:
    has_value = isinstance(clue, dict) and clue.get("value") is not None
    value = str(clue["value"]).strip() if has_value else ""
    match key:
        case "regionsumline":
            return (each for line in clue["lines"] for each in _region_sum_line(draft, line))
        case _ if key in LINES:
            return map(LINES[key], clue["lines"])
        case "whispers":
            return (
                rules.Whispers(line, number(value) if value else None) for line in clue["lines"]
            )
        case "arrow":  # each line starts on the bulb
            return (rules.Arrow(clue["cells"], line[1:]) for line in clue["lines"] if line[1:])
        case "killercage":
            if value and not value.isdecimal():
                draft.doubts.append(f"a cage's label {value[:20]!r}")
            return [rules.Cage(clue["cells"], number(value) or None if value.isdecimal() else None)]
        case "extraregion":
            return [rules.ExtraRegion(clue["cells"])]
        case "odd" | "even":
            return [rules.OddEven((clue["cell"],), key)]
        case "difference" | "ratio":
            colour: Any = "white" if key == "difference" else "black"
            return [rules.Kropki(clue["cells"], colour, number(value) if value else None)]
        case "xv" if value:
            return [rules.XV(clue["cells"], {"X": 10, "V": 5}[value.upper()])]
        case "xv":
            draft.doubts.append("an XV mark with no value")
            return []
        case "littlekillersum" if value and number(value):
            (row, column), (down, across) = place_of(clue["cell"]), STEPS[clue["direction"]]
            cells = draft.walk((row + down, column + across), (down, across))
            return [rules.LittleKiller(cells, number(value))]
        case "sandwichsum" if value:
            row, column = place_of(clue["cell"])
            start, step = ((row, 1), (0, 1)) if 1 <= row <= draft.size else ((1, column), (1, 0))
            return [rules.Sandwich(draft.walk(start, step), number(value))]
        case "littlekillersum" | "sandwichsum":
            return []
        case "quadruple":
            return [rules.Quadruple(clue["cells"], tuple(map(number, clue.get("values") or ())))]
        case "clone":
            return [rules.Clone(clue["cells"], clue["cloneCells"])]
    raise _unknown(key)


def _region_sum_line(draft: Draft, names: list[str]) -> Iterator[Rule]:
    """Here a cell that lies in no region is skipped."""
    line = rules.RegionSumLine(tuple(names))
    if jigsaw := next((rule for rule in draft.rules if rule.replaces_boxes), None):
        home = {cell: each for each in getattr(jigsaw, "regions", ()) for cell in each}
        visits = [region for region, _ in groupby(map(home.get, line.cells)) if region]
        if any(one == other for one, other in pairwise(visits)):
            raise PuzzleError(f"{line} leaves a region and comes back, with no other between")
        line = rules.RegionSumLine(tuple(cell for cell in line.cells if cell in home))
    yield from [line] if line.cells or not names else []


def _negative(draft: Draft, data: dict[str, Any]) -> Iterator[Rule]:
    def values(key: str, usual: int) -> set[int]:
        return {number(clue.get("value") or usual) for clue in data.get(key) or ()} or {usual}

    for name in data["negative"]:
        if name == "ratio":
            ratios = values("ratio", 2)
            if 2 not in ratios:  # programs differ on whether 2 is banned too
                draft.doubts.append("a ban on the ratio 2 as well")
            yield from map(rules.NegativeRatio, sorted(ratios))
        elif name == "xv":
            yield rules.NegativeXV()
        elif name == "difference" and values("difference", 1) == {1}:
            yield FLAGS["nonconsecutive"]
        elif name != "foglight":
            raise _unknown(f"negative {name}")


def _may_be_a_rule(key: str, drawing: Clue) -> bool:
    """Not if it only shows a rule that is read, or is a cage with SudokuPad's own notes or fog."""
    value = str(drawing.get("value", ""))
    is_note = value in ("FOW", "FOGLIGHT") or value.startswith(("solution:", "msg"))
    return not any(map(drawing.get, MIRRORS_A_RULE)) and not (key == "cage" and is_note)


def _unknown(key: str) -> PuzzleError:
    return PuzzleError(f"the f-puzzles rule {key[:40]!r} is not supported")
