"""Import a student's files without the demonstrations that they run at top level."""

import ast
import builtins
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType

from solvers.harness.workers.worker import LOAD_ERRORS
from solvers.outside.source import (
    Calls,
    Definition,
    bound_names,
    called,
    globals_read,
    parsed,
)

_TOLERANT = "__tolerant__"


@dataclass(frozen=True)
class Demos:
    entry: str
    sources: tuple[bytes, ...]  # of all the submission's files
    tail: bool  # False drops what a slow demonstration might be, whatever it calls

    def code_of(self, path: str, board: str = "") -> CodeType:
        """With a `board`, all that the top level does to set it up is left out too."""
        setattr(builtins, _TOLERANT, _tolerant)
        return _compiled(self, path, Path(path).read_bytes(), board)


@lru_cache  # a trial loads the same files again and again
def _compiled(demos: Demos, path: str, source: bytes, board: str) -> CodeType:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source, path)
    head, *method = demos.entry.split(".")
    calls, unwanted = (
        Calls(filter(None, map(parsed, demos.sources))),
        {"input", *(method or [head])},
    )
    defining = [n for n, each in enumerate(tree.body) if head in bound_names(each)] or [
        n for n, each in enumerate(tree.body) if isinstance(each, Definition)
    ]
    last, needed, body = max(defining, default=len(tree.body)), globals_read(tree), []
    for number, statement in enumerate(tree.body):
        names = set(bound_names(statement))
        if head not in names and not any(isinstance(n, Definition) for n in ast.walk(statement)):
            is_demo = calls.reached(called(statement)) & unwanted or _sets(statement, board)
            is_set_up = isinstance(statement, ast.Import | ast.ImportFrom) or (
                isinstance(statement, ast.Assign | ast.AnnAssign) and names & needed
            )
            if is_demo or (number > last and not demos.tail and not is_set_up):
                continue
        body.append(_guarded(statement) if number > last else statement)
    with warnings.catch_warnings(action="ignore"):
        return compile(ast.Module(body, []), path, "exec", dont_inherit=True)


def _sets(statement: ast.stmt, board: str) -> bool:
    """As do `board = ...`, `board[0][0] = ...` and `board.append(...)`."""
    for node in ast.walk(statement):
        is_store = isinstance(getattr(node, "ctx", None), ast.Store)
        if is_store or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Call)):
            while inner := getattr(node, "func", None) or getattr(node, "value", None):
                node = inner
            if getattr(node, "id", None) == board:
                return True
    return False


def _guarded(statement: ast.stmt) -> ast.stmt:
    guard = ast.withitem(ast.Call(ast.Name(_TOLERANT, ast.Load()), [], []))
    return ast.fix_missing_locations(ast.copy_location(ast.With([guard], [statement]), statement))


@contextmanager
def _tolerant() -> Iterator[None]:
    try:
        yield
    except (Exception, SystemExit) as error:
        LOAD_ERRORS[:] = LOAD_ERRORS or [error]
