"""Run the `minizinc` program, and read its answers as they come."""

import atexit
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import psutil

from solvers.core.monitor import Monitor
from solvers.core.threads import HeldCtrlC, interruptibly
from solvers.errors import GaveUp, UsageError, choices, program_hint
from solvers.model import rows
from solvers.model.texts.minizinc import LARGEST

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
    """A MIP engine works in floating point, and rounds."""
    return rows.LARGEST if "mip" in _engines()[engine].get("tags", ()) else LARGEST


def engine_flags(engine: str) -> list[str]:
    if engine not in _engines():
        raise UsageError(f"MiniZinc has no engine {engine!r}: {choices(engine, _engines())}")
    known = _engines()[engine]
    # Gecode 6.2's own library is too old for this MiniZinc, so a small one of ours stands in.
    ours = Path(__file__).parent / f"{engine}-{known['version'][:3]}" / "solver.msc"
    return ["--solver", str(ours) if ours.exists() else known["id"]]


def library_folder() -> Path:
    """Where MiniZinc keeps each engine's own definitions, such as gecode/gecode.mzn."""
    return Path(json.loads(subprocess.check_output([_program(), "--config-dirs"]))["mznStdlibDir"])


def solutions_of(
    engine: str,
    text: str,
    monitor: Monitor,
    more: Sequence[str] = (),
    name: str = "model.mzn",
    on_warning: Callable[[str], object] = lambda warning: None,
    optimises: bool = False,
) -> Iterator[Message]:
    """The variables of each solution. The engine's counters and its time go to the monitor."""
    wanted = monitor.max_solutions if (monitor.max_solutions or 0) < 2**31 else None
    flags = [*engine_flags(engine), *more, "--statistics", "--output-mode", "json"]
    known = _engines()[engine]["stdFlags"]
    stops_by_itself = wanted == 1 or (wanted is not None and "-n" in known)
    if optimises:
        if "-a" in known or "-i" in known:
            flags.append("--intermediate")
        elif left := monitor.remaining:  # it tells only of its last solution, so end it in time
            flags += ["--time-limit", str(1 + int(1000 * min(0.8 * left, 1e6)))]
        if _engines()[engine]["id"].startswith("org.minizinc.mip."):
            flags += ["--relGap", "0"]  # or it may call a nearly best solution optimal
    elif wanted != 1 and stops_by_itself:
        flags += ["-n", str(wanted)]
    elif wanted != 1 and "-a" in known:
        flags.append("-a")
    found, last, status = 0, [], None
    monitor.report(nodes=0, dead_ends=0)  # MiniZinc may settle it without the engine
    with closing(messages(flags, text, monitor, name)) as stream:
        for message in stream:
            if message["type"] == "solution" and (found := found + 1) == wanted and stops_by_itself:
                last = [message["output"]["json"]]  # its counters are still to come
            elif message["type"] == "solution" and not last:
                yield message["output"]["json"]
            elif message["type"] == "status":
                status = message["status"]
            elif message["type"] == "warning" and message.get("stack"):  # about a line of the model
                on_warning(_in_words(message, name))
            elif "solveTime" in (counted := message.get("statistics", {})):
                monitor.report(nodes=counted.get("nodes"), dead_ends=counted.get("failures"))
                monitor.built(searched=counted["solveTime"])
    if found and not (optimises or stops_by_itself or "-a" in known):
        raise GaveUp(f"the engine {engine} cannot list further solutions")
    if not (last or status in ("ALL_SOLUTIONS", "UNSATISFIABLE", "OPTIMAL_SOLUTION")):
        raise GaveUp(f"MiniZinc ended with the status {status or 'UNKNOWN'}")
    yield from last


def messages(
    flags: Sequence[str], text: str, monitor: Monitor, name: str
) -> Generator[Message, None, None]:
    """However this ends, no process and no file is left."""
    held = HeldCtrlC(monitor.check)
    yield from held.over(_messages(flags, text, held.check, name))


def _messages(
    flags: Sequence[str], text: str, check: Callable[[], None], name: str
) -> Generator[Message, None, None]:
    with tempfile.TemporaryDirectory(prefix="sudoku-solvers-") as folder:
        Path(folder, name).write_text(text, encoding="utf-8")
        with (
            open(Path(folder, "errors.txt"), "w+b") as errors,  # a model's `trace` goes there too
            subprocess.Popen(
                [_program(), "--json-stream", *flags, os.path.join(folder, name)],
                env=os.environ | dict.fromkeys(("TMPDIR", "TMP"), folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                start_new_session=True,  # if it were killed along with us, its engine would live on
            ) as process,
            _guarded(process, folder),
        ):
            assert process.stdout
            atexit.register(end := partial(_end, process))  # for an iterator that is left open
            try:
                while line := interruptibly(process.stdout.readline, end, check):
                    if not line.startswith(b"{"):
                        continue
                    if (message := json.loads(line))["type"] == "error":
                        raise ModelError(_in_words(message, name))
                    yield message
                if process.wait():
                    errors.seek(max(0, errors.seek(0, os.SEEK_END) - 1000))
                    cause = errors.read().decode(errors="replace").strip()
                    raise ModelError(f"MiniZinc failed: {cause}")
            finally:
                atexit.unregister(end)
                end()


@contextmanager
def _guarded(process: subprocess.Popen[bytes], folder: str) -> Iterator[None]:
    """A shell waits on a pipe, which closes if we are killed, and then clears up for us."""
    if sys.platform == "win32":
        yield
        return
    script = 'read all_is_well || { kill "$0"; sleep 1; rm -rf "$1"; }'
    with subprocess.Popen(
        ["/bin/sh", "-c", script, str(process.pid), folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        try:
            yield
        finally:
            guard.kill()


def _in_words(message: Message, name: str) -> str:
    """An error or a warning, at the innermost place in the model itself if it names one."""
    stack = message.get("stack", [])
    places = [at for each in (*stack, message) if (at := each.get("location"))]
    own = [at for at in places if os.path.basename(at["filename"] or "") == name]
    place = ""
    for at in (own or places)[-1:]:
        place = f"{os.path.basename(at['filename'] or '')}, line {at['firstLine']}: "
    loops = ", ".join(each["description"] for each in stack if each.get("isCompIter"))
    text = " ".join(message.get("message", "").split()) + (f", with {loops}" if loops else "")
    return f"{place}{message.get('what', message['type'])}: {text}"


def _end(process: subprocess.Popen[bytes]) -> None:
    """The engine has a process group of its own, and would outlive MiniZinc."""
    if process.poll() is not None:
        return
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        parent.suspend()  # so that it starts no other
        try:
            for child in parent.children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    child.kill()
            parent.kill()
        except (PermissionError, psutil.AccessDenied):  # a confined worker cannot list processes
            parent.resume()
    process.terminate()  # at this, MiniZinc ends its engine by itself
