"""Pyodide is CPython compiled for the browser. npm has it, and so has its makers' CDN."""

import subprocess
import tarfile
from pathlib import Path
from shutil import which
from tempfile import TemporaryDirectory

from platformdirs import user_cache_path

from solvers.errors import UsageError, warn

VERSION = "314.0.8"
CDN = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
FILES = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


def archive() -> Path:
    return user_cache_path("sudoku-solvers") / f"pyodide-{VERSION}.tgz"


def pyodide_files() -> dict[str, bytes]:
    """Empty if it cannot be fetched. The page then loads it from the CDN."""
    if not archive().exists() and (cause := _fetch()):
        warn(f"The page will need the network, to load Python from {CDN}, since {cause}.")
        return {}
    try:
        with tarfile.open(archive()) as package:
            found = {
                Path(each.name).name: file.read()
                for each in package
                if (file := package.extractfile(each))
            }
        return {name: found[name] for name in FILES}
    except (tarfile.TarError, EOFError, KeyError):
        raise UsageError(f"{archive()} is damaged: delete it, and it is fetched again") from None


def _fetch() -> str | None:
    """Return why it failed, if it did."""
    if not (npm := which("npm")):
        return "npm is not on PATH"
    warn(f"Fetching Pyodide {VERSION} with npm, once...")
    command = [npm, "pack", f"pyodide@{VERSION}", "--fetch-retries=0", "--fetch-timeout=120000"]
    try:
        archive().parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=archive().parent) as scratch:
            done = subprocess.run(command, cwd=scratch, capture_output=True, errors="replace")
            if done.returncode:
                return "npm failed: " + done.stderr.strip().partition("\n")[0]
            Path(scratch, archive().name).replace(archive())
    except OSError as error:
        return f"it cannot be kept in {archive().parent}: {error.strerror}"
    return None
