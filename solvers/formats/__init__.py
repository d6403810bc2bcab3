"""Text and files to puzzles. docs/formats.md says what is read; `scanner` says how."""

from solvers.formats.puzzles import Puzzle
from solvers.formats.reading import as_grid, parse, read_puzzles

__all__ = ["Puzzle", "as_grid", "parse", "read_puzzles"]
