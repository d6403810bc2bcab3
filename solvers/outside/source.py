"""Read someone's source without running it."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from solvers.outside.notebooks import cells_in

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def source_of(file: Path) -> bytes:
    with suppress(OSError, ValueError):
        data = file.read_bytes()
        return "\n".join(cells_in(data).values()).encode() if file.suffix == ".ipynb" else data
    return b"unreadable!"  # which does not parse


def tree_of(file: Path) -> ast.Module | None:
    return parsed(source_of(file))


@lru_cache
def parsed(source: bytes) -> ast.Module | None:
    """None if it does not parse. The worker will report why."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def bound_names(node: ast.AST) -> Iterator[str]:
    """The names that a statement defines in its own scope."""
    if isinstance(node, Definition):
        yield node.name
    elif isinstance(node, ast.alias):
        yield node.asname or node.name
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
        yield node.id
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from bound_names(child)


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def globals_read(tree: ast.AST) -> set[str]:
    """The names that its functions use, and do not have as their own."""
    found = set()
    for function in (node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)):
        nodes = list(ast.walk(function))
        own = {node.arg for node in nodes if isinstance(node, ast.arg)}
        own.update(name for statement in function.body for name in bound_names(statement))
        declared = {name for node in nodes if isinstance(node, ast.Global) for name in node.names}
        found |= names_in(function) - (own - declared)
    return found


def called(node: ast.AST) -> set[str]:
    """By their last names, so `sudoku.solve()` calls `solve`."""
    targets = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return {getattr(target, "id", None) or getattr(target, "attr", "") for target in targets}


class Calls:
    """Who calls whom. Functions of one name count as one, and a class as its `__init__`."""

    def __init__(self, trees: Iterable[ast.Module]) -> None:
        self.direct: dict[str, set[str]] = defaultdict(set)
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.FunctionDef) and node.name != "__init__":
                self.direct[node.name] |= called(node)
            elif isinstance(node, ast.ClassDef) and (init := methods(node).get("__init__")):
                self.direct[node.name] |= called(init)

    def reached(self, names: Iterable[str]) -> frozenset[str]:
        """These, and all that they call, directly or not."""
        found, waiting = set(), list(names)
        while waiting:
            if (name := waiting.pop()) not in found:
                found.add(name)
                waiting += self.direct.get(name, ())
        return frozenset(found)


def methods(node: ast.ClassDef) -> dict[str, ast.FunctionDef]:
    return {each.name: each for each in node.body if isinstance(each, ast.FunctionDef)}


def strings_in(tree: ast.AST) -> list[str]:
    values = (node.value for node in ast.walk(tree) if isinstance(node, ast.Constant))
    return list(dict.fromkeys(value for value in values if isinstance(value, str)))


def imports(tree: ast.AST) -> Iterator[str]:
    """Each by its dotted name, down to what is taken from it."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            origin = getattr(node, "module", None)
            yield from (f"{origin}.{each.name}" if origin else each.name for each in node.names)


def with_helpers(file: Path) -> set[Path]:
    """A file, and those beside it that it imports, directly or not."""
    found, waiting = set(), [file]
    while waiting:
        if (current := waiting.pop()) not in found and current.is_file():
            found.add(current)
            for dotted in imports(tree_of(current) or ast.Module([], [])):
                name = dotted.partition(".")[0]
                waiting += [file.parent / f"{name}.py", *(file.parent / name).glob("**/*.py")]
    return found
