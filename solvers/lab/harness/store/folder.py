"""A result folder: a manifest, and a log to which each run is added as it ends.

docs/method.md describes the format. Whenever the writer dies, the folder can be resumed: the
manifest is replaced in one step, and a torn last line of the log is dropped.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from io import FileIO
from pathlib import Path

from filelock import FileLock, Timeout

from solvers.core.monitor import COUNTERS, check_counters
from solvers.errors import UsageError, warn
from solvers.lab.harness.judge import cross_examine
from solvers.lab.harness.run import FAILED, Run, RunKey, key_of, run_to_json
from solvers.lab.harness.store.files import OWN_PREFIX, store_file, writing
from solvers.lab.harness.store.manifest import FORMAT, PRODUCT, Manifest
from solvers.lab.harness.store.migration import upgraded
from solvers.lab.harness.store.views import spare_name
from solvers.lab.harness.validation import MALFORMED, check_amounts, checked
from solvers.sudoku.formats.litter import is_litter

MANIFEST, LOG = "manifest.json", "runs.jsonl"


@dataclass
class Store:
    """A folder that is open for writing, with the runs it held."""

    folder: Path
    manifest: Manifest
    runs: list[Run]
    log: FileIO

    def add(self, run: Run) -> None:
        line = _line(run)
        with writing(self.folder / LOG):
            while line:  # a nearly full disk takes only a part
                line = line[self.log.write(line) :]

    def save_manifest(self) -> None:
        _save(self.folder, self.manifest)


@contextmanager
def open_store(folder: Path, manifest: Manifest, *, retry: bool = False) -> Iterator[Store]:
    """Start a comparison in a folder, or resume the same one; with `retry`, its failed runs too."""
    _check(folder, manifest)  # before the lock, which is itself a file
    lock = FileLock(folder / f"{OWN_PREFIX}lock", timeout=0)
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except Timeout:
            raise UsageError(f"{folder}: another comparison is writing to this folder") from None
    try:
        runs: list[Run] = []
        if stored := _check(folder, manifest):
            manifest, runs = _resumed(folder, stored, manifest, retry)
        if len(runs) < manifest.planned_runs:  # a finished folder stays in the format that it has
            _save(folder, manifest)
        with writing(folder / LOG):
            log = FileIO(folder / LOG, "ab")
        with log:
            yield Store(folder, manifest, runs, log)
    finally:
        lock.release()


def load(folder: Path) -> tuple[Manifest, list[Run]]:
    if not (manifest := _read_manifest(folder)):
        raise UsageError(f"{folder}: no comparison is stored here; `compare --out` makes one")
    return manifest, _read_log(folder, manifest)[0]


def _resumed(
    folder: Path, stored: Manifest, manifest: Manifest, retry: bool
) -> tuple[Manifest, list[Run]]:
    """Drop the runs that are to be done again. A solver that has no other may have changed."""
    runs, length = _read_log(folder, stored)
    changed = stored.changed_solvers(manifest)
    edited = changed.keys() - manifest.built_in
    kept, dropped = list[Run](), list[Run]()
    for run, judged in zip(runs, cross_examine(runs), strict=True):
        is_retried = retry and (judged.verdict in FAILED or run.solver in edited)
        (dropped if is_retried or run.stage == "loading" else kept).append(run)
    begun = {run.solver for run in kept}
    for name in sorted(begun & changed.keys()):
        _refuse(folder, changed[name], "give --retry to run it afresh" if name in edited else "")
    late = {*stored.late, *edited, *(manifest.solvers.keys() - stored.solvers.keys())}
    if retry and dropped:
        late.update(retried := sorted({run.solver for run in dropped}))
        store_file(aside := spare_name(folder / LOG), b"".join(map(_line, dropped)))
        warn(
            f"Doing again {len(dropped):,} runs of {', '.join(retried)}. They are kept in {aside}."
        )
    if dropped:
        store_file(folder / LOG, b"".join(map(_line, kept)))
    elif (folder / LOG).exists() and (folder / LOG).stat().st_size > length:
        with writing(folder / LOG):
            os.truncate(folder / LOG, length)
    return replace(
        manifest,
        solvers=stored.solvers | manifest.solvers,  # in the stored order
        environments=stored.environments,
        ways={name: way for name, way in stored.ways.items() if name in begun},
        late=sorted(late) if kept else [],
    ), kept


def _refuse(folder: Path, difference: str | None, advice: str = "") -> None:
    if difference:
        advice = advice or "undo that, or choose another folder"
        raise UsageError(f"{folder}: it holds a different comparison: {difference}; {advice}")


def _line(run: Run) -> bytes:
    return json.dumps(run_to_json(run)).encode() + b"\n"


def _run_from(line: bytes) -> Run:
    data = upgraded(json.loads(line))
    # Apart from the rest, since a solver may count in fractions.
    check_counters(counters := {name: data.pop(name, None) for name in COUNTERS})
    run = replace(checked(data, Run), **counters)
    check_amounts(run.seconds, run.megabytes)
    check_amounts(run.build_seconds or 0, None)
    return run


def _save(folder: Path, manifest: Manifest) -> None:
    store_file(folder / MANIFEST, json.dumps(manifest.to_json(), indent=1) + "\n")


def _check(folder: Path, manifest: Manifest) -> Manifest | None:
    """The stored manifest if it is of this comparison, or None if the folder is free."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder}: this is a file, and --out takes a folder")
    names = sorted(path.name for path in folder.glob("*"))
    held = [name for name in names if not (name.startswith(OWN_PREFIX) or is_litter(name))]
    stored = _read_manifest(folder)
    if held and not stored:
        raise UsageError(f"{folder}: it holds something else ({held[0]}); choose an empty folder")
    if stored:
        _refuse(folder, stored.difference(manifest))
    return stored


def _read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    if not path.is_file():
        return None
    text = path.read_bytes()
    if not text.strip() and (folder / LOG).exists():
        raise UsageError(f"{path}: the manifest is damaged (the file is empty)")
    if PRODUCT.encode() not in text:
        return None
    try:
        data = json.loads(text)
        if not isinstance(data, dict) or data.get("product") != PRODUCT:
            return None
        if checked(data["format"], int) <= FORMAT:
            return Manifest.from_json(data)
    except MALFORMED as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else error
        raise UsageError(f"{path}: the manifest is damaged ({cause})") from None
    raise UsageError(f"{path}: format {data['format']} needs a newer {PRODUCT} than this one")


def _read_log(folder: Path, manifest: Manifest) -> tuple[list[Run], int]:
    """The runs, and the bytes that they take up."""
    runs: dict[RunKey, Run] = {}
    length, cells = 0, {each.name: len(each.problem.line()) for each in manifest.instances}
    objectives = manifest.objectives
    variants, repeats = range(manifest.settings.shuffle or 1), range(manifest.settings.repeat)
    with suppress(FileNotFoundError), open(folder / LOG, "rb") as log:
        for number, line in enumerate(log, 1):
            if not line.endswith(b"\n"):
                break
            try:
                run = _run_from(line)
                planned = run.solver in manifest.solvers and cells.get(run.puzzle) == len(run.grid)
                if not (planned and run.variant in variants and run.repeat in repeats):
                    raise ValueError("it is not of this comparison")
                last = run.improvements[-1][1] if run.improvements else None
                has_value = run.improvements or run.lost_objective is not None
                if run.objective != last or (has_value and run.puzzle not in objectives):
                    raise ValueError("its objective does not fit its improvements, or its problem")
                if runs.setdefault(key_of(run), run) is not run:
                    raise ValueError("it is stored twice")
            except MALFORMED as error:
                cause = f"not a usable run ({error}); delete the line to have it run again"
                raise UsageError(f"{folder / LOG}, line {number}: {cause}") from None
            length += len(line)
    return list(runs.values()), length
