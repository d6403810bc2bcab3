"""`export`: a puzzle or a model as text, for a solver that we do not have."""

from collections.abc import Callable, Iterator
from textwrap import wrap
from typing import NamedTuple

from solvers.errors import UsageError, choices
from solvers.lab.puzzles.portfolio import check_words
from solvers.model.model import Model
from solvers.model.numbered import NumberedModel
from solvers.model.pacing import Check
from solvers.model.texts.asp import asp
from solvers.model.texts.dimacs import dimacs
from solvers.model.texts.labels import comment, labels_of
from solvers.model.texts.lp import lp
from solvers.model.texts.minizinc import minizinc
from solvers.model.texts.smtlib import smtlib_script
from solvers.sudoku.formats import as_grid
from solvers.sudoku.grid import GridLike

CHECK_LIMIT = 60.0  # seconds to see whether a setter's words add a rule


class Form(NamedTuple):
    write: Callable[[NumberedModel, Check], Iterator[str]]
    comment: str  # what starts one
    suffix: str


FORMS = {
    "minizinc": Form(minizinc, "%", ".mzn"),
    "dimacs": Form(dimacs, "c", ".cnf"),
    "lp": Form(lp, "\\", ".lp"),
    "smtlib": Form(smtlib_script, ";", ".smt2"),
    "asp": Form(asp, "%", ".lp"),
}


def export(grid_or_model: GridLike | Model, to: str, *, ignore_words: bool = False) -> str:
    """The text of a file. `to` is "minizinc", "dimacs", "lp", "smtlib" or "asp"."""
    if to not in FORMS:
        raise UsageError(f"unknown form {to!r}: {choices(str(to), FORMS)}")
    if isinstance(grid_or_model, Model):
        model, notes = grid_or_model.numbered(), list(_meanings(grid_or_model))
    else:
        grid = as_grid(grid_or_model, ignore_words=ignore_words)
        check_words(grid, CHECK_LIMIT)
        model = grid.numbered()
        notes = [f"A {grid.size}x{grid.size} Sudoku. r2c3 is the cell in row 2 and column 3."]
        notes += wrap(str(grid.words or ""), 90)
    lines = [comment(FORMS[to].comment, note) for note in notes]
    return "\n".join([*lines, *FORMS[to].write(model, lambda: None), ""])


def _meanings(model: Model) -> Iterator[str]:
    numbered = model.numbered()
    for label, name in zip(labels_of(numbered), model.domains, strict=True):
        if label != name:
            yield f"{label} is the variable {name!r}"
    words = {n: numbered.value_name(x, n) for x, each in enumerate(numbered.domains) for n in each}
    yield from (f"The value {n} is {word!r}" for n, word in words.items() if word != str(n))
