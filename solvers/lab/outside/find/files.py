"""Decide which files belong to a submission."""

import os
from collections.abc import Iterator
from pathlib import Path

from solvers.lab.outside.run.modules import Submission
from solvers.lab.outside.source import named_in, strings_in, tree_of, with_helpers
from solvers.lab.outside.ways import SUFFIXES
from solvers.sudoku.formats.litter import is_litter


def visible(folder: Path) -> list[Path]:
    hidden = (".", "__")
    return sorted(
        p for p in folder.glob("*") if not (p.name.startswith(hidden) or is_litter(p.name))
    )


def lone_file(file: Path) -> Submission:
    """With the modules that it imports, and the data files that those or itself name."""
    folder = file.parent.absolute()
    code = dict.fromkeys([folder / file.name, *sorted(with_helpers(folder / file.name))])
    named = set[Path]()
    for path in code:
        texts = strings_in(tree) if (tree := tree_of(path)) else []
        places = {folder, path.parent}
        places |= set(filter(os.path.isdir, named_in(places, texts)))  # as in join("data", "a.txt")
        named.update(filter(os.path.isfile, named_in(places, texts)))
    # A solver's file that is only named may be a classmate's.
    sources = tuple(path.relative_to(folder) for path in code if path.suffix in SUFFIXES)
    data = (
        path.relative_to(folder) for path in (*code, *sorted(named)) if path.suffix not in SUFFIXES
    )
    return Submission(folder, sources, tuple(data))


def file_in_class(file: Path) -> Submission:
    """Everything beside it may be a classmate's, or the grader's."""
    return Submission(file.parent.absolute(), (Path(file.name),), (), shared=True)


def subfolder(folder: Path) -> Submission:
    home = folder.resolve()
    while [path.is_dir() and not path.is_symlink() for path in visible(folder)] == [True]:
        folder = visible(folder)[0]  # an archive that unpacked into a folder of its own
    files = sorted(_files_under(folder), key=lambda file: (len(file.parts), file))
    files = [file for file in files if os.path.isfile(folder / file)]  # no pipe, no broken link
    # A link that leads out of the folder is not the author's own work.
    files = [file for file in files if (folder / file).resolve().is_relative_to(home)]
    sources = tuple(file for file in files if file.suffix in SUFFIXES)
    data = tuple(file for file in files if file.suffix not in SUFFIXES)
    return Submission(folder.absolute(), sources, data)


def _files_under(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__", "node_modules"))
            and not Path(root, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(root, name).relative_to(folder) for name in files if name[0] != ".")
