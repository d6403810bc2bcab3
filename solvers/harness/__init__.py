"""Plan runs, run them in workers, judge and score them. Knows no solver by name."""

from pathlib import Path

PACKAGE = Path(__file__).parent.parent  # the folder of `solvers`
