"""Put a solver's reasons into words."""

import re
from collections.abc import Hashable, Iterable, Sequence

from solvers.grid import SYMBOLS, Grid, geometry_of
from solvers.reasons import Phrase, Reason, Why
from solvers.shapes import cell_names, in_words

WORDS = {
    Why.TAKEN: "{cells} is {values}",
    Why.CLAIMED: "{cells} can only be {values}",
    Why.UNSUPPORTED: "{constraint} leaves no room for that",
    Why.HIDDEN: "{values} fits nowhere else in {constraint}",
    Why.NEEDED: "{cells} need {values} between them",
    Why.PROBED: "with {values} there, it would follow that {cause}",
    Why.NO_VALUE: "{cells} has no candidate",
    Why.NO_PLACE: "{values} has no place left in {constraint}",
    Why.TOO_FEW: "{cells} have only {values} between them",
    Why.UNMET: "{constraint} cannot be met",
    Why.BLAMELESS: "no other digit in {cells} would mend that",
}


def phrase(reason: Reason, names: Sequence[Hashable]) -> Phrase:
    cause = reason.cause and phrase(reason.cause, names)
    text = WORDS[reason.why].format(
        cells=in_words([str(names[cell]) for cell in sorted(reason.cells)]),
        values=spelt(reason.values),
        constraint=reason.constraint and reason.constraint.name,
        cause=cause,
    )
    return Phrase(text, cause.cells if cause else reason.cells)


def spelt(digits: Iterable[int]) -> str:
    return in_words([SYMBOLS[digit] for digit in sorted(digits)]) or "none"


def as_phrase(reason: object, grid: Grid) -> Phrase:
    """A solver of your own may give plain text, which is then all that there is to go by."""
    if isinstance(reason, Phrase):
        return reason
    if not reason:
        return Phrase("")
    text, names = str(reason), cell_names(grid.size)
    cells = grid.locate(name for name in re.findall(r"\br\d+c\d+", text) if name in names)
    for unit, name in zip(grid.units, geometry_of(grid).unit_names, strict=True):
        cells += unit if text.endswith(f" in {name}") else ()
    return Phrase(text, cells, is_forced="the only" in text)
