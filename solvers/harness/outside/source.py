"""Read someone's source without running it: find its entry point, and the files that it needs."""

import ast
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_USUAL_NAME = re.compile(r"(?i)(sudoku_?)?solver?(_?sudoku)?")


class EntryPoint(NamedTuple):
    file: Path
    entry: str
    is_class: bool = False
    borrowed: bool = False  # imported from another file

    @property
    def function(self) -> str:
        return self.entry.rpartition(".")[2]


def tree_of(file: Path) -> ast.Module | None:
    """None if it does not parse. The worker will report why."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def entry_points(files: Iterable[Path], wanted: str = "") -> list[EntryPoint]:
    """What could be the solver, narrowed for as long as something remains. One means evident."""
    trees = {file: tree for file in files if (tree := tree_of(file))}
    found = [each for file, tree in trees.items() for each in _entry_points_in(file, tree, wanted)]
    found = list({each[:2]: each for each in found}.values())  # a later definition wins
    helpers = {name for tree in trees.values() for name in _helpers(tree)}
    imported = {name for tree in trees.values() for name in _imports(tree)}
    tests: list[Callable[[EntryPoint], object]] = [
        lambda each: each.is_class,
        lambda each: _USUAL_NAME.fullmatch(each.function),
        lambda each: each.function not in helpers,
        lambda each: "solv" in each.function.lower(),
        lambda each: not each.borrowed,
        lambda each: each.file.stem not in imported,
    ]
    for test in tests:
        found = list(filter(test, found)) or found
    return found


def _entry_points_in(file: Path, tree: ast.Module, wanted: str) -> Iterator[EntryPoint]:
    for node in tree.body:
        bases = node.bases if isinstance(node, ast.ClassDef) else []
        is_class = any(ast.unparse(base).endswith("Solver") for base in bases)
        if wanted:
            entries = [wanted] if wanted.partition(".")[0] in _bound_names(node) else []
        else:
            entries = [*_bound_names(node)] if is_class else _likely_entries(node)
        yield from (
            EntryPoint(file, e, is_class, isinstance(node, ast.ImportFrom)) for e in entries
        )


def _likely_entries(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.ClassDef):
        methods = [
            name for method in node.body if _takes(method, 2) for name in _bound_names(method)
        ]
        return [f"{node.name}.{name}" for name in methods if _USUAL_NAME.fullmatch(name)]
    if isinstance(node, ast.FunctionDef):
        private = node.name.startswith(("_", "test_")) or node.name == "main"
        return [node.name] if _takes(node, 1) and not private else []
    return [name for name in _bound_names(node) if name in ("solve", "solve_sudoku")]


def _takes(node: ast.stmt, count: int) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    parameters = len(node.args.posonlyargs + node.args.args)
    return parameters - len(node.args.defaults) <= count <= parameters


def _bound_names(node: ast.AST) -> Iterator[str]:
    """The names that a statement defines in its own scope."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    else:
        for child in ast.iter_child_nodes(node):
            yield from _bound_names(child)


def _helpers(tree: ast.Module) -> Iterator[str]:
    """The names that one possible solver calls, other than itself."""
    for function in tree.body:
        if (
            isinstance(function, ast.FunctionDef)
            and _takes(function, 1)
            and function.name != "main"
        ):
            calls = [node.func for node in ast.walk(function) if isinstance(node, ast.Call)]
            names = {getattr(call, "id", None) or getattr(call, "attr", "") for call in calls}
            yield from names - {function.name}


def _imports(tree: ast.Module) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module:
            yield node.module.partition(".")[0]
        elif isinstance(node, ast.Import | ast.ImportFrom):
            yield from (alias.name.partition(".")[0] for alias in node.names)


def with_helpers(file: Path) -> set[Path]:
    """A file, and those beside it that it imports, directly or not."""
    found, waiting = set(), [file]
    while waiting:
        if (current := waiting.pop()) not in found and current.is_file():
            found.add(current)
            for name in _imports(tree_of(current) or ast.Module([], [])):
                waiting += [file.parent / f"{name}.py", *(file.parent / name).glob("**/*.py")]
    return found
