"""Import a student's files without the demonstrations that they run at top level."""

import __future__

import ast
import builtins
import linecache
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType

from solvers.lab.harness.workers.worker import LOAD_ERRORS
from solvers.lab.outside.notebooks import Shell, cells_in, parsed
from solvers.lab.outside.source import (
    Calls,
    Definition,
    bound_names,
    called,
    globals_read,
    puzzles_in,
    top_level,
)

_TOLERANT = "__tolerant__"


@dataclass(frozen=True)
class Demos:
    entry: str
    sources: tuple[bytes, ...]  # of all the submission's files
    tail: bool  # False drops what a slow demonstration might be, whatever it calls

    def code_of(self, path: str, board: str = "") -> list[CodeType]:
        """The file, or each cell of a notebook.

        With a `board`, all that the top level does to set it up is left out too, and a function
        that writes out a puzzle under that name takes the module's instead. With no entry, the
        top level is itself the solver: it takes that board in the same way, and all of it runs.
        """
        setattr(builtins, _TOLERANT, _tolerant)
        if path.endswith(".ipynb"):
            vars(builtins)["get_ipython"] = Shell
        code, errors = _compiled(self, path, Path(path).read_bytes(), board)
        LOAD_ERRORS[:] = LOAD_ERRORS or errors
        return code


def execute(code: list[CodeType], module: ModuleType) -> None:
    for part in code:
        waiting = eval(part, vars(module))
        if waiting:  # a cell with a top-level `await`
            import asyncio

            asyncio.run(waiting)


@lru_cache  # a trial loads the same files again and again
def _compiled(
    demos: Demos, path: str, source: bytes, board: str
) -> tuple[list[CodeType], list[SyntaxError]]:
    """The code, and the errors of any cells that were left out: in Jupyter those fail alone."""
    is_notebook, parts, errors = path.endswith(".ipynb"), {}, []
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT if is_notebook else 0
    for name, text in _parts(path, source).items():
        try:
            with warnings.catch_warnings(action="ignore"):
                alone = compile(text, name, "exec", flags, dont_inherit=True)
                parts[name] = ast.parse(text, name).body
        except SyntaxError as error:
            if not is_notebook:
                raise
            errors.append(error)
        else:
            flags |= alone.co_flags & __future__.annotations.compiler_flag  # it holds from here on
    tree = ast.Module([statement for part in parts.values() for statement in part], [])
    homes = [name for name, part in parts.items() for _ in part]
    is_script = bool(board and not demos.entry)
    functions = ast.Module([each for each in tree.body if isinstance(each, ast.FunctionDef)], [])
    _take_from_the_module(top_level(tree) if is_script else functions, board)
    head, *method = demos.entry.split(".")
    calls = Calls(filter(None, map(parsed, demos.sources)))
    unwanted = {"input", *(method or [head])} - {""}
    defining = [n for n, each in enumerate(tree.body) if head in bound_names(each)] or [
        n for n, each in enumerate(tree.body) if isinstance(each, Definition)
    ]
    last = len(tree.body) if is_script else max(defining, default=len(tree.body) if head else -1)
    needed, body = globals_read(tree), defaultdict(list)
    for number, statement in enumerate(tree.body):
        names = set(bound_names(statement))
        if head not in names and not any(isinstance(n, Definition) for n in ast.walk(statement)):
            sets_the_board = not is_script and _sets(statement, board)
            is_demo = calls.reached(called(statement)) & unwanted or sets_the_board
            is_set_up = isinstance(statement, ast.Import | ast.ImportFrom) or (
                isinstance(statement, ast.Assign | ast.AnnAssign) and names & needed
            )
            if is_demo or (number > last and not demos.tail and not is_set_up):
                continue
        # A notebook goes on after a cell has failed, as one that loads missing data does.
        may_fail = number > last or (is_notebook and head not in names)
        may_fail &= getattr(statement, "module", "") != "__future__"  # that must stand bare
        body[homes[number]].append(_guarded(statement) if may_fail else statement)
    with warnings.catch_warnings(action="ignore"):
        code = [compile(ast.Module(b, []), n, "exec", flags, True) for n, b in body.items()]
    return code, errors


def _take_from_the_module(code: ast.Module, board: str) -> None:
    """Turn `board = [[5, 3, 0, ...]]` into `board = globals()["board"]`."""
    literals = [literal for name, literal in puzzles_in(code) if name == board]

    class Swap(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            if node in literals:
                return ast.parse(f"globals()[{board!r}]", mode="eval").body
            return self.generic_visit(node)

    if literals:
        Swap().visit(code)


def _parts(path: str, source: bytes) -> dict[str, str | bytes]:
    """Each cell of a notebook counts as a file, so that a traceback names it and shows its line."""
    if not path.endswith(".ipynb"):
        return {path: source}
    cells = {f"{path}, cell {number}": text for number, text in cells_in(source).items()}
    linecache.cache.update({n: (len(t), None, t.splitlines(True), n) for n, t in cells.items()})
    return {**cells}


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
