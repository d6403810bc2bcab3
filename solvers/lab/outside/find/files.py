"""Decide which files belong to a submission."""

import os
from collections.abc import Iterator
from pathlib import Path

from solvers.lab.outside.run.modules import Submission
from solvers.lab.outside.source import strings_in, tree_of, with_helpers
from solvers.lab.outside.ways import SUFFIXES
from solvers.sudoku.formats.litter import is_litter


def visible(folder: Path) -> list[Path]:
    hidden = (".", "__")
    return sorted(
        p for p in folder.glob("*") if not (p.name.startswith(hidden) or is_litter(p.name))
    )


def lone_file(file: Path, *, shared: bool) -> Submission:
    """With the modules beside it that it imports, and the data files that they name.

    In a `shared` folder, every other solver's file and every subfolder is somebody else's.
    """
    folder = file.parent.absolute()
    paths = [folder / file.name] if shared else sorted(with_helpers(folder / file.name))
    texts = [text for tree in filter(None, map(tree_of, paths)) for text in strings_in(tree)]
    named = [Path(text) for text in texts if os.path.isfile(folder / text)]
    data = [path for path in named if not path.anchor and ".." not in path.parts]
    if shared:
        data = [path for path in data if len(path.parts) == 1 and path.suffix not in SUFFIXES]
    sources = dict.fromkeys([Path(file.name), *(each.relative_to(folder) for each in paths)])
    return Submission(folder, tuple(sources), tuple(data), in_place=not shared, shared=shared)


def subfolder(folder: Path) -> Submission:
    home = folder.resolve()
    while [path.is_dir() for path in visible(folder)] == [True]:
        folder = visible(folder)[0]  # an archive that unpacked into a folder of its own
    files = sorted(_files_under(folder), key=lambda file: (len(file.parts), file))
    # A link that leads out of the folder is not the author's own work.
    files = [file for file in files if (folder / file).resolve().is_relative_to(home)]
    sources = tuple(file for file in files if file.suffix in SUFFIXES)
    data = tuple(file for file in files if file.suffix not in SUFFIXES)
    return Submission(folder.absolute(), sources, data, in_place=False)


def _files_under(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__", "node_modules"))
            and not Path(root, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(root, name).relative_to(folder) for name in files if name[0] != ".")
