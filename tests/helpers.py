import json
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from random import Random

import psutil
import pytest
from hypothesis import strategies as st

from solvers import Grid, ModelSolver, get_solver, parse
from solvers.lab.harness.workers.confinement import lack
from solvers.lab.puzzles.sources import Reader
from solvers.registry import BUILT_IN, class_of, install_hint

ROOT = Path(__file__).parent.parent
CASES = json.loads((ROOT / "tests" / "cases.json").read_text())
WORKED = parse(CASES[0]["cells"])
WORKED_SOLUTION = parse(CASES[0]["solution"])
UNSOLVABLE = parse(CASES[9]["cells"])
SEVERAL = parse(CASES[12]["cells"])
CLASHING = parse(CASES[5]["cells"])
SEVENTEEN = parse(CASES[15]["cells"])
COMMAND = [sys.executable, "-m", "solvers"]
INSTALLED = [name for name in BUILT_IN if not install_hint(name)]
COMPLETE = [name for name in INSTALLED if name != "min-conflicts"]
MODEL_SOLVERS = [name for name in COMPLETE if issubclass(class_of(name), ModelSolver)]
# Each value of each option that is not its default, and the solver that may give up.
VARIED = [
    f"{name}:{key}={word}" + ":forward" * (key == "backjump")
    for name in INSTALLED
    for key, option in getattr(class_of(name), "OPTIONS", {}).items()
    for word in (option.words[1:] if option.words else [option.number // 2 + 1])
] + ["cp-sat:num_workers=2"]

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals")
can_confine = pytest.mark.skipif(bool(lack()), reason="this system cannot confine a process")


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"no {program} on PATH")


def grids(name, limit=None):
    return [instance.problem for instance in Reader(limit=limit).read(name)]


def fault(puzzle, answer, like):
    """The judge's check, on two lines of text."""
    return like.with_cells(like.values_in(puzzle)).fault(like.values_in(answer))


def python(code, *arguments, **options):
    return subprocess.run(
        [sys.executable, "-c", code, *arguments],
        capture_output=True,
        text=True,
        timeout=120,
        **{"cwd": ROOT, **options},
    )


def on_a_full_disk(arguments, room):
    """Run the command where no file can grow past `room` bytes."""
    import resource

    return subprocess.run(
        [*COMMAND, *arguments],
        cwd=ROOT,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_all_end(processes):
    wait_until(lambda: not any(map(is_running, processes)), seconds=10)


def our_workers():
    found = []
    for child in filter(is_running, psutil.Process().children()):
        with suppress(psutil.NoSuchProcess):  # it may end while we look
            if "solvers.lab.harness" in " ".join(child.cmdline()):
                found.append(child)
    return found


@st.composite
def small_searches(draw, sizes=(4, 6, 8, 9)):
    """A solved grid with cells blanked, and perhaps one given changed."""
    boxes = [(2, 2), (2, 3), (3, 2), (2, 4), (3, 3), (3, 3)]
    box = draw(st.sampled_from([box for box in boxes if box[0] * box[1] in sizes]))
    size, random = box[0] * box[1], Random(draw(st.integers(0, 10**6)))
    full = get_solver("propagation").solve(Grid([0] * size**2, box=box)).solution
    cells = list(full.shuffled(random).cells)
    blanks = random.sample(range(size**2), {4: 13, 6: 23, 8: 37, 9: 48}[size])
    for cell in blanks:
        cells[cell] = 0
    if draw(st.booleans()):
        taken = {cells[peer] for peer in full.peers[blanks[0]]}
        cells[blanks[0]] = random.choice(sorted(set(range(1, size + 1)) - taken))
    return Grid(cells, box=box)
