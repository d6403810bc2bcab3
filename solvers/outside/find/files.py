"""Decide which files belong to a submission."""

import os
from collections.abc import Iterator
from pathlib import Path

from solvers._platform import is_litter
from solvers.outside.run.modules import Submission
from solvers.outside.source import strings_in, tree_of, with_helpers


def visible(folder: Path) -> list[Path]:
    hidden = (".", "__")
    return sorted(
        p for p in folder.glob("*") if not (p.name.startswith(hidden) or is_litter(p.name))
    )


def lone_file(file: Path, *, shared: bool) -> Submission:
    """With the modules beside it that it imports, and the data files that they name."""
    folder = file.parent.absolute()
    sources = sorted(with_helpers(folder / file.name))
    texts = [text for tree in filter(None, map(tree_of, sources)) for text in strings_in(tree)]
    data = [
        Path(text)
        for text in texts
        if os.path.isfile(folder / text) and not Path(text).anchor and ".." not in Path(text).parts
    ]
    files = dict.fromkeys([Path(file.name), *(each.relative_to(folder) for each in sources), *data])
    return Submission(folder, tuple(files), in_place=not shared, shared=shared)


def subfolder(folder: Path) -> Submission:
    while [path.is_dir() for path in visible(folder)] == [True]:
        folder = visible(folder)[0]  # an archive that unpacked into a folder of its own
    files = sorted(_files_under(folder), key=lambda file: (len(file.parts), file))
    return Submission(folder.absolute(), tuple(files), in_place=False)


def _files_under(folder: Path) -> Iterator[Path]:
    for root, folders, files in os.walk(folder):
        folders[:] = [
            name
            for name in folders
            if not name.startswith((".", "__", "node_modules"))
            and not Path(root, name, "pyvenv.cfg").exists()
        ]
        yield from (Path(root, name).relative_to(folder) for name in files if name[0] != ".")
