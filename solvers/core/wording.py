"""Put a solver's reasons into words."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain

from solvers.core.reasons import Phrase, Reason, Why
from solvers.model.constraints import Constraint
from solvers.model.numbered import NumberedModel
from solvers.sudoku.shapes import in_words

BY_A_RULE = ", and {constraint} allows no repeat"


def phrase(
    reason: Reason,
    model: NumberedModel,
    is_obvious: Callable[[Constraint], bool] = lambda _: True,
    labels: Mapping[str, str] = {},  # what to say in place of a constraint's name
) -> Phrase:
    """A value is struck from a variable's neighbours. The constraint is named unless obvious."""
    words, constraint, names = reason.why.value, reason.constraint, model.names
    if reason.why in (Why.TAKEN, Why.CLAIMED) and constraint and not is_obvious(constraint):
        words += BY_A_RULE
    cause = reason.cause and phrase(reason.cause, model, is_obvious, labels)
    literals = [
        f"{names[x]} is {'' if holds else 'not '}{model.value_name(x, value)}"
        for x, value, holds in reason.literals
    ]
    text = words.format(
        cells=in_words([str(names[x]) for x in sorted(reason.cells)]),
        values=spelt(reason.values, [*reason.cells, *getattr(constraint, "cells", ())], model),
        constraint=constraint and labels.get(constraint.name, constraint.name),
        cause=cause,
        literals=", or ".join(literals),
        variable=model.noun,
        value="digit" if model.is_grid else "value",
    )
    shaded = set(cause.cells if cause else reason.cells)
    behind = set(cause.behind if cause else ())
    if constraint and "{constraint}" in words:
        shaded.update(constraint.cells)
        behind.update(getattr(constraint.name, "cells", ()))
    if notes := [phrase(note, model, is_obvious, labels) for note in reason.notes]:
        text += f" ({'; '.join(notes)})"
        shaded.update(*(note.cells for note in notes))
        behind.update(*(note.behind for note in notes))
    return Phrase(text, shaded, reason=reason, behind=behind - shaded)


def spelt(values: Iterable[int], variables: Sequence[int], model: NumberedModel) -> str:
    """Each value in the words of the first of the variables that has it."""
    words = []
    for value in sorted(values):
        owners = (x for x in chain(variables, range(len(model.names))) if value in model.domains[x])
        words.append(model.value_name(next(owners, 0), value))
    return in_words(words) or "none"
