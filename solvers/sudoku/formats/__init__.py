"""Text and files to puzzles. docs/formats.md says what is read; `scanner` says how."""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["Puzzle", "as_grid", "parse", "read_puzzles"]

if TYPE_CHECKING:
    from solvers.sudoku.formats.puzzles import Puzzle
    from solvers.sudoku.formats.reading import as_grid, parse, read_puzzles
else:

    def __getattr__(name: str) -> object:
        """On first use: a worker needs only `symbols`, and a trial waits for it to start."""
        if name not in __all__:
            raise AttributeError(f"module 'solvers.sudoku.formats' has no attribute {name!r}")
        globals()[name] = getattr(import_module("solvers.sudoku.formats.reading"), name)
        return globals()[name]
