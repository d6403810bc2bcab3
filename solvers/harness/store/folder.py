"""A result folder: a manifest, and a log to which each run is added as it ends.

docs/method.md describes the format. Whenever the writer dies, the folder can be resumed: the
manifest is replaced in one step, and a torn last line of the log is dropped.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import FileIO
from pathlib import Path

from filelock import FileLock, Timeout

from solvers.errors import UsageError
from solvers.harness.run import Run, RunKey, key_of, run_from_json, run_to_json
from solvers.harness.store.manifest import FORMAT, PRODUCT, Manifest

MANIFEST, LOG = "manifest.json", "runs.jsonl"
OWN_PREFIX = ".sudoku-solvers-"  # the lock, and files being written
LITTER = (OWN_PREFIX, ".DS_Store", "Thumbs.db")


@dataclass
class Store:
    """A folder that is open for writing, with the runs it held."""

    folder: Path
    manifest: Manifest
    runs: list[Run]
    log: FileIO

    def add(self, run: Run) -> None:
        line = json.dumps(run_to_json(run)).encode() + b"\n"
        with writing(self.folder / LOG):
            while line:  # a nearly full disk takes only a part
                line = line[self.log.write(line) :]

    def save_manifest(self) -> None:
        _save(self.folder, self.manifest)


@contextmanager
def open_store(folder: Path, manifest: Manifest) -> Iterator[Store]:
    """Start a comparison in a folder, or resume the same one."""
    _check(folder, manifest)  # before the lock, which is itself a file
    lock = FileLock(folder / f"{OWN_PREFIX}lock", timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise UsageError(f"{folder}: another comparison is writing to this folder") from None
    try:
        stored = _check(folder, manifest)
        runs, length = _read_log(folder, stored) if stored else ([], 0)
        if not stored:
            _save(folder, manifest)
        with writing(folder / LOG):
            log = FileIO(folder / LOG, "ab")
        with log:
            if log.tell() > length:
                log.truncate(length)
            yield Store(folder, stored or manifest, runs, log)
    finally:
        lock.release()


def load(folder: Path) -> tuple[Manifest, list[Run]]:
    if not (manifest := _read_manifest(folder)):
        raise UsageError(f"{folder}: no comparison is stored here; `compare --out` makes one")
    return manifest, _read_log(folder, manifest)[0]


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        advice = "finished runs are kept, and the same command goes on from there"
        raise UsageError(f"cannot write {path}: {error.strerror or error}; {advice}") from None


def replace_file(path: Path, content: str | bytes) -> None:
    """Write a file whole or not at all."""
    data = content if isinstance(content, bytes) else content.encode(errors="backslashreplace")
    draft = path.with_name(f"{OWN_PREFIX}{os.getpid()}.tmp")
    try:
        with writing(path):
            path.parent.mkdir(exist_ok=True)
            draft.write_bytes(data)
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def _save(folder: Path, manifest: Manifest) -> None:
    replace_file(folder / MANIFEST, json.dumps(manifest.to_json(), indent=1) + "\n")


def _check(folder: Path, manifest: Manifest) -> Manifest | None:
    """The stored manifest if it is of this comparison, or None if the folder is free."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: this is a file, and --out takes a folder")
    held = sorted(path.name for path in folder.glob("*") if not path.name.startswith(LITTER))
    stored = _read_manifest(folder)
    if held and not stored:
        raise UsageError(f"{folder}: it holds something else ({held[0]}); choose an empty folder")
    if stored and (difference := stored.difference(manifest)):
        raise UsageError(f"{folder}: it holds a different comparison: {difference}")
    return stored


def _read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    if not path.is_file():
        return None
    text = path.read_bytes()
    if PRODUCT.encode() not in text:
        return None
    try:
        data = json.loads(text)
        if not isinstance(data, dict) or data.get("product") != PRODUCT:
            return None
        if data["format"] == FORMAT:
            return Manifest.from_json(data)
    except (KeyError, TypeError, ValueError) as error:
        raise UsageError(f"{path}: the manifest is damaged ({error!r})") from None
    raise UsageError(f"{path}: format {data['format']} needs a newer {PRODUCT} than this one")


def _read_log(folder: Path, manifest: Manifest) -> tuple[list[Run], int]:
    """The runs, and the bytes that they take up."""
    runs: dict[RunKey, Run] = {}
    length, names = 0, {puzzle.name for puzzle in manifest.puzzles}
    variants, repeats = range(manifest.settings.shuffle or 1), range(manifest.settings.repeat)
    with suppress(FileNotFoundError), open(folder / LOG, "rb") as log:
        for number, line in enumerate(log, 1):
            if not line.endswith(b"\n"):
                break
            try:
                run = run_from_json(json.loads(line))
                planned = run.solver in manifest.solvers and run.puzzle in names
                if not (planned and run.variant in variants and run.repeat in repeats):
                    raise ValueError("it is not of this comparison")
                if runs.setdefault(key_of(run), run) is not run:
                    raise ValueError("it is stored twice")
            except (KeyError, TypeError, ValueError) as error:
                cause = f"not a usable run ({error}); delete the line to have it run again"
                raise UsageError(f"{folder / LOG}, line {number}: {cause}") from None
            length += len(line)
    return list(runs.values()), length
