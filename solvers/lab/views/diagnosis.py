"""A diagnosis in words, as text and as JSON."""

import json
from collections.abc import Iterator, Sequence
from textwrap import fill
from typing import Any, NamedTuple

from solvers.lab.puzzles.diagnosis import Diagnosis
from solvers.lab.views.text import marked, plural, printable
from solvers.model.model import Model, pairs_text
from solvers.sudoku.grid import SYMBOLS, Grid
from solvers.sudoku.shapes import cell_name, in_words

UNKNOWN = {
    "solutions": "whether there is exactly one solution",
    "candidates": "whether more values are possible",
    "conflict": "whether each of these is needed",
    "spare": "whether more givens could be left out",
}
NO_OBJECTIVE = "This is about the constraints alone: the objective plays no part."


class Description(NamedTuple):
    headline: str
    grids: list[Grid]
    cells: set[int]  # to be marked in each
    candidates: list[list[str]]  # in rows, if they are worth showing
    caveat: str
    lines: Sequence[str] = ()  # below the grids, of which a model has none


def description_of(found: Diagnosis) -> Description:
    grid, grids, cells, candidates = found.grid, found.solutions, set[int](), []
    if found.doubt:
        return Description(f"The answer is unknown. {found.doubt}", [], set(), [], "")
    caveat = ""
    if found.unknown:
        caveat = f"The time ran out. It is still unknown {UNKNOWN[found.unknown[0]]}."
    if isinstance(grid, Model):
        headline, *lines = _of_a_model(found)
        caveat = f"{caveat} {NO_OBJECTIVE}".strip() if grid.objective else caveat
        return Description(headline, [], set(), [], caveat, lines)
    if found.status == "unknown":
        headline = _so_far(found)
    elif found.conflict:
        parts = [_given(found.conflict, n) for n, digit in enumerate(found.conflict.cells) if digit]
        parts += [str(rule) for rule in found.conflict.rules if not rule.replaces_boxes]
        needed = "" if found.unknown else ", and each is needed for that"
        cause = f"These cannot all hold{needed}: {in_words(parts)}."
        headline = f"No solution. {cause if parts else 'Its regions alone cannot be filled.'}"
        rules = [f"+ rule: {rule.in_full()}" for rule in found.conflict.rules]
        return Description(headline, [found.conflict], set(), [], caveat, rules)
    elif found.status == "unique":
        cells, spare = set(found.spare), in_words([_given(grid, cell) for cell in found.spare])
        headline = "One solution."
        if spare:
            headline += f" Any one of the marked givens could be left out: {spare}."
        elif any(grid.cells) and not found.unknown:
            headline += " No given could be left out."
    else:
        cells = {n for n, digit in enumerate(grids[0].cells) if digit != grids[1].cells[n]}
        headline = f"Several solutions. These two differ in {plural(len(cells), 'marked cell')}."
        texts = ["".join(SYMBOLS[digit] for digit in sorted(each)) for each in found.candidates]
        candidates = [texts[first : first + grid.size] for first in range(0, len(texts), grid.size)]
    return Description(headline, grids, cells, candidates, caveat)


def _so_far(found: Diagnosis) -> str:
    return "At least one solution." if found.solutions else "No solution was found yet."


def _of_a_model(found: Diagnosis) -> Iterator[str]:
    """The headline, and then the lines below it."""
    if found.conflict:
        empty = [str(name) for name, domain in found.conflict.domains.items() if not domain]
        needed = "" if found.unknown else ", and each is needed for that"
        cause = f"{empty[0]} has no value at all." if empty else f"These cannot all hold{needed}:"
        yield f"No solution. {cause}"
        yield from (f"  {each}" for each in _constraints(found.conflict))
        return
    headlines = {"unique": "One solution.", "several": "Several solutions, such as these two."}
    yield headlines.get(found.status) or _so_far(found)
    yield from (f"  {pairs_text(solution)}" for solution in found.solutions)
    if found.status == "several":
        yield "The values that each variable takes in some solution:"
        yield from (f"  {name}: {' '.join(values)}" for name, values in _candidates(found).items())


def _constraints(model: Model) -> list[str]:
    """Each by its name, or by its number in the whole model; with its variables."""
    return [
        f"{label}: {type(each).__name__} on {in_words(list(map(str, each.cells))) or 'nothing'}"
        for label, each in zip(model.labels, model.constraints, strict=True)
    ]


def _candidates(found: Diagnosis) -> dict[str, list[str]]:
    return {
        str(name): [str(value) for value in domain if value in found.candidates[name]]
        for name, domain in found.grid.domains.items()
    }


def _given(grid: Grid, cell: int) -> str:
    return f"{cell_name(cell, grid.size)}={SYMBOLS[grid.cells[cell]]}"


def as_text(found: Diagnosis) -> str:
    headline, grids, cells, candidates, caveat, below = description_of(found)
    drawings = [marked(grid, cells) for grid in grids]
    lines = fill(headline, 80, break_on_hyphens=False).splitlines()
    if drawings and len(drawings) * (len(drawings[0][0]) + 3) <= 83:
        lines += map("   ".join, zip(*drawings, strict=True))
    else:
        lines += [line for drawing in drawings for line in drawing]
    lines += below
    if candidates:
        widths = [max(map(len, column)) for column in zip(*candidates, strict=True)]
        lines.append("The digits that each cell holds in some solution:")
        lines += [" ".join(map(str.ljust, row, widths)).rstrip() for row in candidates]
    return "\n".join(map(printable, lines + fill(caveat, 80).splitlines()))


def as_json(name: str, found: Diagnosis) -> str:
    solutions: list[Any]
    candidates: Any
    if isinstance(found.grid, Model):
        solutions = [{str(x): str(value) for x, value in s.items()} for s in found.solutions]
        candidates, conflict = _candidates(found), found.conflict and _constraints(found.conflict)
    else:
        solutions = [each.line() for each in found.solutions]
        candidates = list(map(sorted, found.candidates))
        conflict = found.conflict and json.loads(found.conflict.json_line())
    plain = {
        "puzzle": name,
        "status": found.status,
        "solutions": solutions,
        "candidates": candidates,
        "conflict": conflict,
        "spare": found.spare,
        "unknown": found.unknown,
        "doubt": found.doubt and str(found.doubt),
    }
    return json.dumps(plain)
