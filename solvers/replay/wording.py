"""Put a solver's reasons into words."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence

from solvers.grid import SYMBOLS, Grid, geometry_of
from solvers.model.constraints import Constraint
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
    Why.RULED_OUT: "{constraint} rules out {values}",
    Why.REQUIRED: "{constraint} needs it",
    Why.NAKED: "it is the cell's only candidate",
    Why.FAILED: "that was tried, and failed",
    Why.CHOSEN: "",
    Why.TWO_VALUES: "{cells} cannot be both {values}",
    Why.CLASH: "{cells} both hold {values} in {constraint}",
    Why.LESSON: "the clause learnt at step {{lesson}} has no other way left to hold",
    Why.LESSON_BROKEN: "the clause learnt at step {{lesson}} has no way left to hold",
    Why.LEARNT: "Learnt: {facts}",
    Why.REVERSED: "So {facts}",
    Why.RESTART: "Restart, as this run has had its share of dead ends",
}
BY_A_RULE = ", and {constraint} allows no repeat"


def phrase(
    reason: Reason,
    names: Sequence[Hashable],
    is_obvious: Callable[[Constraint], bool] = lambda _: True,
) -> Phrase:
    """A digit strikes itself from its peers. The constraint is named unless it `is_obvious`."""
    words, constraint = WORDS[reason.why], reason.constraint
    if reason.why in (Why.TAKEN, Why.CLAIMED) and constraint and not is_obvious(constraint):
        words += BY_A_RULE
    cause = reason.cause and phrase(reason.cause, names)
    notes = [phrase(note, names) for note in reason.notes]
    text = words.format(
        cells=in_words([str(names[cell]) for cell in sorted(reason.cells)]),
        values=spelt(reason.values),
        constraint=constraint and constraint.name,
        cause=cause,
        facts=", or ".join(
            f"{names[cell]} is {'' if holds else 'not '}{SYMBOLS[value]}"
            for cell, value, holds in reason.facts
        ),
    )
    shaded = set(cause.cells if cause else reason.cells).union(*(note.cells for note in notes))
    if constraint and "{constraint}" in words:
        shaded.update(constraint.cells, getattr(constraint.name, "cells", ()))
    return Phrase(text + f" ({'; '.join(notes)})" * bool(notes), shaded, reason=reason)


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
