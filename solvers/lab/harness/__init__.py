"""Plan runs, run them in workers, judge and score them. Knows no solver by name."""

from pathlib import Path

PACKAGE = Path(__file__).parents[2]  # the folder of `solvers`

# This variable holds a worker's scratch folder. Descendants inherit it, which marks even those
# that have left the process tree.
MARK = "SUDOKU_SOLVERS_WORKER"
