"""Problems that the user's own Python states: `file.py:name`, or `file.py:name:2` from a list."""

import os
import re
import reprlib
import runpy
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import partial
from traceback import extract_tb
from typing import Any

from solvers.errors import UsageError, choices
from solvers.lab.imports import forgetting_imports
from solvers.model.foreign import refuse_foreign
from solvers.model.instance import Instance
from solvers.model.model import Model
from solvers.sudoku.formats import Puzzle
from solvers.sudoku.grid import Grid

CODED = re.compile(r"(.+\.py):([^\W\d]\w*)(?::([0-9]{1,9}))?")


def coded_problems(file: str, name: str, only: str | None) -> Iterator[Puzzle | Instance]:
    value, series = _value(file, name), f"{os.path.basename(file)}:{name}"
    is_list = isinstance(value, list | tuple)
    problems = dict(enumerate(value if is_list else [value], 1))
    if not problems or (only and int(only) not in problems):
        raise UsageError(f"{file}: {name} has no problem {only or 'in it'}")
    copies = Counter[str]()  # of each name, so that a model is called the same when run alone
    for number, problem in problems.items():
        own_name = problem.name if isinstance(problem, Model) else ""
        copies[own_name] += 1
        if only and number != int(only):
            continue
        refuse_foreign(problem, f"{file}: {name}")
        place = f":{number}" if is_list else ""
        if isinstance(problem, Grid):
            yield Puzzle(f"{series}:{number}", problem)
        elif isinstance(problem, Model):
            label, source = own_name or series + place, (f"{file}:{name}{place}",)
            if own_name and copies[own_name] > 1:
                label += f"~{copies[own_name]}"
            yield Instance(label, problem, series=series if is_list else label, source=source)
        else:
            wanted = "a Model, a Grid or a list of them"
            raise UsageError(f"{file}: {name} must be {wanted}, not {reprlib.repr(value)}")


def _value(file: str, name: str) -> Any:
    if not os.path.isfile(file):
        raise UsageError(f"{file}: no such file")
    with forgetting_imports(), _printing_aside():
        sys.path.insert(0, os.path.dirname(os.path.abspath(file)))
        sys.argv, sys.dont_write_bytecode = [file], True
        try:
            # Its own `print`, since a Predicate is called again to check each answer.
            defined = runpy.run_path(file, {"print": partial(print, file=sys.stderr)})
        except (Exception, SystemExit) as error:
            raise UsageError(_located(error, file)) from error
    if name not in defined:
        known = [key for key, each in defined.items() if isinstance(each, Model | Grid | list)]
        advice = f": {choices(name, known)}" if known else ""
        raise UsageError(f"{file} does not define {name}{advice}")
    return defined[name]


def _located(error: BaseException, file: str) -> str:
    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == file]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        lines, cause = [error.lineno], error.msg
    kind = "" if isinstance(error, UsageError) else f"{type(error).__name__}: "
    return f"{file}, line {lines[-1]}: {kind}{cause}" if lines else f"{file}: {kind}{cause}"


@contextmanager
def _printing_aside() -> Iterator[None]:
    """Standard output is for answers. A library or a child process writes to its descriptor."""
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        os.dup2(kept, 1)
        os.close(kept)
