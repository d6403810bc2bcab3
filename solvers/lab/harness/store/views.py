"""Replace the tables and pages of a result folder, and lose nothing that a person put there."""

import json
from contextlib import suppress
from itertools import count
from pathlib import Path

from solvers.lab.harness.store.files import OWN_PREFIX, as_bytes, store_file, writing
from solvers.lab.harness.store.fingerprints import fingerprint

RECORD = f"{OWN_PREFIX}views.json"  # the fingerprint of each file as we last wrote it


class Views:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.kept: list[str] = []  # the new names of the files that were not ours
        self.written: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError):  # without it, all that differs is kept
            self.written = dict(json.loads((folder / RECORD).read_bytes()))

    def replace(self, name: str, content: str | bytes) -> None:
        path, new = self.folder / name, fingerprint([as_bytes(content)])
        if path.is_file() and fingerprint([path]) not in (new, self.written.get(name)):
            self._keep(path)
        store_file(path, content)
        self.written[name] = new

    def close(self) -> None:
        store_file(self.folder / RECORD, json.dumps(self.written))

    def _keep(self, path: Path) -> None:
        endings = (".kept" if number == 1 else f".kept-{number}" for number in count(1))
        names = (path.with_stem(path.stem + ending) for ending in endings)
        free = next(name for name in names if not name.exists())
        with writing(path):
            path.rename(free)
        self.kept.append(free.relative_to(self.folder).as_posix())
