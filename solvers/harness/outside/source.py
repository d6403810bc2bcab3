"""Read someone's source without running it: find its entry point, and fingerprint it."""

import ast
import hashlib
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

_USUAL_NAME = re.compile(r"(?i)(sudoku_?)?solver?(_?sudoku)?")


class Candidate(NamedTuple):
    file: Path
    entry: str
    is_class: bool = False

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


def entry_points(files: Iterable[Path], wanted: str = "") -> list[Candidate]:
    """What could be the solver, narrowed for as long as something remains. One means evident."""
    trees = {file: tree for file in files if (tree := tree_of(file))}
    found = [each for file, tree in trees.items() for each in _candidates(file, tree, wanted)]
    helpers = {name for tree in trees.values() for name in _helpers(tree)}
    imported = {name for tree in trees.values() for name in _imports(tree)}
    tests: list[Callable[[Candidate], object]] = [
        lambda each: each.is_class,
        lambda each: _USUAL_NAME.fullmatch(each.function),
        lambda each: each.function not in helpers,
        lambda each: "solv" in each.function.lower(),
        lambda each: each.file.stem not in imported,
    ]
    for test in tests:
        found = list(filter(test, found)) or found
    return found


def _candidates(file: Path, tree: ast.Module, wanted: str) -> Iterator[Candidate]:
    if wanted:
        if wanted.partition(".")[0] in bound_names(tree):
            yield Candidate(file, wanted)
        return
    for node in tree.body:
        if isinstance(node, ast.ClassDef):
            if any(ast.unparse(base).endswith("Solver") for base in node.bases):
                yield Candidate(file, node.name, is_class=True)
            for method in node.body:
                if _takes(method, 2) and _USUAL_NAME.fullmatch(name := getattr(method, "name", "")):
                    yield Candidate(file, f"{node.name}.{name}")
        elif isinstance(node, ast.FunctionDef):
            if _takes(node, 1) and not node.name.startswith(("_", "test_")) and node.name != "main":
                yield Candidate(file, node.name)
        elif isinstance(node, ast.ImportFrom | ast.Assign):
            names = filter(_USUAL_NAME.fullmatch, bound_names(node))
            yield from (
                Candidate(file, name)
                for name in names
                if name.startswith("solve") and name != "solver"
            )


def _takes(node: ast.stmt, count: int) -> bool:
    if not isinstance(node, ast.FunctionDef):
        return False
    parameters = len(node.args.posonlyargs + node.args.args)
    return parameters - len(node.args.defaults) <= count <= parameters


def bound_names(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.alias):
            names.add(node.asname or node.name)
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            names.add(node.id)
    return names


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


def fingerprint(parts: Iterable[Path | bytes]) -> str:
    digest = hashlib.sha256()
    for part in parts:
        try:
            digest.update(part if isinstance(part, bytes) else part.read_bytes())
        except OSError:  # the worker will report it
            digest.update(b"unreadable")
    return digest.hexdigest()[:16]
