"""A Jupyter notebook is its code cells, as IPython translates them into Python."""

import ast
import importlib
import json
import warnings
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import Any

RUNS_CODE = ("time", "capture", "prun")  # magics that only wrap some Python


def cells_in(data: bytes) -> dict[int, str]:
    """Each by its place among all the cells, from 1. ValueError if this is no notebook."""
    try:
        cells = enumerate(json.loads(data)["cells"], 1)
        texts = {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        raise ValueError(
            f"this is not a readable notebook; save it again from Jupyter ({error!r})"
        ) from None
    return {number: _python(text) for number, text in texts.items()}


@lru_cache
def parsed(source: str | bytes) -> ast.Module | None:
    """None if it does not parse. The worker will report why."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


@lru_cache
def _python(cell: str) -> str:
    if parsed(cell):  # IPython is slow to import, and has nothing to do here
        return cell
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        text = TransformerManager().transform_cell(cell)
        if not parsed(text):
            return text
        unwrapper = _Unwrapper()
        tree = unwrapper.visit(ast.parse(text))
        return ast.unparse(tree) if unwrapper.has_changed else text
    except Exception:  # as for a bad indent. The cell then fails alone, as it does in Jupyter.
        return cell


class _Unwrapper(ast.NodeTransformer):
    """IPython keeps the code under `%time` as a string, in which no definition could be found."""

    has_changed = False

    def visit_Expr(self, node: ast.Expr) -> Any:
        return self._code_in(node.value) or node

    def visit_Assign(self, node: ast.Assign) -> Any:
        match self._code_in(node.value):
            case [ast.Expr(value)]:
                node.value = value
        return node

    def _code_in(self, call: ast.expr) -> list[ast.stmt]:
        match call:
            case ast.Call(
                ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                [ast.Constant(magic), *_, ast.Constant(str(code))],
            ) if magic in RUNS_CODE and (tree := parsed(_python(code))):
                self.has_changed = True
                return tree.body
        return []


class Shell:
    """Stands in for `get_ipython()`. It writes the file of a `%%writefile`, and does no more."""

    def run_cell_magic(self, magic: str, line: str, cell: str) -> None:
        if magic in ("writefile", "file"):
            *options, name = line.split()
            with Path(name.strip("'\"")).open("a" if options else "w", encoding="utf-8") as file:
                file.write(cell)
            importlib.invalidate_caches()

    def __getattr__(self, name: str) -> Callable[..., list[str]]:
        return lambda *_: []
