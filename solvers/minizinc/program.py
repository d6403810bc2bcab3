"""Run the `minizinc` program, and read its answers as they come."""

import atexit
import json
import os
import shutil
import subprocess
import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import psutil

from solvers._threads import interruptibly
from solvers.errors import GaveUp, UsageError, choices, program_hint
from solvers.model import rows
from solvers.monitor import Monitor

Message = dict[str, Any]


class ModelError(UsageError):
    """MiniZinc refused a model, in its own words."""


@cache
def _engines() -> dict[str, Message]:
    """By the last part of their ids. MiniZinc also lists some that it lacks, with no version."""
    known = json.loads(subprocess.check_output([_program(), "--solvers-json"]))
    usable = [each for each in known if each["version"][:1].isdigit()]
    return {e["id"].rpartition(".")[2]: e for e in usable if not e.get("isGUIApplication")}


def _program() -> str:
    if not (found := shutil.which("minizinc")):
        raise UsageError(f"minizinc is not installed: {program_hint('minizinc')}")
    return found


def version() -> str:
    own = subprocess.check_output([_program(), "--version"], text=True).splitlines()[0].split()[-1]
    engines = (f"{each['name']} {each['version']}" for each in _engines().values())
    return f"{own} ({', '.join(engines)})"


def largest_number(engine: str) -> int:
    """Gecode's integers have 32 bits. A MIP engine works in floating point, and rounds."""
    return rows.LARGEST if "mip" in _engines()[engine].get("tags", ()) else 2**31 - 2


def engine_flags(engine: str) -> list[str]:
    if engine not in _engines():
        raise UsageError(f"MiniZinc has no engine {engine!r}: {choices(engine, _engines())}")
    known = _engines()[engine]
    # Gecode 6.2's own library is too old for this MiniZinc, so a small one of ours stands in.
    ours = Path(__file__).parent / f"{engine}-{known['version'][:3]}" / "solver.msc"
    return ["--solver", str(ours) if ours.exists() else known["id"]]


def solutions_of(
    engine: str, text: str, monitor: Monitor, more: Sequence[str] = (), name: str = "model.mzn"
) -> Iterator[Message]:
    """The variables of each solution. The engine's counters and its time go to the monitor."""
    wanted = monitor.max_solutions if (monitor.max_solutions or 0) < 2**31 else None
    flags = [*engine_flags(engine), *more, "--statistics", "--output-mode", "json"]
    flags += ["-a"] if wanted is None else ["-n", str(wanted)] * (wanted > 1)
    found, last, status = 0, [], None
    monitor.report(nodes=0, dead_ends=0)  # MiniZinc may settle it without the engine
    with closing(messages(flags, text, monitor, name)) as stream:
        for message in stream:
            if message["type"] == "solution" and (found := found + 1) == wanted:
                last = [message["output"]["json"]]  # its counters are still to come
            elif message["type"] == "solution" and not last:
                yield message["output"]["json"]
            elif message["type"] == "status":
                status = message["status"]
            elif "solveTime" in (counted := message.get("statistics", {})):
                monitor.report(nodes=counted.get("nodes"), dead_ends=counted.get("failures"))
                monitor.built(searched=counted["solveTime"])
    if not (last or status in ("ALL_SOLUTIONS", "UNSATISFIABLE", "OPTIMAL_SOLUTION")):
        raise GaveUp(f"MiniZinc ended with the status {status or 'UNKNOWN'}")
    yield from last


def messages(
    flags: Sequence[str], text: str, monitor: Monitor, name: str
) -> Generator[Message, None, None]:
    """However this ends, no process and no file is left."""
    with tempfile.TemporaryDirectory(prefix="sudoku-solvers-") as folder:
        Path(folder, name).write_text(text, encoding="utf-8")
        with subprocess.Popen(
            [_program(), "--json-stream", *flags, os.path.join(folder, name)],
            env=os.environ | dict.fromkeys(("TMPDIR", "TMP"), folder),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process:
            assert process.stdout
            atexit.register(end := partial(_end, process))  # for an iterator that is left open
            other = b""
            try:
                while line := interruptibly(process.stdout.readline, end, monitor.check):
                    if not line.startswith(b"{"):
                        other = (other + line)[-1000:]
                    elif (message := json.loads(line))["type"] == "error":
                        raise ModelError(_in_words(message))
                    else:
                        yield message
                if process.wait():
                    raise ModelError(f"MiniZinc failed: {other.decode(errors='replace').strip()}")
            finally:
                atexit.unregister(end)
                end()


def _in_words(error: Message) -> str:
    at = error.get("location") or {}
    file = os.path.basename(at.get("filename") or "")
    place = f"{file}, line {at['firstLine']}: " if file else ""
    return f"{place}{error.get('what', 'error')}: {error.get('message', '')}"


def _end(process: subprocess.Popen[bytes]) -> None:
    """The engine has a process group of its own, and would outlive MiniZinc."""
    if process.poll() is None:
        with suppress(psutil.Error):
            (parent := psutil.Process(process.pid)).suspend()  # so that it starts no other
            for child in parent.children(recursive=True):
                child.kill()
        process.kill()
