"""Replace the tables and pages that we wrote, and lose nothing that a person put there."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from solvers.errors import warn
from solvers.lab.harness.store.files import OWN_PREFIX, as_bytes, real_file, replace_file
from solvers.lab.harness.store.fingerprints import fingerprint

RECORD = f"{OWN_PREFIX}views.json"  # the fingerprint of each file as we last wrote it


class Views:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kept: list[Path] = []  # the new names of the files that were not ours

    def replace(self, name: str, content: str | bytes) -> None:
        path, new = self.folder / name, fingerprint([as_bytes(content)])
        target, spare = real_file(path), None
        expendable = (new, self._written().get(name), fingerprint([b""]))
        if target and target.exists() and fingerprint([target]) not in expendable:
            spare = spare_name(target)
        path.parent.mkdir(parents=True, exist_ok=True)
        replace_file(path, content, keep_as=spare)
        if spare:
            self.kept.append(spare)
        with suppress(OSError):  # in a shared folder, it may be another user's
            replace_file(self.folder / RECORD, json.dumps(self._written() | {name: new}))

    def _written(self) -> dict[str, str]:
        """Read each time, since another command may be writing to the same folder."""
        try:
            return dict(json.loads((self.folder / RECORD).read_bytes()))
        except (OSError, ValueError, TypeError):  # without it, all that differs is kept
            return {}


@contextmanager
def open_views(folder: Path) -> Iterator[Views]:
    """However the writing ends, the user is told what was kept."""
    views = Views(folder)
    try:
        yield views
    finally:
        if views.kept:
            names = ", ".join(_name_in(folder.resolve(), path) for path in views.kept)
            warn(f"Files that may have been edited are kept in {folder} as {names}.")


def spare_name(path: Path) -> Path:
    endings = (".kept" if number == 1 else f".kept-{number}" for number in count(1))
    names = (path.with_stem(path.stem + ending) for ending in endings)
    return next(name for name in names if not name.exists())


def _name_in(folder: Path, path: Path) -> str:
    """A link's target may be outside the folder."""
    return (path.relative_to(folder) if path.is_relative_to(folder) else path).as_posix()
