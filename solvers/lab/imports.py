"""Undo the import of someone's code: the next solver's modules may have the same names."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def forgetting_imports() -> Iterator[None]:
    """Libraries stay loaded. Only modules from folders put on the import path meanwhile go."""
    path, modules, others = sys.path[:], sys.modules.copy(), (sys.argv, sys.dont_write_bytecode)
    try:
        yield
    finally:
        folders = set(sys.path) - set(path)
        new = {name: sys.modules[name] for name in sys.modules.keys() - modules.keys()}
        theirs = {name for name, module in new.items() if _folders_of(module) & folders}
        for name in new:
            if name.partition(".")[0] in theirs:
                del sys.modules[name]
        for folder in folders:
            sys.path_importer_cache.pop(folder, None)
        sys.modules.update(modules)
        sys.path[:], (sys.argv, sys.dont_write_bytecode) = path, others


def _folders_of(module: object) -> set[str]:
    """Where a module or package would be found on the import path, and a package's own folder."""
    spec = getattr(module, "__dict__", {}).get("__spec__")
    own = getattr(spec, "submodule_search_locations", None)
    places = own if isinstance(own, list) else [getattr(spec, "origin", None) or ""]
    return {*places, *map(os.path.dirname, places)}
