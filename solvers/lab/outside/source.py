"""Read someone's source without running it."""

import ast
import os
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import filterfalse
from pathlib import Path

from solvers.lab.outside.notebooks import cells_in, parsed
from solvers.lab.outside.ways import MODELS

Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef


def source_of(file: Path) -> bytes:
    with suppress(OSError, ValueError):
        data = file.read_bytes()
        if file.suffix != ".ipynb":
            return data
        return "\n".join(
            filter(parsed, cells_in(data).values())
        ).encode()  # a broken cell fails alone
    return b"unreadable!"  # which does not parse


def tree_of(file: Path) -> ast.Module | None:
    return parsed(source_of(file))


def has_broken_definition(file: Path) -> bool:
    """In a notebook that is otherwise readable."""
    cells = cells_in(file.read_bytes()).values() if file.suffix == ".ipynb" else ()
    return any(not parsed(cell) and re.search(r"(?m)^\s*(def|class)\b", cell) for cell in cells)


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


def top_level(tree: ast.Module) -> ast.Module:
    """Its statements that define no function or class."""
    return ast.Module([node for node in tree.body if not isinstance(node, Definition)], [])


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


def puzzles_in(function: ast.AST) -> Iterator[tuple[str, ast.expr]]:
    """Each variable that a function sets to a written-out 9x9 puzzle, with that literal."""
    for node in ast.walk(function):
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, value):
                # It may be wrapped, as in np.array([...]).
                for part in (value, *(value.args if isinstance(value, ast.Call) else ())):
                    if isinstance(part, ast.expr) and _cells_in(part) == 81:
                        yield name, part


def _cells_in(node: ast.expr) -> int:
    match node:
        case ast.List(items) | ast.Tuple(items):
            return sum(map(_cells_in, items))
        case ast.Constant(str(text)) if len(text) > 1:
            return len(re.findall(r"[\d._*]", text))
    return int(isinstance(node, ast.Constant | ast.UnaryOp))


def called(node: ast.AST) -> set[str]:
    """By their last names, so `sudoku.solve()` calls `solve`."""
    targets = (each.func for each in ast.walk(node) if isinstance(each, ast.Call))
    return {getattr(target, "id", None) or getattr(target, "attr", "") for target in targets}


def mentioned(node: ast.AST) -> set[str]:
    """What it calls, and all else that it names: it may hand a function to a thread, say."""
    return {getattr(each, "id", None) or getattr(each, "attr", "") for each in ast.walk(node)}


class Calls:
    """Who calls whom. Functions of one name count as one, and a class as its `__init__`."""

    def __init__(
        self, trees: Iterable[ast.Module], uses: Callable[[ast.AST], set[str]] = called
    ) -> None:
        self.direct: dict[str, set[str]] = defaultdict(set)
        for node in (node for tree in trees for node in ast.walk(tree)):
            if isinstance(node, ast.FunctionDef) and node.name != "__init__":
                self.direct[node.name] |= uses(node)
            elif isinstance(node, ast.ClassDef) and (init := methods(node).get("__init__")):
                self.direct[node.name] |= uses(init)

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


def named_in(folders: Iterable[Path], texts: Iterable[str]) -> set[Path]:
    """What the texts name within these folders. Nothing hidden, and nothing above them."""
    visible = [text for text in texts if not re.search(r"(^|[/\\])\.[^/\\]", text)]
    joined = ((folder, os.path.join(folder, text)) for folder in folders for text in visible)
    return {Path(p) for folder, p in joined if os.path.exists(p) and Path(p).is_relative_to(folder)}


def is_this_package(folder: Path) -> bool:
    """As a checkout has it, beside the solver of someone who works there."""
    return (folder / "lab" / "harness").is_dir() and (folder / "registry.py").exists()


def with_helpers(file: Path) -> set[Path]:
    """A file, and those beside or below it that it imports or includes, directly or not."""
    found, waiting = set(), [file]
    folders, looked_up = {file.parent}, set[Path]()
    while waiting:
        if (current := waiting.pop()) in found or not os.path.isfile(current):
            continue
        found.add(current)
        if current.suffix in MODELS:
            text = source_of(current).decode(errors="replace")
            waiting += named_in([current.parent], re.findall(r'include\s*"(.+?)"', text))
        elif tree := tree_of(current):
            if b"sys.path" in source_of(current):  # it may add any folder that it names
                folders.update(filter(os.path.isdir, named_in([file.parent], strings_in(tree))))
            modules = {folder / name for folder in folders for name in _modules(folder, tree)}
            for module in sorted(filterfalse(is_this_package, modules - looked_up)):
                waiting += (Path(f"{module}{suffix}") for suffix in (".py", *EXTENSION_SUFFIXES))
                waiting += module.glob("**/*.py")
            looked_up |= modules
    return found


def _modules(folder: Path, tree: ast.Module) -> Iterator[str]:
    """The modules or packages in a folder that some code's imports may mean."""
    if any(isinstance(node, ast.ImportFrom) and node.level for node in ast.walk(tree)):
        yield "__init__"
    for dotted in imports(tree):
        names = dotted.split(".")
        is_known = names[0] in sys.stdlib_module_names or (folder / f"{names[0]}.py").exists()
        # `from sudoku.board import Board` may be from a folder that was once called sudoku.
        yield from names[:1] if is_known else names[:2]
