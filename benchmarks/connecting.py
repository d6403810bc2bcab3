"""What it costs to find out how an added solver is called, and to confine it."""

import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.measure import Targets
from solvers import textbook
from solvers.app.api.line_up import plan_for
from solvers.lab.harness.connecting import Needs, connect_all
from solvers.lab.harness.plan import Settings
from solvers.lab.harness.runner import Runner
from solvers.lab.outside.specs import added_by
from solvers.lab.puzzles.sources import Reader

MANUAL = (Path(__file__).parents[1] / "docs/your-solver.md").read_text(encoding="utf-8")
PLAIN = MANUAL.partition("```python\n")[2].partition("```")[0]
SEVERAL = Path(textbook.__file__).read_text(encoding="utf-8")  # its two solvers are raced
# The worst case: many places to start, each of which hangs on anything.
HOPELESS = "".join(f"def step{n}(board):\n    while board is not None: pass\n" for n in range(9))


def seconds_to_connect(source: str, *, succeeds: bool) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mine.py")).write_text(source, encoding="utf-8")
        start = perf_counter()
        (added,) = added_by(file, None)
        connection = connect_all([added], Needs((3, 3)), Settings.memory)["mine"]
        seconds = perf_counter() - start
    assert isinstance(connection, dict) == succeeds, connection
    return seconds


def confined_over_trusted() -> float:
    """The same file twice in one comparison, so that the two take turns."""
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "mine.py")).write_text(PLAIN, encoding="utf-8")
        plan = plan_for([], [], [file, file], None, Settings(repeat=5))
        confined, other = plan.specs
        plan.specs[1] = replace(other, confinement=None)
        runner = Runner(list(Reader(limit=40).read("easy")), plan)
        runner.run()
    findings = runner.findings()
    ratio = findings.ratio(confined.name, other.name)
    assert ratio
    return ratio.value


def main() -> None:
    targets = Targets()
    plain = median(seconds_to_connect(PLAIN, succeeds=True) for _ in range(15))
    targets.at_most("seconds to connect a plain solver", plain, 0.2)
    several = median(seconds_to_connect(SEVERAL, succeeds=True) for _ in range(5))
    print(f"seconds to choose between two solvers in one file: {several:.2g}")
    hopeless = seconds_to_connect(HOPELESS, succeeds=False)
    targets.at_most("seconds to give up on one that cannot be connected", hopeless, 15)
    targets.at_most("time of a confined solver over a trusted one", confined_over_trusted(), 1.03)
    targets.finish()


if __name__ == "__main__":
    main()
